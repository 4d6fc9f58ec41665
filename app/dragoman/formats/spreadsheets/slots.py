"""Slots that refuse a translation which would break a spreadsheet."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from dragoman.formats.document import Slot, UnfitError
from dragoman.formats.runs.paragraphs import Paragraph
from dragoman.formats.units import Translation


def checked(
    slots: Iterable[Slot], paragraph: Paragraph, check: Callable[[], None], spare: int | None = None
) -> Iterator[Slot]:
    """Make each slot call `check` once its translation is in the paragraph, and undo that on an UnfitError.

    `spare` is how many characters the paragraph may grow by.
    """
    for slot in slots:
        unit = slot.unit if spare is None else replace(slot.unit, max_length=len(slot.unit.source.plain) + spare)
        yield Slot(unit, partial(_write, slot, paragraph, check), slot.appearance)


def _write(slot: Slot, paragraph: Paragraph, check: Callable[[], None], translation: Translation) -> None:
    before = [(passage, passage.target) for passage in paragraph.passages.values()]
    slot.write(translation)
    try:
        check()
    except UnfitError:
        for passage, target in before:
            passage.target = target
        raise


def copy_translation(paragraph: Paragraph, twin: Paragraph) -> None:
    """Give a paragraph's translation to another with the same text and no formatting within it."""
    for passage, copy in zip(paragraph.passages.values(), twin.passages.values(), strict=False):
        copy.target = passage.target
