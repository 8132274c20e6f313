"""Numbers and results as text and HTML. Our own text is ASCII, so any console can print it."""

import html
import math
import textwrap


def number(value: float, scale: float | None = None, digits: int = 3) -> str:
    """The value, to the decimal place at which `scale` (or itself) has `digits` digits."""
    if not math.isfinite(value):
        return str(value)
    # Rounding first keeps 0.00099999999 and 0.001 at the same place.
    size, reference = (int(f"{v:.{digits + 3}e}".split("e")[1]) for v in (value, scale or value))
    size, decimals = size if value else reference, digits - 1 - reference
    if max(size, reference) >= 12 or (decimals > 9 and max(size, reference) < -4):
        return f"{value:.{min(max(size + decimals, 0), 15)}e}" if value else "0"
    return f"{value:z.{max(decimals, 0)}f}"


def interval(low: float, high: float, scale: float, digits: int = 2) -> str:
    """Two limits, to the same decimal place."""
    return f"{number(low, scale, digits)} to {number(high, scale, digits)}"


def ratio(value: float, se: float) -> str:
    """A ratio to three digits, or more if the standard error of its logarithm is small."""
    if math.isnan(value):
        return "undefined"
    return number(value, digits=max(3, 1 - math.floor(math.log10(se)))) if value else "0"


def p_value(p: float) -> str:
    """A p-value to three digits, and never zero."""
    if p < 1e-300:
        return "< 1e-300"
    if 32 * p % 2 == 1:  # six pairs give 0.03125, which would be rounded down by exactly a half
        return str(float(p))
    return f"{p:.2e}" if p < 1e-4 else number(p)


def percent(level: float) -> str:
    """A level such as 0.95 as 95%, with three digits of what it leaves out, as in 98.33%."""
    return f"{100 - float(f'{100 * (1 - level):.3g}'):.12g}%"


def degrees(df: float) -> str:
    """Degrees of freedom: whole where they are whole, else to three decimals."""
    return f"{df:.3f}".removesuffix(".000")


def count(n: int, noun: str) -> str:
    """A count with its noun: 1 pair, 2 pairs."""
    return f"{n} {noun}" + ("" if n == 1 else "s")


def escape(text: str) -> str:
    """Text that neither a browser nor MathJax will interpret."""
    # MathJax looks for its delimiters within one element, so a span of their own disarms them.
    return html.escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def grid(rows: list[list[str]], notes: list[str]) -> str:
    """A table whose first row is its header, in aligned columns, and its notes."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, *(textwrap.fill(note, 88) for note in notes)])


def html_grid(rows: list[list[str]], notes: list[str]) -> str:
    """The same table and notes, for a notebook or a page."""
    left = 'style="text-align: left"'
    head = "".join(f'<th scope="col" {left}>{escape(cell)}</th>' for cell in rows[0])
    cells = ("".join(f"<td {left}>{escape(cell)}</td>" for cell in row) for row in rows[1:])
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    table = f'<table class="tstats"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f"<div>{table}<p>{escape(' '.join(notes))}</p></div>"


class Shown:
    """A result that shows as a small table, in a notebook and in a terminal."""

    def _table(self) -> tuple[str, list[tuple[str, str]]]:
        """The title, and a label and a value for each row."""
        raise NotImplementedError

    def __repr__(self) -> str:
        title, rows = self._table()
        width = max(len(label) for label, _ in rows)
        return "\n".join([title, *(f"  {label:<{width}}  {value}" for label, value in rows)])

    def _repr_html_(self) -> str:
        title, rows = self._table()
        left = 'style="text-align: left"'
        body = "".join(
            f'<tr><th scope="row" {left}>{escape(label)}</th><td {left}>{escape(value)}</td></tr>'
            for label, value in rows
        )
        head = f'<tr><th colspan="2" {left}>{escape(title)}</th></tr>'
        return f'<table class="tstats"><thead>{head}</thead><tbody>{body}</tbody></table>'
