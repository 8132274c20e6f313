"""Finding the files in what a learning platform hands over. Nothing is unpacked to the disk."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, is_zipfile

from ..records import Fault
from .submission import Sender, Submission

MB = 1_000_000
LARGEST_FILE, LARGEST_UNZIPPED, LARGEST_TOTAL = 20 * MB, 200 * MB, 4_000 * MB
MOST_UNZIPPED, MOST_FILES = 1_000, 20_000
NOTEBOOK = re.compile(rb'[\xef\xbb\xbf\s]*\{.*"(cells|nbformat)"', re.DOTALL)
CLUTTER = {".ipynb_checkpoints", "__MACOSX", ".virtual_documents", ".DS_Store", "Thumbs.db"}
# Canvas writes name_user_upload_file, and Moodle name_participant_assignsubmission_file.
SENT = re.compile(r"(?!anon_)(.*?)(_LATE|_late)?_(\d{1,20})_(?:(\d{1,20})|assignsubmission)_")


class File(NamedTuple):
    name: str  # its path from the top of its folder or zip
    size: int
    open: Callable[[], IO[bytes]]
    fault: Fault | None = None  # why it must not be opened

    def read(self) -> bytes:
        """A notebook or a zip, known by its name or, since platforms rename files, its start."""
        if self.fault:
            raise self.fault
        with self.open() as stream:
            start = stream.read(2000)
            if not (self.name.lower().endswith((".ipynb", ".zip")) or NOTEBOOK.match(start)):
                raise Fault("no notebook", "It is a file of another kind.")
            if self.size > LARGEST_FILE:
                raise Fault("too large", f"It has over {LARGEST_FILE // MB} MB.")
            return start + stream.read(LARGEST_FILE)  # a zip can understate a size


def names_in(sources: list[Path], ignore: list[Path]) -> set[str]:
    """The names of the files to mark, if they are within the limits."""
    names, total = set(), 0
    for count, (work, file) in enumerate(handed_in(sources, ignore), start=1):
        names.add(work.file)
        total += min(file.size, LARGEST_FILE)
        if count > MOST_FILES or total > LARGEST_TOTAL:
            raise ValueError(
                f"With {sources[work.source]}, there are more than {MOST_FILES:,} files or "
                f"{LARGEST_TOTAL // MB:,} MB. Check that it is the right one, or mark the class "
                "in parts, each into its own folder."
            )
    # A checkpoint that lost its folder is skipped too, unless it is all that the student sent.
    return names - {name.removesuffix(".ipynb") + "-checkpoint.ipynb" for name in names}


def handed_in(sources: list[Path], ignore: list[Path]) -> Iterator[tuple[Submission, File]]:
    """The files in some folders or zips. Read each before taking the next, which closes it."""
    for number, source in enumerate(sources):
        folder = source.parent if source.suffix.lower() == ".ipynb" else source
        start = f"{folder.as_posix()}/" if len(sources) > 1 else ""
        for file in _walk(source, ignore):
            yield Submission(start + file.name, source=number, sender=_sender(file.name)), file


def _walk(source: Path, ignore: list[Path]) -> Iterator[File]:
    if source.is_dir():
        top = source.resolve()
        skipped = [path.resolve() for path in ignore if not top.is_relative_to(path.resolve())]
        for path in top.rglob("*"):
            if path.is_file() and not any(map(path.is_relative_to, skipped)):
                name = path.relative_to(top).as_posix()
                yield from _expand(File(name, path.stat().st_size, partial(io.FileIO, path)), 0)
    elif source.suffix.lower() == ".ipynb":
        yield File(source.name, source.stat().st_size, partial(io.FileIO, source))
    elif is_zipfile(source):
        with ZipFile(source) as archive:
            yield from _members(archive, "", depth=1)
    else:
        raise ValueError(f"There is no folder or whole zip file called {source}.")


def _expand(file: File, depth: int) -> list[File]:
    """The file itself or, for a zip, the files in it. One student's zip never stops the rest."""
    parts = file.name.split("/")
    if CLUTTER.intersection(parts) or parts[-1].startswith("._") or not parts[-1]:
        return []
    members: list[File] = []
    if file.name.lower().endswith(".zip") and depth < 2:  # the platform's, and a student's in it
        with suppress(Exception):  # the zip then gets a row of its own, which says what is wrong
            inside = _members(ZipFile(io.BytesIO(file.read())), f"{file.name}/", depth + 1)
            members = list(islice(inside, MOST_UNZIPPED + 1))
    if len(members) > MOST_UNZIPPED or sum(each.size for each in members) > LARGEST_UNZIPPED:
        cause = f"This zip holds over {MOST_UNZIPPED:,} files or {LARGEST_UNZIPPED // MB} MB."
        return [file._replace(fault=Fault("too large", f"{cause} Unpack what you need of it."))]
    return members or [file]


def _members(archive: ZipFile, prefix: str, depth: int) -> Iterator[File]:
    locked = Fault("corrupt", "Its zip has a password or an unusual compression; unpack it first.")
    for member in archive.infolist():
        # Only for these two methods does zipfile stop unpacking at the size asked for.
        plain = member.compress_type in (ZIP_STORED, ZIP_DEFLATED) and not member.flag_bits & 1
        name, opener = prefix + member.filename.replace("\\", "/"), partial(archive.open, member)
        yield from _expand(File(name, member.file_size, opener, None if plain else locked), depth)


def _sender(path: str) -> Sender | None:
    """The outermost such name counts, since what is inside it was named by the student."""
    for part in path.split("/"):
        if found := SENT.match(part):
            name, late, number, upload = found.groups()
            if not upload:
                return Sender("Moodle", name, number)
            if part.lower().endswith(".zip") or path.endswith(part):  # Canvas makes no folders
                is_notebook = part.lower().endswith(".ipynb")
                return Sender("Canvas", name, number, int(upload), bool(late), is_notebook)
    return None
