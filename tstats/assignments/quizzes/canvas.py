"""QTI 1.2 as Canvas exports it: a quiz with a group for each exercise, which picks one variant."""

import math
from html import escape
from pathlib import Path
from typing import Any

from ...exercises.questions import RIGHT, Question
from ..records import digest
from ..saving import as_zip
from .items import Item, advice, as_xml, ranges, tag

STEPS = 10_000  # Canvas cuts what a student types to four decimal places
RESPONSE = "response1"


def files(output: Path, title: str, bank: list[list[Item]]) -> dict[Path, bytes]:
    # Canvas takes things with the same identifier for the same, even in different imports.
    name = _identifier(title, *(item.html() for items in bank for item in items))
    groups = tag("section", *(_group(name, items) for items in bank), ident="root_section")
    test = tag("assessment", _fields(cc_maxattempts="1"), groups, ident=name, title=title)
    path = f"{name}/{name}.xml"
    resource = tag("resource", tag("file", href=path), identifier=name, type="imsqti_xmlv1p2")
    about = tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3"))
    manifest = tag("manifest", about, tag("organizations"), tag("resources", resource))
    manifest.set("identifier", f"{name}_manifest")
    manifest.set("xmlns", "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1")
    root = tag("questestinterop", test, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    return {output: as_zip({"imsmanifest.xml": as_xml(manifest), path: as_xml(root)})}


def _group(quiz: str, items: list[Item]) -> Any:
    worth = tag("selection_extension", tag("points_per_item", f"{items[0].exercise.points:g}"))
    pick = tag("selection_ordering", tag("selection", tag("selection_number", "1"), worth))
    name, variants = items[0].group, (_item(quiz, item) for item in items)
    return tag("section", pick, *variants, ident=_identifier(quiz, name), title=name)


def _item(quiz: str, item: Item) -> Any:
    question, text = item.question, item.html()
    box = tag("render_fib", tag("response_label", ident="answer1"))
    response = tag("response_str", box, ident=RESPONSE, rcardinality="Single")
    notes: dict[str, Any]
    if not question:
        kind, rules, notes = "essay", [_rule(tag("other"))], {}
    elif question.options:
        kind, (response, rules, notes) = "multiple_choice", _choice(question)
    else:
        box.set("fibtype", "Decimal")
        kind, (asked, rules, notes) = "numerical", _numerical(question)
        text += f"\n<p>{asked}</p>"
    score = tag("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    fields = _fields(question_type=f"{kind}_question", points_possible=f"{item.exercise.points:g}")
    return tag(
        "item",
        tag("itemmetadata", fields),
        tag("presentation", _material(f"<div>{text}</div>"), response),
        tag("resprocessing", tag("outcomes", score), *rules),
        *(tag("itemfeedback", tag("flow_mat", note), ident=name) for name, note in notes.items()),
        ident=_identifier(quiz, item.name),
        title=item.name,
    )


def _choice(question: Question) -> tuple[Any, list[Any], dict[str, Any]]:
    options, rules, notes = tag("render_choice"), [], {}
    for letter, option in question.options.items():
        name = str(ord(letter))
        options.append(tag("response_label", _material(option, "text/plain"), ident=name))
        notes[f"{name}_fb"] = _material(question.verdicts[letter].message, "text/plain")
        rules.append(_rule(tag("varequal", name, respident=RESPONSE), note=f"{name}_fb"))
    right = tag("varequal", str(ord(str(question.right))), respident=RESPONSE)
    rules.append(_rule(right, right=True))
    return tag("response_lid", options, ident=RESPONSE, rcardinality="Single"), rules, notes


def _numerical(question: Question) -> tuple[str, list[Any], dict[str, Any]]:
    """Canvas takes one number, and counts every listed range as right, so mistakes are a note."""
    *lower, value = map(float, question.right)
    size = abs(value - sum(lower))
    scale = 1000 ** math.ceil(-math.log10(size) / 3 - 1) if 1e-12 < size < 0.001 else 1
    asked = "Enter only the upper limit of the interval. " * len(lower) + advice(question)
    asked += f" Enter your answer multiplied by {scale:,}." * (scale > 1)
    rules = []
    for low, high, verdict in ranges(question, -1):
        if verdict == RIGHT:
            start = math.floor(round(low * scale * STEPS, 3)) / STEPS
            end = math.ceil(round(high * scale * STEPS, 3)) / STEPS
            limits = {"vargte": f"{start:.4f}", "varlte": f"{end:.4f}"}
            tests = (tag(kind, limit, respident=RESPONSE) for kind, limit in limits.items())
            rules.append(_rule(*tests, right=True))
    usual = "".join(
        f"<li>About {values[-1] * scale:.4g}: {escape(message)}</li>"
        for message, values in question.mistakes.items()
        if question.judge(values) != RIGHT
    )
    if not usual:
        return asked, rules, {}
    note = _material(f"<p>Is your answer one of these?</p><ul>{usual}</ul>")
    rules.append(_rule(tag("other"), note="general_incorrect_fb"))
    return asked, rules, {"general_incorrect_fb": note}


def _rule(*tests: Any, right: bool = False, note: str = "") -> Any:
    rule = tag("respcondition", tag("conditionvar", *tests))
    rule.set("continue", "Yes" if note else "No")
    if right:
        rule.append(tag("setvar", "100", action="Set", varname="SCORE"))
    if note:
        rule.append(tag("displayfeedback", feedbacktype="Response", linkrefid=note))
    return rule


def _material(text: str, kind: str = "text/html") -> Any:
    return tag("material", tag("mattext", text, texttype=kind))


def _fields(**fields: str) -> Any:
    pairs = [(tag("fieldlabel", label), tag("fieldentry", text)) for label, text in fields.items()]
    return tag("qtimetadata", *(tag("qtimetadatafield", *pair) for pair in pairs))


def _identifier(*texts: str) -> str:
    return "g" + digest(*texts, length=32)
