"""A Word file and its translation, as one bilingual document. What is written goes into the translation."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from rapidfuzz.distance import Indel

from dragoman.formats.archive import Archive
from dragoman.formats.document import Document, Slot, UnfitError
from dragoman.formats.export import translated_file
from dragoman.formats.ooxml.word.incoming_changes import WordStories, tracked_characters
from dragoman.formats.ooxml.word.incoming_comments import ParagraphUnits, comments_in
from dragoman.formats.paired_files import SOURCE, SOURCE_NAME, TRANSLATION
from dragoman.formats.places import NOWHERE
from dragoman.formats.reading import Original, read_bytes
from dragoman.formats.segments import joined
from dragoman.formats.table import PAIR_INDEX
from dragoman.formats.units import Origin, Status, Translation, Unit
from dragoman.text.spans import Span, Spans
from dragoman.text.tagged import ADDED_TAGS, Part, Tag, TagKind, Text
from dragoman.text.tracking import TRACKED_NOTE, TrackedPart, TrackedText, joined_parts

_AS_ADDED = {label.removeprefix("added "): label for label in ADDED_TAGS}
_AS_OWN = {label: own for own, label in _AS_ADDED.items()}
_NOT_TRANSLATED = "The translation has no paragraph for this, so add it in Word."
_NOT_IN_SOURCE = "The source has no paragraph of its own for this."


class Excerpt(NamedTuple):
    """A stretch of a unit. It counts neither spaces nor tags, so it holds if a later release reads other tags."""

    address: str
    start: int
    end: int


class PairedExcerpts(NamedTuple):
    """A segment of the pair. Either side may be missing."""

    sources: Sequence[Excerpt]
    target: Excerpt | None


def size_of(text: Text) -> int:
    """Count a text as an excerpt does."""
    return len("".join(text.plain.split()))


def packed_pair(
    source: bytes, translation: bytes, segments: Sequence[PairedExcerpts], source_name: str = SOURCE
) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(PAIR_INDEX, json.dumps(segments))
        archive.writestr(SOURCE_NAME, source_name)
        archive.writestr(SOURCE, source)
        archive.writestr(TRANSLATION, translation)
    return packed.getvalue()


class WordTranslation:
    """A translation as it reads with its tracked changes accepted, and those changes by the addresses of its units."""

    def __init__(self, data: bytes) -> None:
        stories = WordStories(data)
        marked = {(part, at): tracked_characters(each, part, at) for part, at, each in stories.marked()}
        stories.accept_all()
        self.accepted: Original = read_bytes(TRANSLATION, stories.package.saved() if marked else data)
        self.tracked: dict[str, TrackedText] = {}
        if marked:
            document = ParagraphUnits(self.accepted.data)
            for (part, at), characters in marked.items():
                self.tracked |= _shared_out(characters, document.units_of(part, at))


def _shared_out(characters: list[TrackedPart], units: list[Unit]) -> dict[str, TrackedText]:
    """Give a paragraph's changes to its units, which lack some of its characters, such as the results of fields."""
    atoms = [
        (unit.address, atom)
        for unit in units
        for part in unit.source.parts()
        for atom in (part if isinstance(part, str) else [part])
    ]
    letters = [at for at, (_, atom) in enumerate(atoms) if isinstance(atom, str)]
    shown = [at for at, each in enumerate(characters) if not each.is_deleted]
    blocks = Indel.opcodes(
        "".join(str(characters[at].part) for at in shown), "".join(str(atoms[at][1]) for at in letters)
    )
    place_of = {
        shown[block.a + step]: letters[block.b + step]
        for block in blocks.as_matching_blocks()
        for step in range(block.size)
    }
    parts = [[TrackedPart(atom)] for _, atom in atoms]  # each atom, with the deleted characters beside it
    last = None
    for at, character in enumerate(characters if atoms else ()):
        if at in place_of:
            last = place_of[at]
            parts[last][-1] = TrackedPart(atoms[last][1], character.changes)
        elif character.is_deleted and last is None:
            parts[0].insert(-1, character)
        elif character.is_deleted:
            parts[last or 0].append(character)
    by_unit: defaultdict[str, list[TrackedPart]] = defaultdict(list)
    for (address, _), some in zip(atoms, parts, strict=True):
        by_unit[address] += some
    return {address: joined_parts(some) for address, some in by_unit.items()}


