"""Supervised tests: the exercises as a question bank for Moodle or Canvas, or on paper."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from .._checks.options import whole
from ..exercises import Choice, Exercise, Number
from ..exercises.dealing import deal
from ..exercises.questions import Question
from .formats import canvas, moodle, paper
from .plan import chosen
from .private import blamed_on
from .saving import save

# Each format's writer, and the ending of its output.
FORMATS = {"moodle": (moodle, ".xml"), "canvas": (canvas, ".zip"), "paper": (paper, "")}
MOST_VARIANTS = 1000
TRIES = 20


def quiz(
    output: Path,
    *,
    format: str,
    chapters: Iterable[int] = (),
    exercises: Iterable[str] = (),
    questions: Path | None = None,
    variants: int = 30,
    seed: str | None = None,
    force: bool = False,
) -> tuple[list[Exercise], list[Exercise], Path]:
    """Write a quiz with the options of `tstats quiz`.

    Returns what was set, what was left off paper as it needs Python, and the file with the seed.
    """
    write, ending = FORMATS[format]
    output = output.resolve()
    if output.suffix.lower() != ending and (ending or output.suffix[1:].isalpha()):
        wanted = f"a name that ends in {ending}" if ending else "the name of a folder"
        raise ValueError(f"The output is {output.name}; for {format}, give {wanted}.")
    if whole("variants", variants, 1) > MOST_VARIANTS:
        raise ValueError(f"variants is {variants}; the most is {MOST_VARIANTS}.")
    asked = chosen(chapters, exercises, questions)
    left_off = [exercise for exercise in asked if exercise.python and format == "paper"]
    if not (kept := [exercise for exercise in asked if exercise not in left_off]):
        cause = "All these exercises need Python" if left_off else "No exercise was chosen"
        raise ValueError(f"{cause}. Give --chapters or --exercises; `tstats list` shows them.")

    title = output.stem if ending else output.name
    seed_file = output.with_name(f"{title}.seed")
    kept_seed = seed_file.read_text("utf-8-sig").strip() if seed_file.exists() else ""
    if not (seed := kept_seed or secrets.token_hex(16) if seed is None else str(seed).strip()):
        raise ValueError("The seed is empty. Give --seed a value, or leave it out.")
    with blamed_on(questions):
        files = write(output, title, {e: variants_of(e, seed, variants) for e in kept})
    new_seed = {} if seed == kept_seed else {seed_file: f"{seed}\n".encode()}
    stale = dict.fromkeys(output.glob("version-*.html"))
    save({**new_seed, **stale, **files}, force)
    seed_file.chmod(0o600)
    return kept, left_off, seed_file


def variants_of(exercise: Exercise, seed: str, count: int) -> list[Question | None]:
    """The variants, whose data repeat only when fresh ones are hard to find."""
    if not isinstance(exercise, Number | Choice):
        return [None]
    questions, seen = list[Question | None](), set[str]()
    for variant in range(1, count + 1):
        question = None
        for attempt in range(TRIES):
            try:
                question = deal(exercise, "quiz", seed, str(variant), str(attempt))
            except ValueError as error:  # an instructor's data may at times have no answer
                failure = error
            if question and question.fingerprint not in seen:
                break
        if not question:
            raise failure
        if question.fingerprint in seen:  # they have run out, so another round begins
            seen.clear()
        seen.add(question.fingerprint)
        questions.append(question)
    return questions
