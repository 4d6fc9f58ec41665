"""TMX 1.1 to 1.4b."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from lxml import etree

from dragoman.memory.entries import Context, LanguagePair, Row, pack_details
from dragoman.memory.readers.codes import Segment, linked
from dragoman.memory.readers.reading import UNTRANSLATED, Reading, Rows, language_of
from dragoman.memory.readers.tmx_blocks import TmxFile
from dragoman.memory.readers.tmx_segments import segment_codes, shortcut_codes, without_shortcuts
from dragoman.text.markup import XML_LANG, Element
from dragoman.text.storage import pack_tags
from dragoman_messages.message import Message

# A language's text; its <seg> if that has markup; its other attributes; its properties and notes.
Variant = tuple[str, Element | None, dict[str, str], Sequence[Element]]

_CONTEXT_FIELDS = {"prev", "next", "id", "x-context-pre", "x-context-post", "x-context"}
_MARKUP = re.compile(r"<(bpt|ept|ph|it)\b[^<>]*(?<!/)>[^<>]*</\1>|<[^<>]*>")


def read(reading: Reading) -> Rows:
    with reading.path.open("rb") as file:
        blocks = TmxFile(file, reading)
        has_shortcuts = blocks.header.get("creationtool", "").startswith("OmegaT")
        header_source = blocks.header.get("srclang", "")
        plans: dict[tuple[str, ...], tuple[list[tuple[int, int, LanguagePair]], list[Message]]] = {}
        # lxml's type stubs allow for bytes and know no slices.
        units: Iterator[Any] = blocks.units()
        for unit in units:
            attributes = dict(unit.items())
            codes = [attributes.pop("srclang", header_source)]
            variants: list[Variant] = []
            annotations = []
            for child in unit:
                if child.tag != "tuv":
                    annotations.append(child)
                    continue
                own = dict(child.items())
                code = own.pop(XML_LANG, "") or own.pop("lang", "")
                others = child[:]
                segment = others[-1] if others and others[-1].tag == "seg" else child.find("seg")
                if segment is None:
                    continue
                others.remove(segment)
                plain, marked = segment.text or "", len(segment)
                if marked or plain.strip():
                    codes.append(code)
                    variants.append((plain, segment if marked else None, own, others))
            if (plan := plans.get(key := tuple(codes))) is None:
                plan = plans[key] = _plan(reading, *codes)
            for cause in plan[1]:
                reading.skip(blocks.place(unit), cause)
            for source, target, pair in plan[0]:
                yield pair, _row(variants[source], variants[target], attributes, annotations, has_shortcuts)


def _plan(reading: Reading, source_code: str, *codes: str) -> tuple[list[tuple[int, int, LanguagePair]], list[Message]]:
    """Return what to make of each unit with these language codes, and what is wrong with it."""
    known = {at: language for at, code in enumerate(codes) if (language := language_of(code))}
    places = list(known)
    pairs = reading.pairs(list(known.values()), language_of(source_code))
    unknown = [code for at, code in enumerate(codes) if at not in known]
    faults = [Message("memory.unknown-language" if code else "memory.no-language", code=code) for code in unknown[:1]]
    if len(set(known.values())) < 2 and not faults:
        faults.append(UNTRANSLATED)
    return [(places[source], places[target], pair) for source, target, pair in pairs], faults


def _row(
    source: Variant, target: Variant, attributes: dict[str, str], annotations: list[Element], has_shortcuts: bool
) -> Row:
    source_plain, source_segment, source_own, source_notes = source
    target_plain, target_segment, own, notes = target
    # OmegaT puts the author and dates on the translation; most tools put them on the unit.
    rest = source_own | attributes | own
    created_by, created = rest.pop("creationid", ""), rest.pop("creationdate", "")
    changed_by, changed = rest.pop("changeid", ""), rest.pop("changedate", "")
    source_tags = target_tags = context = details = ""
    markup = None
    is_marked = source_segment is not None or target_segment is not None
    if is_marked or (has_shortcuts and "<" in source_plain + target_plain):
        texts = linked(_codes(source, has_shortcuts), _codes(target, has_shortcuts))
        (source_plain, target_plain), (source_tags, target_tags) = (text.plain for text in texts), map(pack_tags, texts)
        if is_marked and not has_shortcuts:
            markup = [_markup(source_segment), _markup(target_segment)]
    if annotations or source_notes or notes:
        context, found = _annotations([*annotations, *source_notes], notes)
        details = pack_details({**found, "attributes": rest, "markup": markup})
    elif rest or markup:
        details = pack_details({"attributes": rest, "markup": markup})
    return (
        source_plain, source_tags, target_plain, target_tags, context, created_by, created, changed_by, changed, details
    )  # fmt: skip


def _codes(variant: Variant, has_shortcuts: bool) -> Segment:
    plain, segment, *_ = variant
    if segment is not None:
        return list(segment_codes(segment))
    return list(shortcut_codes(plain)) if has_shortcuts else [plain]


def _markup(segment: Element | None) -> str:
    """Return a segment's XML, which is kept for export, as other tools need their native codes back."""
    return "" if segment is None else etree.tostring(segment, encoding="unicode", with_tail=False)


def _annotations(of_source: Sequence[Element], of_target: Sequence[Element]) -> tuple[str, dict[str, object]]:
    """Return the context, as memoQ, OmegaT and Trados Studio each write it, and the other fields and notes."""
    before = after = None
    key = ""
    fields, notes = [], []
    for at, element in enumerate((*of_source, *of_target)):
        name, value = element.get("type", ""), element.text or ""
        if element.tag == "note":
            notes.append(value)
        elif at >= len(of_source) or name not in _CONTEXT_FIELDS:
            if value.strip():
                fields.append((name, value))
            if name == "x-ContextContent" and before is None:
                before = value.partition(" | ")[0]
        elif name in ("id", "x-context"):
            key = value
        else:
            is_markup = name.startswith("x-")
            plain = html.unescape(_MARKUP.sub("", value)) if is_markup else without_shortcuts(value)
            before, after = (plain, after) if name in ("prev", "x-context-pre") else (before, plain)
    return Context(before, after, key).packed(), {"fields": fields, "notes": notes}
