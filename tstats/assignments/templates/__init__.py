"""The markup that the commands write: each file of this folder is a Jinja template."""

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

ENVIRONMENT = Environment(
    loader=PackageLoader(__name__, "."),
    autoescape=select_autoescape(),  # so that text stays text in HTML and XML
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, /, **values: object) -> str:
    """The text of a template, filled in."""
    return ENVIRONMENT.get_template(template).render(values)
