"""What the dialogs of extracted and of inconsistent terms share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from dragoman.gui.cards import Card
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.language import tr
from dragoman.gui.messages import Offer
from dragoman.operations.editor.highlights import Highlight, Line, Look
from dragoman.text.spans import Span
from dragoman.text.tagged import Text
from dragoman_models.catalogue import CatalogueEntry, readable_size

if TYPE_CHECKING:
    from dragoman.glossary.extraction.translations import TermExample


def offer_download(dialog: Dialog, model: CatalogueEntry, search_again: Callable[[], object]) -> None:
    """Offer the model that a search for terms needs. Nothing is downloaded unasked."""
    needs = tr(
        "Translations are found by a model of {size}, licence {licence}. "
        "It is downloaded once, and no text of yours is sent",
        size=readable_size(model.size),
        licence=model.licence,
    )
    dialog.banner.say(needs, Offer(tr("Download"), search_again))


def example_card(example: "TermExample", source_language: str, target_language: str | None, caption: str = "") -> Card:
    """Make a card of a segment, with the term and its translation marked."""
    lines = [_line(example.segment.source, source_language, example.source_span)]
    if target_language and example.segment.target:
        lines.append(_line(example.segment.target, target_language, example.target_span))
    return Card(lines, caption)


def _line(text: str, language: str, span: Span | None) -> Line:
    return Line(Text(text), language, (Highlight(*span, Look.FOUND),) if span else ())
