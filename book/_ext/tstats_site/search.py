"""The index for searchtools.js: every section as plain text, and the glossary's terms."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any
from urllib.parse import urldefrag, urljoin

from docutils.nodes import make_id  # type: ignore[import-untyped]
from lxml.html import HtmlElement, fromstring
from sphinx.application import Sphinx

GLOSSARY = "book/reference/glossary.html"
CHEAT_SHEET = "book/reference/cheat_sheet.html"
UNREAD = """//script | //style | //template | //nav | //summary | //div[contains(@class, 'math')]
    | //div[starts-with(@class, 'cell ')]//details | //*[@class='tstats-guess']/button"""
UNREAD_CLASSES = {
    *("headerlink", "toctree-wrapper", "cell_output", "tstats-solution", "tstats-question"),
    *("tstats-tools", "tstats-slider", "tstats-python", "tstats-on-screen", "tstats-written"),
    "tstats-work",
}
PARTS = "//section | //*[starts-with(@id, 'row-')] | //dl[starts-with(@class, 'py ')][dt/@id]"
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "dt", "strong")
SYMBOLS = {"sqrt": "√", "times": "×", "cdot": "·", "pm": "±", "le": "≤", "ge": "≥", "ne": "≠"}
SYMBOLS |= {"approx": "≈", "sim": "~", "infty": "∞", "sum": "Σ", "mid": "|", "lambda": "λ"}


def plain_math(latex: str) -> str:
    """A short formula as it would be typed."""

    def symbol(command: re.Match[str]) -> str:
        name = command[1]
        case = "CAPITAL" if name.istitle() else "SMALL"
        try:
            return SYMBOLS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name}")
        except KeyError:
            return name if name in ("log", "exp", "ln") else ""

    text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", latex[2:-2])
    text = re.sub(r"\\sqrt\{([^{}]*)\}", r"√(\1)", text)
    text = re.sub(r"\\bar[ {]*(\w)", "\\1\N{COMBINING MACRON}", text)
    if "frac" in text:
        return "…"
    return re.sub(r"\\[,;!]?|[{}]", "", re.sub(r"\\([a-zA-Z]+)", symbol, text))


def text_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def take_text(element: HtmlElement) -> str:
    """An element's text, after which the page no longer has it."""
    element.drop_tree()
    return text_of(element)


def readable(html: str) -> HtmlElement:
    """A page's article, without its controls and outputs, and with its formulas as text."""
    page = fromstring(html[html.index("<article") : html.rindex("</article>")])
    marked = [
        tag for tag in page.xpath("//*[@class]") if UNREAD_CLASSES & {*tag.get("class").split()}
    ]
    for unread in {*marked, *page.xpath(UNREAD)}:
        unread.drop_tree()
    for math in page.find_class("math"):
        math.text = plain_math(math.text_content())
    return page


def terms(page: HtmlElement) -> Iterator[dict[str, Any]]:
    """Each entry's names, and the pages to which it links."""
    for term in page.iter("dt"):
        entry = next(term.itersiblings("dd"))
        names = re.split(r"[()]", text_of(term))
        if "Also called" in text_of(entry):
            also = text_of(entry).partition("Also called")[2]
            names += [text_of(name) for name in entry.iter("em") if text_of(name) in also]
        for comment in entry.xpath(".//comment()"):
            names += comment.text.partition("search:")[2].split(",")
        links = [urljoin(GLOSSARY, link.get("href")) for link in entry.find_class("internal")]
        links = [link for link in links if urldefrag(link).url != GLOSSARY]
        yield {
            "term": text_of(term),
            "names": [name.strip() for name in names if name.strip()],
            "links": [*links[:2], f"{GLOSSARY}#{term.get('id')}"],
            "text": re.sub(r"(?<=\.) Chapters? \d[^.]*$", "", text_of(entry)),
        }


def sections(page: HtmlElement) -> list[list[str]]:
    """The id, heading, prose, bold words and code of each section, row and documented name."""
    found = []
    for part in reversed(page.xpath(PARTS)):
        heading = next(part.iter(*HEADINGS))
        anchor = part.get("id") or heading.get("id")
        title = anchor if heading.tag == "dt" else text_of(heading)
        if heading.tag != "strong":  # a row's bold words are also the start of its sentence
            heading.drop_tree()
        bold = " ".join(text_of(words) for words in part.iter("strong") if words is not heading)
        code = " ".join(map(take_text, part.find_class("cell_input")))
        found.append([anchor, title, take_text(part), bold, code])
    return found[::-1]


def add_anchors(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """So that a result can lead to one entry of the glossary, or one row of the cheat sheet."""
    if f"{name}.html" == GLOSSARY:
        kind, opening = "term", r"<dt(?=>([^<]*))"
    elif f"{name}.html" == CHEAT_SHEET:
        kind, opening = "row", r"<(?:li|tr)(?=[^>]*>(?:<td>)?<p><strong>([^<]*))"
    else:
        return
    context["body"] = re.sub(
        opening, lambda tag: f'{tag[0]} id="{kind}-{make_id(tag[1])}"', context["body"]
    )


def write_index(app: Sphinx, error: Exception | None) -> None:
    """In place of Sphinx's, which needs every word, and knows no phrases and no glossary."""
    if error:
        return
    index: dict[str, Any] = {"pages": {}, "terms": []}
    for name in app.config.external_site_map:
        page = readable((app.outdir / f"{name}.html").read_text(encoding="utf-8"))
        if f"{name}.html" == GLOSSARY:
            index["terms"] = list(terms(page))
        index["pages"][f"{name}.html"] = sections(page)
    script = f"search({json.dumps(index, ensure_ascii=False)});"
    (app.outdir / "searchindex.js").write_text(script, encoding="utf-8")


def connect(app: Sphinx) -> None:
    app.connect("html-page-context", add_anchors)
    app.connect("build-finished", write_index)