class _PairedSegment(NamedTuple):
    unit: Unit
    within: Unit | None  # the translation's unit
    span: Span
    numbers: dict[int, int]  # the number that each tag of the span is shown with


class WordPair(Document):
    bilingual = True
    holds_comments = True

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._archive = Archive(data)
        self._translation = WordTranslation(self._archive.read(TRANSLATION))
        self._written: dict[str, Translation] = {}
        self.skipped.add(*self._translation.accepted.skipped)

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        for segment in self._segments:
            # Nothing is compared here, as `save` proves each paragraph of the translation, formatting and all.
            yield Slot(segment.unit, partial(self._write, segment), lambda text: None)

    def save(self, source_language: str, target_language: str) -> bytes:
        """Return the pair with the revised translation, in which the tracked changes that it came with are accepted."""
        by_unit: defaultdict[str, list[_PairedSegment]] = defaultdict(list)
        for segment in self._segments:
            if segment.within:
                by_unit[segment.within.address].append(segment)
        translations = {}
        for unit in self._translation.accepted.units:
            parts = [(each.span, self._written.get(each.unit.address)) for each in by_unit[unit.address]]
            if translation := joined(unit, parts):
                translations[unit.address] = translation
        data, faults = translated_file(self._translation.accepted, translations, target_language, target_language)
        for fault in faults:
            self.faults += (fault._replace(address=each.unit.address) for each in by_unit[fault.address])
        return self._archive.repacked({TRANSLATION: data})

    def tracked_targets(self) -> dict[str, TrackedText]:
        """Return the targets that have tracked changes, by address. A paragraph with any is one segment."""
        tracked = self._translation.tracked
        return {
            unit.address: tuple(
                each._replace(part=_as_shown(each.part, numbers, unit.source)) for each in tracked[within.address]
            )
            for unit, within, _, numbers in self._segments
            if within and within.address in tracked
        }

    @cached_property
    def _segments(self) -> list[_PairedSegment]:
        sources = {unit.address: unit for unit in read_bytes(SOURCE, self._archive.read(SOURCE)).units}
        targets = {unit.address: unit for unit in self._translation.accepted.units}
        segments, index = [], json.loads(self._archive.read(PAIR_INDEX))
        comments = self._comments({at: Excerpt(*target) for at, (_, target) in enumerate(index, 1) if target})
        for number, (of_source, of_target) in enumerate(index, 1):
            source = _in_a_row([_cut(sources[at], *bounds)[1] for at, *bounds in of_source if at in sources])
            place = next((sources[at].place for at, *_ in of_source if at in sources), NOWHERE)
            if not of_target or not (within := targets.get(of_target[0])):
                unit = Unit(
                    str(number), source, fixed=True, status=Status.LOCKED, notes=(_NOT_TRANSLATED,), place=place
                )
                segments.append(_PairedSegment(unit, None, Span(0, 0), {}))
                continue
            has_changes = within.address in self._translation.tracked
            whole = Spans(within.source).whole, within.source
            span, target = whole if has_changes else _cut(within, *of_target[1:])
            source, numbers = _with_shared_tags(source, target)
            target = Text.of(_as_shown(part, numbers, source) for part in target.parts())
            notes = TRACKED_NOTE if has_changes else "", _NOT_IN_SOURCE if source.is_blank else ""
            unit = replace(
                within,
                address=str(number),
                source=source,
                divisible=frozenset(tag.number for tag in target.tags if tag.is_paired),
                fixed=True,
                target=target,
                status=Status.DRAFT,
                unstated=True,
                origin=Origin.FILE,
                notes=(*filter(None, notes), *comments[number]),
                # The styles that a job leaves out were chosen from the source's.
                place=within.place._replace(style=place.style) if of_source else within.place,
            )
            segments.append(_PairedSegment(unit, within, span, numbers))
        return segments

    def _comments(self, targets: dict[int, Excerpt]) -> defaultdict[int, list[str]]:
        """Return the translation's comments that are no segments, by the number of the segment that each is about."""
        numbers: defaultdict[str, list[int]] = defaultdict(list)
        for number, target in targets.items():
            numbers[target.address].append(number)
        found: defaultdict[int, list[str]] = defaultdict(list)
        for comment in comments_in(self._translation.accepted):
            if not any(map(numbers.get, comment.addresses)):
                begun = (each for each in numbers.get(comment.about, ()) if targets[each].start <= comment.offset)
                number = max(begun, default=next(iter(targets), 0))
                found[number].append(f"{comment.author}: {comment.text}" if comment.author else comment.text)
        return found

    def _write(self, segment: _PairedSegment, translation: Translation) -> None:
        own = {shown: number for number, shown in segment.numbers.items()}
        lacking = {tag.number for tag in segment.unit.source.tags} - own.keys()
        if any(tag.number in lacking for tag in translation.text.tags):
            raise UnfitError("revising.tag-not-in-translation")
        if translation.text != segment.unit.target or translation.comments:
            text = Text.of(_as_written(part, own) for part in translation.text.parts())
            self._written[segment.unit.address] = replace(translation, text=text)


