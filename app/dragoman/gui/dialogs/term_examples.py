"""What the dialogs of extracted and of inconsistent terms share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from dragoman.gui.background.jobs import Jobs
from dragoman.gui.cards import Card
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.marks import Line, Look, Mark
from dragoman.gui.messages import Offer
from dragoman.text.spans import Span
from dragoman.text.tagged import Text
from dragoman_models.catalogue import Entry, readable_size

if TYPE_CHECKING:
    from dragoman.glossary.extraction.translations import Example


def search_terms(
    dialog: Dialog,
    jobs: Jobs,
    task: Callable[..., Any],
    then: Callable[[Any], object],
    always: Callable[[], object],
    *,
    offered: bool = False,
) -> None:
    """It downloads nothing unasked."""

    def take(found: object) -> None:
        if isinstance(found, Entry):
            needs = f"Translations are found by a model of {readable_size(found.size)}, licence {found.licence}"
            download = Offer("Download", partial(search_terms, dialog, jobs, task, then, always, offered=True))
            dialog.banner.say(f"{needs}. It is downloaded once, and no text of yours is sent", download)
        else:
            then(found)

    dialog.banner.clear()
    jobs.ask(dialog, "Looking for terms", partial(task, offered=offered), take, always=always)


def example_card(example: "Example", source_language: str, target_language: str | None, caption: str = "") -> Card:
    lines = [_line(example.segment.source, source_language, example.source_span)]
    if target_language and example.segment.target:
        lines.append(_line(example.segment.target, target_language, example.target_span))
    return Card(lines, caption)


def _line(text: str, language: str, span: Span | None) -> Line:
    return Line(Text(text), language, (Mark(*span, Look.FOUND),) if span else ())
