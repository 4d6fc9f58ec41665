"""Splitting and merging the segments of an SDLXLIFF file, within their paragraph."""

from itertools import count, takewhile
from string import ascii_lowercase

from lxml import etree

from dragoman.formats.elements import set_attributes
from dragoman.formats.units import Status
from dragoman.formats.xliff.codes import CLOSE, OPEN, Code, Token, read_tokens, write_tokens
from dragoman.formats.xliff.document import PlacedXliffSegment, Xliff
from dragoman.formats.xliff.trados import NAMESPACE, SPACE_IN_ID, Trados, record_id
from dragoman.formats.xliff.version1 import markers_in
from dragoman.text.markup import Element, append_text, remove, text_of
from dragoman_messages.errors import DragomanError

_SDL = f"{{{NAMESPACE}}}"


def split_in_file(data: bytes, language: str, address: str, offset: int) -> bytes:
    """Cut a segment before this character of its source. Segment 7 becomes 7 a, which keeps the target, and 7 b."""
    file, at = _opened(data, language, address)
    place = file.places[at]
    segment = place.segment
    if segment.source.get("mtype") != "seg":
        segment.target = place.dialect.add_target(place.paragraph, segment)  # which gives it a marker
    _clear_copy(place)
    head, gap, tail = _cut(read_tokens(segment.source), offset)
    number, _, letter = segment.source.get("mid", "").partition(SPACE_IN_ID)
    taken = {marker.get("mid") for marker in markers_in(place.paragraph.element)}
    letters = (first * times for times in count(1) for first in ascii_lowercase)
    free = (name for each in letters if (name := f"{number}{SPACE_IN_ID}{each}") not in taken)
    first_id, second_id = segment.source.get("mid", "") if letter else next(free), next(free)
    _unconfirm(place)
    is_translated = any(text_of(each.target) for each in place.paragraph.segments if each.target is not None)
    for marker in (segment.source, segment.target):
        if marker is not None:
            second = marker.makeelement(marker.tag, {"mtype": "seg", "mid": second_id})
            marker.set("mid", first_id)
            second.tail, marker.tail = marker.tail, None
            marker.addnext(second)
            # A translation that is there stays as it is, and gets its space when the second part has words.
            marker.tail = gap if gap and (marker is segment.source or not is_translated) else None
            if marker is segment.source:
                write_tokens(second, tail, code_points=False)
                write_tokens(marker, head, code_points=False)
    if (record := segment.record) is not None:
        record.set("id", record_id(segment.source))
        record.addnext(record.makeelement(record.tag, {"id": second_id.replace(SPACE_IN_ID, " ")}))
    return file.xml.to_bytes()


def merge_in_file(data: bytes, language: str, address: str) -> bytes:
    """Join a segment and the next, with what stands between them. The merged one has the first one's id."""
    file, at = _opened(data, language, address)
    first, second = file.places[at], next(iter(file.places[at + 1 :]), None)
    if not second or second.paragraph is not first.paragraph:
        raise DragomanError("projects.cannot-merge")
    one, other = first.segment, second.segment
    if one.target is not None or other.target is not None:
        for segment in (one, other):
            if segment.target is None:
                segment.target = first.dialect.add_target(first.paragraph, segment)
    _clear_copy(first)
    _clear_copy(second)
    _join(one.source, other.source, with_gap=True)
    if one.target is not None and other.target is not None:
        before = one.target.getprevious()
        if before is not None and not before.tail and not text_of(one.target) and text_of(other.target):
            before.tail = one.target.tail  # it is all that keeps the two translations apart
        _join(one.target, other.target, with_gap=bool(text_of(one.target) and text_of(other.target)))
    _unconfirm(first)
    _unconfirm(second)
    remove(other.record)
    if one.record is not None:
        value = one.record.find(f"{_SDL}value[@key='MergeStatus']")
        value = etree.SubElement(one.record, f"{_SDL}value", key="MergeStatus") if value is None else value
        value.text = "MergedSegment"
    return file.xml.to_bytes()


def _opened(data: bytes, language: str, address: str) -> tuple[Xliff, int]:
    file = Xliff(data)
    at = [slot.unit.address for slot in file.slots(language)].index(address)
    if not isinstance(file.places[at].dialect, Trados):
        raise DragomanError("projects.fixed-bounds")
    return file, at


def _clear_copy(place: PlacedXliffSegment) -> None:
    """Empty an untranslated copy of the source, which beside another source would pass for a translation."""
    if place.segment.status is Status.NEW and place.segment.target is not None:
        write_tokens(place.segment.target, [], code_points=False)


def _cut(tokens: list[Token], offset: int) -> tuple[list[Token], str, list[Token]]:
    """Return the two parts, and the spaces that are to stand between them."""
    atoms = [atom for token in tokens for atom in (token if isinstance(token, str) else [token])]
    characters = [at for at, atom in enumerate(atoms) if isinstance(atom, str)]
    end = start = characters[offset] if 0 <= offset < len(characters) else 0
    while start < len(atoms) and isinstance(atom := atoms[start], str) and atom.isspace():
        start += 1
    while end == start and end and isinstance(atom := atoms[end - 1], Code) and atom.edge is OPEN:
        end = start = end - 1
    while end and isinstance(atom := atoms[end - 1], str) and atom.isspace():
        end -= 1
    head, tail = atoms[:end], atoms[start:]
    if not all(any(isinstance(atom, str) and not atom.isspace() for atom in part) for part in (head, tail)):
        raise DragomanError("projects.cannot-split")
    edges = [atom.edge for atom in head if isinstance(atom, Code) and atom.wraps]
    if edges.count(OPEN) != edges.count(CLOSE):
        raise DragomanError("revising.split-inside-pair")
    return head, "".join(map(str, atoms[end:start])), tail


def _join(first: Element, second: Element, *, with_gap: bool) -> None:
    between = list(takewhile(lambda each: each is not second, first.itersiblings()))
    has_segment = any(markers_in(each) or each.get("mtype") == "seg" for each in between)
    if second.getparent() is not first.getparent() or has_segment:
        raise DragomanError("revising.merge-across-pair")
    if with_gap:
        append_text(first, first.tail or "")
    for element in between:
        if with_gap:
            first.append(element)
        else:
            remove(element)
    append_text(first, second.text or "")
    first.extend(list(second))
    first.tail = second.tail
    remove(second)


def _unconfirm(place: PlacedXliffSegment) -> None:
    """Take back what the file says of a segment's old source: its confirmation, its match and its repeats."""
    if (record := place.segment.record) is None:
        return
    level = "Draft" if text_of(place.segment.target) else None
    set_attributes(record, {"conf": level, "percent": None, "text-match": None, "struct-match": None})
    for repeat in record.findall(f"{_SDL}rep"):
        remove(repeat)
    for entry in place.dialect.root.findall(f"{_SDL}doc-info/{_SDL}rep-defs/{_SDL}rep-def/{_SDL}entry"):
        if (entry.get("tu"), entry.get("seg")) == (place.paragraph.element.get("id"), record.get("id")):
            remove(entry)