def _cut(unit: Unit, start: int, end: int) -> tuple[Span, Text]:
    spans = Spans(unit.source, unit.divisible)
    counted = [at for at, atom in enumerate(spans.atoms) if isinstance(atom, str) and not atom.isspace()]
    first, last = (counted[at] if at < len(counted) else spans.whole.end for at in (start, end))
    # Of what lies between two sentences, only the tags that stand for words belong to either.
    cuts = [_gap_before(spans, at) for at in (first, last)]
    inside = Span(cuts[0] if start else 0, cuts[1] if end < len(counted) else spans.whole.end)
    span = next(iter(spans.between([], inside)), inside)
    return span, spans.segment(span)


def _gap_before(spans: Spans, position: int) -> int:
    """Return where the tags that open a sentence begin."""
    atoms = spans.atoms
    while position and isinstance(tag := atoms[position - 1], Tag) and tag.kind is TagKind.OPEN:
        position -= 1
    return position


def _numbered(part: Part, numbers: dict[int, int]) -> Part:
    return part if isinstance(part, str) else part.numbered(numbers.get(part.number, part.number))


def _as_shown(part: Part, numbers: dict[int, int], source: Text) -> Part:
    """Return a part of the translation as the reviser sees it. Emphasis that the source lacks counts as added."""
    part = _numbered(part, numbers)
    if isinstance(part, str) or any(tag.number == part.number for tag in source.tags):
        return part
    return part._replace(label=_AS_ADDED.get(part.label, part.label))


def _as_written(part: Part, own: dict[int, int]) -> Part:
    if isinstance(part, str) or part.number not in own:
        return part
    return part._replace(number=own[part.number], label=_AS_OWN.get(part.label, part.label))


def _in_a_row(texts: Sequence[Text]) -> Text:
    parts: list[Part] = []
    used = 0
    for text in texts:
        parts += [
            " " if parts else "",
            *(it if isinstance(it, str) else it.numbered(it.number + used) for it in text.parts()),
        ]
        used += max((tag.number for tag in text.tags), default=0)
    return Text.of(parts)


def _with_shared_tags(source: Text, target: Text) -> tuple[Text, dict[int, int]]:
    """Return the source without the formatting that the target lacks, and the numbers for the target's tags."""
    free = [tag for tag in target.tags if tag.kind is not TagKind.CLOSE]
    kept: dict[int, int] = {}
    numbers: dict[int, int] = {}
    for tag in source.tags:
        twin = next((other for other in free if (other.kind, other.label) == (tag.kind, tag.label)), None)
        if twin or tag.kind in (TagKind.CONTENT, TagKind.ANCHOR):
            kept[tag.number] = len(kept) + 1
        if twin:
            free.remove(twin)
            numbers[twin.number] = kept[tag.number]
    numbers |= {tag.number: shown for shown, tag in enumerate(free, len(kept) + 1)}
    parts = (
        _numbered(part, kept) if isinstance(part, str) or part.number in kept else " " * (part.kind is TagKind.BREAK)
        for part in source.parts()
    )
    return Text.of(parts), numbers
