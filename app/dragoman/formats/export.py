"""Writing translations into a copy of the original, and proving that the copy holds them."""

from collections.abc import Mapping
from dataclasses import replace

from dragoman.formats.document import Document, Slot
from dragoman.formats.reading import Original
from dragoman.formats.units import Translation, Unit
from dragoman.text.markup import xml_safe
from dragoman.text.nesting import well_nested, with_required_tags
from dragoman.text.tagged import Text
from dragoman_models.errors import DragomanError


def translated_bytes(
    original: Original, translations: Mapping[str, Translation], source_language: str, target_language: str
) -> bytes:
    """The file with these translations, keyed by unit address. Other units stay as they are."""
    document = original.format.open(original.data)
    slots = list(document.slots(target_language))
    meant: dict[str, tuple[Slot, object]] = {}
    writes: list[tuple[Slot, Translation]] = []
    for slot in slots:
        text = _shown(slot.unit, document.bilingual)
        if translation := translations.get(slot.unit.address):
            text = _writable(translation.text, slot.unit, document.bilingual)
            writes.append((slot, replace(translation, text=text)))
        if text.plain.strip():
            meant[slot.unit.address] = slot, slot.appearance(text)
    for slot, translation in writes:
        slot.write(translation)
    data = document.save(source_language, target_language)
    _prove(document, data, meant, target_language)
    return data


def _shown(unit: Unit, bilingual: bool) -> Text:
    return (unit.target or Text()) if bilingual else unit.source


def _writable(target: Text, unit: Unit, bilingual: bool) -> Text:
    allowed = (*unit.source.tags, *(unit.target.tags if unit.target else ()))
    if xml_safe(target.plain) != target.plain and xml_safe(unit.source.plain) == unit.source.plain:
        # Control characters come with text pasted from a PDF, and would make most files unreadable.
        target = Text.of(xml_safe(part) if isinstance(part, str) else part for part in target.parts())
    target = well_nested(target, allowed, unit.divisible)
    return target if bilingual else with_required_tags(target, unit.source, unit.divisible)


def _prove(document: Document, data: bytes, meant: Mapping[str, tuple[Slot, object]], target_language: str) -> None:
    try:
        written = document.reopened(data)
        found = {slot.unit.address: slot for slot in written.slots(target_language)}
    except DragomanError as error:
        raise DragomanError(f"the result was not saved, as it could not be read back: {error}") from error
    for address, (slot, appearance) in meant.items():
        reread = found.get(address)
        if reread is None or reread.appearance(_shown(reread.unit, written.bilingual)) != appearance:
            opening = " ".join(slot.unit.source.plain.split())[:40]
            raise DragomanError(f"the result was not saved, as the text for '{opening}' did not read back as written")
