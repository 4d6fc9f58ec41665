"""Matching the work on a document with its next version: paragraphs first, then the segments within them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from dragoman.formats.units import Unit
from dragoman.library.rows import pack_message
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.projects.intake.pairing import VersionPairing
from dragoman.projects.intake.retagging import retagged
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
from dragoman.projects.segments import digest
from dragoman.text.spans import Span, Spans
from dragoman_messages.message import Message

_STILL_IN_IT = 85  # how alike a segment is to a stretch of the one that it was joined into


class _Recut(NamedTuple):
    """Sentences that the translator split or merged."""

    paragraph: int
    sentences: list[str]  # as the rules cut them
    text: str  # all of them, with what stands between
    cuts: list[int]  # offsets in the text


def match_new_version(
    earlier: EarlierVersion, units: Sequence[Unit], segmenter: Segmenter, *, keep_bounds: bool = True
) -> NewVersion:
    """Cut the new version into segments, and give each the work of the old ones that it comes from."""
    old_shapes = {shape_of(paragraph.unit) for paragraph in earlier.paragraphs}
    by_rules = [None if keep_bounds and shape_of(unit) in old_shapes else segmenter.spans(unit) for unit in units]
    units = [unit for unit, spans in zip(units, by_rules, strict=True) if spans != []]
    by_rules = [spans for spans in by_rules if spans != []]
    paragraphs = _paired_paragraphs(earlier, units)
    recuts = _recuts(earlier, paragraphs, segmenter) if keep_bounds else {}
    segments: list[FileSegment] = []
    places: list[range] = []
    numberings: list[Columns] = []
    for at, (unit, spans) in enumerate(zip(units, by_rules, strict=True)):
        if keep_bounds and _is_same(paragraphs, at):
            olds = [earlier.segments[old] for old in earlier.paragraphs[paragraphs.old_of[at]].places]
            spans = [old.span for old in olds]
            numberings += [old.numbering for old in olds]
        else:
            spans = _cut_as_before(unit, spans or segmenter.spans(unit), recuts, earlier, paragraphs.old_of.get(at))
            numberings += [{}] * len(spans)
        places.append(range(len(segments), len(segments) + len(spans)))
        segments += segments_at(unit, spans, len(segments) + 1)
    columns = [segmenter.columns(segment) | numbering for segment, numbering in zip(segments, numberings, strict=True)]
    pairing = _paired_segments(earlier, paragraphs, places, segments, columns)
    carried = [
        _carried([earlier.segments[old] for old in olds], segment, its)
        for olds, segment, its in zip(_with_joined(pairing, earlier, columns), segments, columns, strict=True)
    ]
    return NewVersion(segments, carried)


def _is_same(pairing: VersionPairing, new: int) -> bool:
    return new in pairing.old_of and pairing.old[pairing.old_of[new]] == pairing.new[new]


def _paired_paragraphs(earlier: EarlierVersion, units: Sequence[Unit]) -> VersionPairing:
    old_units = [paragraph.unit for paragraph in earlier.paragraphs]
    pairing = VersionPairing(list(map(shape_of, old_units)), list(map(shape_of, units)))
    texts = [[unit.source.plain for unit in side] for side in (old_units, units)]
    keys = [[unit.key for unit in side] for side in (old_units, units)]
    if pairing.are_renumbered(*keys):
        keys = [["" if any(map(str.isdigit, key)) else key for key in side] for side in keys]
    pairing.pair_named(*keys)
    pairing.pair_unique(pairing.old, pairing.new)
    # A string that was rewritten under its name is still that string. A bare number says too little.
    pairing.pair_unique(*([key if any(map(str.isalpha, key)) else "" for key in side] for side in keys))
    _pair_the_rest(pairing, *texts)
    pairing.prefer([sum(earlier.segments[at].worth for at in paragraph.places) for paragraph in earlier.paragraphs])
    return pairing


def _pair_the_rest(pairing: VersionPairing, old_texts: Sequence[str], new_texts: Sequence[str]) -> None:
    """Pair edited texts both before and after the repeated ones, as an edited heading tells its repeats apart."""
    pairing.pair_similar(old_texts, new_texts)
    paired = len(pairing.old_of)
    pairing.pair_equal()
    if len(pairing.old_of) > paired:
        pairing.pair_similar(old_texts, new_texts)


def _paired_segments(
    earlier: EarlierVersion,
    paragraphs: VersionPairing,
    places: Sequence[range],
    segments: Sequence[FileSegment],
    fresh: Sequence[Columns],
) -> VersionPairing:
    old = [segment.columns for segment in earlier.segments]
    pairing = VersionPairing([columns["repeat"] for columns in old], [columns["repeat"] for columns in fresh])
    texts = [[columns["source"] for columns in side] for side in (old, fresh)]
    edited = []
    for new_paragraph, old_paragraph in paragraphs.old_of.items():
        olds, news = earlier.paragraphs[old_paragraph].places, places[new_paragraph]
        if [pairing.old[at] for at in olds] == [pairing.new[at] for at in news]:
            pairing.pair_free(zip(olds, news, strict=True))
        else:
            edited.append((olds, news))
    # A paragraph that was split or joined is like several, so its neighbours say more of a repeat than its partner.
    pairing.pair_unique(pairing.old, pairing.new)
    for gap in pairing.gaps():
        if gap.is_closed and len(gap.new) == len(gap.following):
            in_place = zip(gap.following, gap.new, strict=True)
            pairing.pair_free((at, other) for at, other in in_place if pairing.old[at] == pairing.new[other])
    for olds, news in edited:
        pairing.pair_in_order(olds, news)
    # Paragraphs of one segment may be paired by a key. Any other may be more like a sentence of a longer paragraph.
    single = [(olds[0], news[0]) for olds, news in edited if len(olds) == len(news) == 1]
    pairing.pair_free(pair for pair in single if segments[pair[1]].unit.key)
    _pair_the_rest(pairing, *texts)
    pairing.pair_free(single)
    return pairing


def _with_joined(pairing: VersionPairing, earlier: EarlierVersion, fresh: Sequence[Columns]) -> Iterator[range]:
    """Yield the old places of each new segment: its partner's, and those of neighbours that were joined to it."""
    left = set(pairing.old_left)
    for new, columns in enumerate(fresh):
        if (partner := pairing.old_of.get(new)) is None:
            yield range(0)
            continue
        ends, text = {-1: partner, 1: partner}, columns["source"]
        room = len(text) - len(earlier.segments[partner].columns["source"])
        for step in ends:
            while (at := ends[step] + step) in left:
                other = earlier.segments[at].columns["source"]
                if len(other) / 2 > room or fuzz.partial_ratio(other, text) < _STILL_IN_IT:
                    break
                left.remove(at)
                ends[step], room = at, room - len(other)
        yield range(ends[-1], ends[1] + 1)


