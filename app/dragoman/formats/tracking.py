"""Tracked changes in whichever format can hold them. A format's modules are loaded only for a file of it."""

from collections.abc import Mapping
from typing import NamedTuple

from dragoman.formats.paired_files import target_file
from dragoman.formats.reading import Original, read_bytes
from dragoman.formats.table import WORD_PAIR
from dragoman.text.tracking import TRACKED_NOTE, ChangeAuthor, Decisions, TrackedText, untracked

# A file of Trados or memoQ may have any of these formats' extensions.
_XLIFF = {"XLIFF", "SDLXLIFF", "MQXLIFF", "MQXLZ", "MXLIFF", "TXLF"}


class FinishedFile(NamedTuple):
    data: bytes
    is_tracked: bool = False
    untracked: tuple[str, ...] = ()  # the revised texts that stand where the format tracks no changes


def received_targets(original: Original, language: str) -> Mapping[str, TrackedText]:
    """Return the targets that a file came with, by address, with their tracked changes."""
    targets = {unit.address: untracked(unit.target) for unit in original.units if unit.target}
    if not any(TRACKED_NOTE in unit.notes for unit in original.units):
        return targets
    if original.format is WORD_PAIR:
        from dragoman.formats.ooxml.word.pair import WordPair

        return targets | WordPair(original.data).tracked_targets()
    from dragoman.formats.xliff.tracked import TrackedXliff

    return targets | TrackedXliff(original, language).targets()


def with_decisions(original: Original, decisions: Decisions, language: str) -> Original:
    """Return a bilingual file with these of its changes accepted or rejected. Word's wait until it is finished."""
    if not decisions or original.format.name not in _XLIFF:
        return original
    from dragoman.formats.xliff.tracked import TrackedXliff

    file = TrackedXliff(original, language)
    file.decide(decisions)
    return read_bytes(original.name, file.to_bytes(), language, as_format=original.format)


def finished_file(
    original: Original, written: bytes, language: str, decisions: Decisions, reviser: ChangeAuthor | None
) -> FinishedFile:
    """Turn an original with translations written in into what is delivered. A reviser's edits are tracked."""
    if original.format is WORD_PAIR:
        return _of_word(target_file(original.data), target_file(written), decisions, reviser)
    if reviser and original.format.name == "DOCX":
        return _of_word(original.data, written, decisions, reviser)
    if reviser and original.format.name in _XLIFF:
        from dragoman.formats.xliff.tracked import track_changes

        if data := track_changes(original, written, language, reviser):
            return FinishedFile(data, is_tracked=True)
    return FinishedFile(written)


def _of_word(original: bytes, revised: bytes, decisions: Decisions, reviser: ChangeAuthor | None) -> FinishedFile:
    from dragoman.formats.ooxml.word.tracked import decided_file, merge_revision

    data, rejected, bound = merge_revision(original, revised, decisions, reviser)
    if not reviser:
        return FinishedFile(data)
    before, after = (read_bytes("file.docx", each).units for each in (decided_file(original, decisions), rejected))
    texts = {unit.address: unit.source.plain for unit in before}
    left = (unit.source.plain for unit in after if texts.get(unit.address, unit.source.plain) != unit.source.plain)
    return FinishedFile(data, True, (*left, *bound))
