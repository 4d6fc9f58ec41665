"""The forms of a report: a page that needs no other file, and JSON Lines. In both, every text stays text."""

import json
from collections.abc import Iterable
from pathlib import Path


def as_page(template: Path, title: str, **values: object) -> bytes:
    """Render a report as HTML. The template extends page.html, which lies beside this module."""
    from jinja2 import Environment, FileSystemLoader

    loader = FileSystemLoader([template.parent, Path(__file__).parent])
    page = Environment(loader=loader, autoescape=True, trim_blocks=True).get_template(template.name)
    return page.render(title=title, **values).encode(errors="replace")


def as_json_lines(records: Iterable[object]) -> bytes:
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records).encode(errors="replace")