def _carried(olds: Sequence[OldSegment], segment: FileSegment, fresh: Columns) -> NewSegment:
    if not olds:
        return NewSegment(fresh)
    old = olds[0]
    if len(olds) == 1 and old.correction.get("repeat") == fresh["repeat"]:
        return with_same_source(old, fresh)  # the client has made the translator's correction
    if len(olds) == 1 and old.columns["source"] == fresh["source"]:
        if old.columns["repeat"] == fresh["repeat"]:
            return with_same_source(old, fresh)
        is_about_tags = digest(old.source) != digest(segment.source) and not old.target.is_blank
        if is_about_tags and not file_wins(old, fresh):
            target, _ = retagged(old.target, old.source, segment.source)
            columns = with_fitted_target(old, fresh, target, Message("projects.tags-changed"))
            return NewSegment(columns, olds, changed=True, displaced=True, keeps_decisions=True)
    # The earlier translation may say the opposite now. It is offered, and never delivered unseen.
    columns = fresh | {"reason": pack_message(Message("projects.source-changed"))}
    return NewSegment(columns, olds, changed=True, displaced=True)


def _recuts(earlier: EarlierVersion, paragraphs: VersionPairing, segmenter: Segmenter) -> dict[str, list[_Recut]]:
    """Return the splits and merges in paragraphs that have changed, by their first sentence."""
    recuts = defaultdict(list)
    for at, (unit, places) in enumerate(earlier.paragraphs):
        if at in paragraphs.new_of and _is_same(paragraphs, paragraphs.new_of[at]):
            continue
        own, by_rules = [earlier.segments[place].span for place in places], segmenter.spans(unit)
        if own == by_rules:
            continue
        ends = sorted({span.end for span in own} & {span.end for span in by_rules})
        for start, end in zip([0, *ends], ends, strict=False):
            sentences, segments = ([span for span in side if start < span.end <= end] for side in (by_rules, own))
            if sentences != segments:
                first = offset_of(unit.source, sentences[0].start)
                cuts = [offset_of(unit.source, span.start) - first for span in segments[1:]]
                texts = [_plain(unit, span) for span in sentences]
                recuts[texts[0]].append(_Recut(at, texts, _plain(unit, Span(sentences[0].start, end)), cuts))
    return recuts


def _cut_as_before(
    unit: Unit, by_rules: list[Span], recuts: dict[str, list[_Recut]], earlier: EarlierVersion, partner: int | None
) -> list[Span]:
    """Return a unit's spans with the splits and merges that its sentences had, even in another paragraph."""
    if not recuts or unit.fixed:
        return by_rules
    texts = [_plain(unit, span) for span in by_rules]
    partner_text = "" if partner is None else earlier.paragraphs[partner].unit.source.plain
    cuts, at = [], 0
    while at < len(by_rules):
        cuts.append(by_rules[at].start)
        fitting = [
            recut
            for recut in recuts.get(texts[at], ())
            if recut.sentences == texts[at : at + len(recut.sentences)]
            and (recut.paragraph == partner or recut.text not in partner_text)
        ]
        if recut := min(fitting, key=lambda recut: recut.paragraph != partner, default=None):
            recuts[texts[at]].remove(recut)
            first = offset_of(unit.source, by_rules[at].start)
            cuts += [position_of(unit.source, first + offset) for offset in recut.cuts]
        at += len(recut.sentences) if recut else 1
    if cuts == [span.start for span in by_rules]:
        return by_rules
    return Spans(unit.source, unit.divisible).between(cuts[1:])


def _plain(unit: Unit, span: Span) -> str:
    return unit.source.plain[offset_of(unit.source, span.start) : offset_of(unit.source, span.end)]
