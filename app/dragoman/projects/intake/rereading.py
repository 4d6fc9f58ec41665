"""Matching the work on a document with the same file as a later release reads it.

The wording is the same, so the two readings are laid over each other word by word. A translation goes wherever its
source's words now stand: divided, joined with its neighbours', or with other tags.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from dragoman.formats.reading import Original
from dragoman.formats.units import Status, Unit
from dragoman.library.database import Library
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.projects.documents import ProjectDocument, stored_units
from dragoman.projects.intake.pairing import VersionPairing, equal_places
from dragoman.projects.intake.retagging import TOKEN, retagged
from dragoman.projects.intake.segmenting import Segmenter, offset_of, position_of, segments_at
from dragoman.projects.intake.versions import (
    Columns,
    EarlierVersion,
    NewSegment,
    NewVersion,
    OldSegment,
    file_wins,
    shape_of,
    with_fitted_target,
    with_same_source,
)
from dragoman.projects.project import Project
from dragoman.projects.segments import digest
from dragoman.text.spans import Span, Spans
from dragoman.text.spreading import seam, spread
from dragoman.text.tagged import Part, Tag, Text
from dragoman_messages.message import Message

_TELLING_LENGTH = 30  # characters; a shorter paragraph may equal a piece of another by chance


class _Group(NamedTuple):
    """Old paragraphs and new ones that may hold the same wording."""

    old: Sequence[int]
    new: Sequence[int]
    is_pair: bool = False  # they are known to be one and the same paragraph


class _Token(NamedTuple):
    text: str
    holder: int  # the place of its old segment, or of its new unit
    start: int


@dataclass(slots=True)
class _Piece:
    """What a new unit has of an old segment."""

    old: OldSegment
    start: int  # offsets in the unit's plain text
    end: int
    source: Text
    target: Text
    is_whole: bool = True
    is_first: bool = True


def reads_as_stored(library: Library, project: Project, document: ProjectDocument, original: Original) -> bool:
    """Tell whether the file gives the stored units, with the same limits, locks and targets of its own."""
    segmenter = Segmenter(library, project)
    stored = {unit.address: (number, unit) for number, unit in stored_units(library, document.id).items()}
    units = {}
    for unit in original.units:
        if unit.address in stored:
            number, old = stored.pop(unit.address)
            if (old.source, old.divisible, old.fixed) != (unit.source, unit.divisible, unit.fixed):
                return False
            units[number] = unit
        elif segmenter.spans(unit):
            return False
    found = library.connection.execute(
        "SELECT unit, max_length, revision OR origin = 'repeat', digest, status FROM segments AS s "
        "CROSS JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit WHERE s.document_id = ?",
        (document.id,),
    )
    return not stored and all(_supplies_as_stored(units[number], *columns) for number, *columns in found.fetchall())


def _supplies_as_stored(unit: Unit, max_length: int | None, is_changed: bool, stored_digest: int, status: str) -> bool:
    """Tell whether a unit gives a segment what it has. Once that was changed here, only a lock differs."""
    if max_length != unit.max_length:
        return False
    if is_changed:
        return unit.status is not Status.LOCKED
    if not (target := digest(unit.target or Text())) and unit.status is not Status.LOCKED:
        return not stored_digest and status == Status.NEW
    return (stored_digest, status) == (target, Status.DRAFT if unit.status is Status.NEW else unit.status)


def match_new_reading(earlier: EarlierVersion, units: Sequence[Unit], segmenter: Segmenter) -> NewVersion:
    """Cut the newly read units into segments, and give each the work that was done on its words."""
    by_rules = list(map(segmenter.spans, units))
    units, by_rules = [unit for unit, spans in zip(units, by_rules, strict=True) if spans], list(filter(None, by_rules))
    same: dict[int, Sequence[OldSegment]] = {}
    pieces: defaultdict[int, list[_Piece]] = defaultdict(list)
    for olds, news, is_pair in _groups([paragraph.unit for paragraph in earlier.paragraphs], units):
        segments = [earlier.segments[at] for old in olds for at in earlier.paragraphs[old].places]
        if is_pair and shape_of(earlier.paragraphs[olds[0]].unit) == shape_of(units[news[0]]):
            same[news[0]] = segments
        else:
            for new, piece in _pieces(segments, [units[at].source for at in news], is_pair):
                pieces[news[new]].append(piece)
    rows: list[FileSegment] = []
    carried: list[NewSegment] = []
    for at, unit in enumerate(units):
        if at in same:
            its = segments_at(unit, [old.span for old in same[at]], len(rows) + 1)
            carried += [
                with_same_source(old, segmenter.columns(row) | old.numbering, is_same_file=True)
                for old, row in zip(same[at], its, strict=True)
            ]
        else:
            its = segments_at(unit, _spans(unit, by_rules[at], pieces[at]), len(rows) + 1)
            starts = [offset_of(unit.source, row.span.start) for row in its]
            within = defaultdict(list)
            for piece in pieces[at]:
                within[max(bisect_right(starts, piece.start) - 1, 0)].append(piece)
            carried += [_carried(within[place], row, segmenter.columns(row)) for place, row in enumerate(its)]
        rows += its
    return NewVersion(rows, carried)


def _groups(old: Sequence[Unit], new: Sequence[Unit]) -> Iterator[_Group]:
    """Yield the old and new paragraphs in groups, within which their words are compared."""
    old_texts, new_texts = (["".join(unit.source.plain.split()) for unit in side] for side in (old, new))
    old_addresses, new_addresses = ([unit.address for unit in side] for side in (old, new))
    pairing = VersionPairing(old_texts, new_texts)
    if addresses_hold := not pairing.are_renumbered(old_addresses, new_addresses):
        pairing.pair_named(old_addresses, new_addresses)
    pairing.pair_unique(
        *([text if len(text) >= _TELLING_LENGTH else "" for text in side] for side in (old_texts, new_texts))
    )
    recut = [
        gap
        for gap in pairing.gaps()
        if gap.is_closed and "".join(old_texts[at] for at in gap.following) == "".join(new_texts[at] for at in gap.new)
    ]
    old_done, new_done = {at for gap in recut for at in gap.following}, {at for gap in recut for at in gap.new}
    for gap in recut:
        yield from _between_shared_bounds(gap.following, gap.new, old_texts, new_texts)
    # What is settled takes no further part, as numbers equal no text and none of the other side's.
    pairing.old = [-1 - at if at in old_done else text for at, text in enumerate(old_texts)]
    pairing.new = [at if at in new_done else text for at, text in enumerate(new_texts)]
    pairing.pair_equal()
    for gap in pairing.gaps():
        if not gap.is_closed or gap.new[0] in new_done:
            continue
        pairs = list(zip(gap.following, gap.new, strict=False))
        is_in_step = [old_addresses[at] for at in gap.following] == [new_addresses[at] for at in gap.new]
        is_alike = all(fuzz.ratio(old_texts[at][:2000], new_texts[other][:2000]) >= 40 for at, other in pairs)
        if addresses_hold and is_in_step and (is_alike or old_addresses == new_addresses):
            yield from (_Group([at], [other], True) for at, other in pairs)
        else:
            yield _Group(gap.following, gap.new)
        old_done.update(gap.following)
        new_done.update(gap.new)
    yield from (_Group([at], [other], True) for other, at in pairing.old_of.items())
    yield _Group(
        [at for at in pairing.old_left if at not in old_done],
        [at for at in pairing.new_left if at not in new_done],
    )


def _between_shared_bounds(
    old: range, new: range, old_texts: Sequence[str], new_texts: Sequence[str]
) -> Iterator[_Group]:
    """Divide two runs of paragraphs with the same wording in all into the smallest possible groups."""
    old_at, new_at = old_start, new_start = old.start, new.start
    lead = 0
    while old_at < old.stop and new_at < new.stop:
        lead += len(old_texts[old_at]) - len(new_texts[new_at])
        old_at, new_at = old_at + 1, new_at + 1
        while lead:
            if lead < 0:
                lead, old_at = lead + len(old_texts[old_at]), old_at + 1
            else:
                lead, new_at = lead - len(new_texts[new_at]), new_at + 1
        yield _Group(range(old_start, old_at), range(new_start, new_at), old_at - old_start == new_at - new_start == 1)
        old_start, new_start = old_at, new_at


def _tokens(texts: Sequence[Text]) -> list[_Token]:
    tokens = []
    for holder, text in enumerate(texts):
        for start, end in pairwise([0, *(tag.offset for tag in text.tags), len(text.plain)]):
            tokens += [_Token(found[0], holder, found.start()) for found in TOKEN.finditer(text.plain, start, end)]
    return tokens


def _pieces(segments: Sequence[OldSegment], units: Sequence[Text], is_pair: bool) -> Iterator[tuple[int, _Piece]]:
    """Yield the part that each new unit has of each old segment, with the unit's place."""
    sources = [segment.source for segment in segments]
    old, new = _tokens(sources), _tokens(units)
    links = [(old[at], new[other]) for at, other in equal_places(*([it.text for it in side] for side in (old, new)))]
    if is_pair and len(segments) == 1 and not units[0].tags and not any(it.text.isalnum() for it, _ in links):
        # It was decoded otherwise.
        yield 0, _Piece(segments[0], 0, len(units[0].plain), sources[0], segments[0].target)
        return
    old_sizes, new_sizes = (Counter(it.holder for it in side if it.text.isalnum()) for side in (old, new))
    for holder, group in groupby(links, lambda link: link[0].holder):
        shares = []
        for unit, linked in groupby(group, lambda link: link[1].holder):
            share = list(linked)
            words = sum(it.text.isalnum() for it, _ in share)
            # A word or two in common is chance, unless they are most of one side, or the end of a text that goes on.
            is_most = words * 2 > min(old_sizes[holder], new_sizes[unit]) or not old_sizes[holder]
            is_at_edge = share[0][1].start == 0 or _end(share[-1][1]) == len(units[unit].plain.rstrip())
            shares.append((share, words, is_most or (is_pair and words > 0), is_at_edge))
        goes_on = sum(words for _, words, *_ in shares) >= 0.8 * old_sizes[holder]
        kept = [share for share, words, is_most, is_at_edge in shares if is_most or (goes_on and is_at_edge and words)]
        gaps = [(_end(before[-1][0]), after[0][0].start) for before, after in pairwise(kept)]
        parts = zip(kept, _cut(sources[holder], gaps), _divided(segments[holder], gaps), strict=False)
        for index, (share, source, target) in enumerate(parts):
            start, end = share[0][1].start, _end(share[-1][1])
            yield share[0][1].holder, _Piece(segments[holder], start, end, source, target, not gaps, not index)


