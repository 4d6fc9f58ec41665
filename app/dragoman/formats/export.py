"""Writing translations into a copy of the original, and checking that the copy holds them."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from dragoman.formats.document import Document, Fault, Guesses, UnfitError
from dragoman.formats.reading import Original
from dragoman.formats.table import naming_plug_in
from dragoman.formats.units import Status, Translation, Unit
from dragoman.text.emphasis import added_emphasis, has_added, without_empty_added
from dragoman.text.markup import xml_safe
from dragoman.text.nesting import well_nested, with_required_tags
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

UNWRITTEN = "unwritten"  # the code of a fault that kept a translation out of the file


class Written(NamedTuple):
    data: bytes
    faults: list[Fault]


def translated_bytes(
    original: Original, translations: Mapping[str, Translation], source_language: str, target_language: str
) -> bytes:
    return translated_file(original, translations, source_language, target_language).data


def translated_file(
    original: Original,
    translations: Mapping[str, Translation],
    source_language: str,
    target_language: str,
    linked_anchors: Collection[str] = (),
) -> Written:
    """Return the file with these translations, keyed by unit address. Other units stay as they are."""
    with naming_plug_in(original.format):
        document = original.format.open(original.data)
        document.linked_anchors, document.omissions = linked_anchors, original.omissions
        appearances = _write(document, translations, target_language)
        data = document.save(source_language, target_language)
        faults, guesses = document.faults, document.guesses
        del document  # so that its memory is free again before the result is opened
        _read_back(original, data, guesses, appearances, target_language)
    return Written(data, faults)


def _write(document: Document, translations: Mapping[str, Translation], target_language: str) -> dict[str, object]:
    """Write the translations into their slots. Return how each unit is meant to look, by its address."""
    appearances: dict[str, object] = {}
    for slot in list(document.slots(target_language)):
        text = _shown(slot.unit, document.bilingual)
        if translation := translations.get(slot.unit.address):
            wanted = without_empty_added(translation.text) if has_added(translation.text) else translation.text
            if (held := _held(wanted, slot.unit)) != wanted:
                message = Message("places.formatting-dropped")
                document.faults.append(Fault(slot.unit.address, "formatting-dropped", message, is_error=False))
            text = _writable(held, slot.unit, document.bilingual)
        appearance = slot.appearance(text) if text.plain.strip() else None
        try:
            if translation:
                slot.write(replace(translation, text=text))
        except UnfitError as error:
            document.faults.append(Fault(slot.unit.address, UNWRITTEN, error.message))
            text = _shown(slot.unit, document.bilingual)
            appearance = slot.appearance(text)
        if text.plain.strip():
            appearances[slot.unit.address] = appearance
        if document.states_lengths and (translation or document.bilingual):
            document.faults += _too_long(slot.unit, text)
    return appearances


def _too_long(unit: Unit, text: Text) -> list[Fault]:
    if unit.max_length is None or len(text.plain) <= unit.max_length or unit.status is Status.LOCKED:
        return []
    return [Fault(unit.address, "too-long", Message("formats.too-long", most=unit.max_length, length=len(text.plain)))]


def _shown(unit: Unit, bilingual: bool) -> Text:
    return (unit.target or Text()) if bilingual else unit.source


def _held(target: Text, unit: Unit) -> Text:
    """Return the target without the added formatting that its place cannot hold. A match or a repeat may bring some."""
    if not has_added(target):
        return target
    # A review file holds what was added in the project that it came from as tags of its own.
    own = {tag.at(0) for tag in (*unit.source.tags, *(unit.target.tags if unit.target else ()))}
    kept = (tag for tag in target.tags if added_emphasis(tag) in unit.place.formatting or tag.at(0) in own)
    return Text(target.plain, tuple(kept))


def _writable(target: Text, unit: Unit, bilingual: bool) -> Text:
    """Return the target without control characters, with its tags well nested and none that is needed missing."""
    allowed = (*unit.source.tags, *(unit.target.tags if unit.target else ()))
    if xml_safe(target.plain) != target.plain and xml_safe(unit.source.plain) == unit.source.plain:
        # Control characters come with text pasted from a PDF, and would make most files unreadable.
        target = Text.of(xml_safe(part) if isinstance(part, str) else part for part in target.parts())
    target = well_nested(target, allowed, unit.divisible)
    return target if bilingual else with_required_tags(target, unit.source, unit.divisible)


def _read_back(
    original: Original, data: bytes, guesses: Guesses, appearances: dict[str, object], language: str
) -> None:
    """Read the result back, and raise DragomanError unless every unit looks as it was meant to."""
    unverified = dict(appearances)
    try:
        document = original.format.open(data)
        document.guesses.update(guesses)
        document.omissions = original.omissions
        for slot in document.slots(language):
            address = slot.unit.address
            if address in unverified and slot.appearance(_shown(slot.unit, document.bilingual)) == unverified[address]:
                del unverified[address]
    except DragomanError as error:
        raise DragomanError("formats.result-unreadable", error=error) from error
    if unverified:
        source = next((unit.source.plain for unit in original.units if unit.address in unverified), "")
        raise DragomanError("formats.result-differs", opening=" ".join(source.split())[:40])