def _end(token: _Token) -> int:
    return token.start + len(token.text)


def _divided(old: OldSegment, gaps: Sequence[tuple[int, int]]) -> list[Text]:
    """Cut the target into as many parts as the source: at the same line breaks and tabs, or else by length."""
    source, target = old.source, old.target
    if not gaps:
        return [target]
    offsets = {tag.number: tag.offset for tag in target.tags if not tag.is_paired}
    at_tags = [
        next((offsets[tag.number] for tag in source.tags if start <= tag.offset <= end and tag.number in offsets), -1)
        for start, end in gaps
    ]
    if at_tags == sorted(at_tags) and at_tags[0] >= 0:
        cuts = [(offset, offset) for offset in at_tags]
    else:
        cuts = spread(target.plain, [len(part.plain) for part in _cut(source, gaps)], pull=0.3)
    return [*_cut(target, cuts), *[Text()] * (len(gaps) - len(cuts))]


def _cut(text: Text, gaps: Sequence[tuple[int, int]]) -> list[Text]:
    """Return the parts between these gaps. A pair of tags that is cut through is closed, and reopened in the next."""
    if not gaps:
        return [text]
    spans = Spans(Text(text.plain, tuple(tag._replace(label=f"{tag.number} {tag.label}") for tag in text.tags)))
    positions = [0, *(position_of(text, end) for _, end in gaps), spans.whole.end]
    spans.divisible = {tag.number for tag in text.tags}
    parts = []
    for bounds in pairwise(positions):
        found = spans.between([], Span(*bounds))
        part = spans.segment(found[0]) if found else Text()
        labels = (tag.label.partition(" ") for tag in part.tags)
        tags = (
            tag._replace(number=int(number), label=label)
            for tag, (number, _, label) in zip(part.tags, labels, strict=True)
        )
        parts.append(Text(part.plain, tuple(tags)))
    return parts


def _spans(unit: Unit, by_rules: list[Span], pieces: Sequence[_Piece]) -> list[Span]:
    """Cut where the old segments ended and, in text that is new to the project, by the rules."""
    if unit.fixed or not pieces:
        return by_rules
    starts = [offset_of(unit.source, span.start) for span in by_rules]
    cuts = [span.start for span, start in zip(by_rules, starts, strict=True) if start <= pieces[0].start][1:]
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        last = bisect_right(starts, following.start) if following else len(starts)
        between = [span.start for span in by_rules[bisect_left(starts, piece.end) : last]]
        if following and not between:
            space = unit.source.plain.rfind(" ", piece.end, following.start)
            between = [position_of(unit.source, space + 1 if space >= 0 else following.start)]
        cuts += between
    return Spans(unit.source, unit.divisible).between(cuts)


def _carried(pieces: Sequence[_Piece], row: FileSegment, fresh: Columns) -> NewSegment:
    if not pieces:
        return NewSegment(fresh)
    is_one = len(pieces) == 1 and pieces[0].is_whole
    main = max((piece.old for piece in pieces), key=lambda old: (old.has_own_text, not old.target.is_blank))
    if is_one and main.columns["repeat"] == fresh["repeat"]:
        return with_same_source(main, fresh, is_same_file=True)
    if any(not piece.target.is_blank for piece in pieces) and not file_wins(main, fresh, is_same_file=True):
        # An empty segment is delivered as its source, and so is an empty part of one.
        targets = [piece.source if piece.target.is_blank else piece.target for piece in pieces]
        target, is_sure = retagged(_joined(targets), _joined([piece.source for piece in pieces]), row.source)
        fresh = with_fitted_target(
            main, fresh, target, None if is_one and is_sure else Message("projects.fitted-to-new-reading")
        )
        if is_one and is_sure:
            fresh |= {"first_id": main.known_as, "remembered": main.columns["remembered"]}
    earlier, shared = ([piece.old for piece in pieces if piece.is_first is first] for first in (True, False))
    is_own = bool(fresh.get("revision"))
    return NewSegment(fresh, earlier, changed=True, displaced=True, shared=shared, keeps_decisions=is_own)


def _joined(texts: Sequence[Text]) -> Text:
    """Join texts. The tags of each get numbers of their own, which are the same in a source and its target."""
    parts: list[Part] = []
    for index, text in enumerate(texts):
        parts.append(seam(texts[index - 1].plain, text.plain) if index else "")
        parts += [
            part.numbered(part.number * len(texts) + index) if isinstance(part, Tag) else part for part in text.parts()
        ]
    return Text.of(parts)
