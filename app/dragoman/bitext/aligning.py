"""Aligning two files: the rows of the result, with the doubts about each pair."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.links import Floats
from dragoman.bitext.documents import Sentence, SplitDocument, read_documents
from dragoman.bitext.evidence import EncodedSide
from dragoman.bitext.pairing import Pairing, find_pairs
from dragoman.bitext.pairs import AlignedPair, Bitext, as_one
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Severity
from dragoman.quality.numbers import check_numbers
from dragoman.text.negation import differ_in_negation
from dragoman.text.sentences import Rules
from dragoman.text.tagged import TagKind, Text
from dragoman.text.words import find_words
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, verbatim
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

# Unrelated documents share a heading or a stock phrase, but not so much of the shorter one, nor so many sentences.
_MIN_SHARE, _ENOUGH_PAIRS = 0.2, 50
_MUCH_UNPAIRED = 0.3
_LIST_MARK = re.compile(r"(?:[•◦▪‣·]|\(?(\d{1,3})[.)]|(?:\d{1,2}\.)+(\d{1,2})\.?)\s+(?=\S)")
_MAX_UNLIKE = 0.4  # below the documents' usual similarity
_MAX_SURPRISE = 3.5
_MAX_WORDS_KEPT = 4  # a name may well stand untranslated


def align_files(
    source: Path,
    target: Path,
    source_language: str | None = None,
    target_language: str | None = None,
    rules: Rules | None = None,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    trust_languages: bool = False,
) -> Bitext:
    """Align two files. Every sentence of both is in just one row of the result."""
    languages = source_language, target_language
    one, other = read_documents((source, target), languages, rules, trust_languages=trust_languages)
    with Aligner(progress, notify) as aligner:
        found = pairs_of(one, other, aligner, progress)
    shorter = min(len(one.sentences), len(other.sentences))
    if sum(map(_is_convincing, found)) < min(_MIN_SHARE * shorter, _ENOUGH_PAIRS):
        raise DragomanError("bitext.not-a-translation", source=source, target=target)
    paired = sum(len(each.sources) for each in found), sum(len(each.targets) for each in found)
    for path, document, count in zip((source, target), (one, other), paired, strict=True):
        if (share := 1 - count / len(document.sentences)) > _MUCH_UNPAIRED:
            notify(Message("bitext.much-unpaired", share=share).about(path))
    wording = ascii([[each.text.plain for each in document.sentences] for document in (one, other)])
    fingerprint = hashlib.blake2b(wording.encode(), digest_size=8).hexdigest()
    rows = list(rows_of(found, one, other))
    return Bitext((source.name, target.name), (one.language, other.language), fingerprint, rows)


def pairs_of(
    source: SplitDocument, target: SplitDocument, aligner: Aligner, progress: Progress = no_progress
) -> list[Pairing]:
    """Encode the sentences of two documents, and find which translate each other."""
    known: dict[str, Floats] = {}
    task = Message("bitext.reading")

    def encode(texts: Sequence[str]) -> Floats:
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for done, meaning in enumerate(aligner.results("meanings", new, Priority.BATCH)):
            progress(task, done + 1, len(new))
            known[new[done]] = meaning
        return np.array([known[text] for text in texts])

    # Both documents are encoded at once, so that the time left is that of both.
    encode([each.text.spaced() for each in source.sentences + target.sentences])
    languages = source.language, target.language
    return find_pairs(EncodedSide(source.sentences, encode), EncodedSide(target.sentences, encode), languages, progress)


def rows_of(found: Sequence[Pairing], source: SplitDocument, target: SplitDocument) -> Iterator[AlignedPair]:
    """Yield the rows in the source's order. An unpaired target follows the pair before it in its own document."""
    starting = {each.sources[0]: each for each in found}
    paired = {at for each in found for at in each.targets}
    source_marks, target_marks = _ListMarks(source), _ListMarks(target)

    def lone_targets(at: int) -> Iterator[AlignedPair]:
        while at < len(target.sentences) and at not in paired:
            yield AlignedPair((), (target.sentences[at].text,))
            at += 1

    yield from lone_targets(0)
    at = 0
    while at < len(source.sentences):
        if pair := starting.get(at):
            one, other = [source.sentences[it] for it in pair.sources], [target.sentences[it] for it in pair.targets]
            sources, targets = source_marks.unmarked(one, other), target_marks.unmarked(other, one)
            doubts = tuple(_doubts_of(pair, sources, targets, (source.language, target.language)))
            cells = tuple(it.text for it in sources), tuple(it.text for it in targets)
            yield AlignedPair(*cells, doubts, probability=pair.probability)
            yield from lone_targets(pair.targets[-1] + 1)
        else:
            yield AlignedPair((source.sentences[at].text,), ())
        at += len(pair.sources) if pair else 1


class _ListMarks:
    """The numbers and bullets of lists. Word makes them itself, but in a PDF or a text file they are text."""

    def __init__(self, document: SplitDocument) -> None:
        marks = (_LIST_MARK.match(each.text.plain) for each in document.sentences if each.starts_paragraph)
        self._numbers = {int(mark[mark.lastindex]) for mark in marks if mark and mark.lastindex}

    def unmarked(self, sentences: Sequence[Sentence], others: Sequence[Sentence]) -> list[Sentence]:
        """Drop a number or bullet that the other side lacks, as it would come back with every match."""
        first, *rest = sentences
        if (
            first.starts_paragraph
            and (mark := _LIST_MARK.match(first.text.plain))
            and not _LIST_MARK.match(others[0].text.plain)
        ):
            number = mark[mark.lastindex] if mark.lastindex else ""
            # An ordinal or a date has no next number, or is in the other text too.
            is_counted = number and self._numbers & {int(number) - 1, int(number) + 1}
            if not number or (is_counted and not any(number in re.findall(r"\d+", it.text.plain) for it in others)):
                first = first._replace(text=first.text.replaced(0, mark.end(), ""))
        return [first, *rest]


def _is_convincing(found: Pairing) -> bool:
    """Tell whether a pair is likely and alike in meaning, and so shows that the documents go together."""
    return found.is_likely and not _is_unlike(found)


def _doubts_of(
    found: Pairing, sources: Sequence[Sentence], targets: Sequence[Sentence], languages: tuple[str, str]
) -> Iterator[Message]:
    """Yield the reasons why a pair should not be trusted until a person has looked at it."""
    source, target = (as_one([each.text for each in sentences]) for sentences in (sources, targets))
    if not found.is_likely or found.has_rival:
        yield Message("bitext.doubt-other-pairing")
    if _is_unlike(found):
        yield Message("bitext.doubt-meaning")
    if found.may_be_luck:
        yield Message("bitext.doubt-unchecked")
    if found.length_surprise > _MAX_SURPRISE:
        yield Message("bitext.doubt-length")
    if found.is_moved:
        yield Message("bitext.doubt-moved")
    if any(each.is_draft for each in targets):
        yield Message("bitext.doubt-draft")
    is_copy = source.plain == target.plain
    if is_copy and sum(word.text.islower() for word in find_words(source.plain)) > _MAX_WORDS_KEPT:
        yield Message("bitext.doubt-untranslated")
    if _contents(source) != _contents(target):
        yield Message("bitext.doubt-fields")
    # The translation may be of another version of the source.
    if not is_copy and differ_in_negation(source.plain, target.plain, languages):
        yield Message("bitext.doubt-negation")
    sides = Side(source, languages[0]).with_tag_characters(), Side(target, languages[1]).with_tag_characters()
    for finding in check_numbers(Comparison(*sides)):
        if finding.severity is Severity.ERROR or not finding.source_span or finding.code == "numbers.swapped":
            yield verbatim(finding.message)


def _is_unlike(found: Pairing) -> bool:
    return found.similarity < found.usual_similarity - _MAX_UNLIKE


def _contents(text: Text) -> int:
    return sum(tag.kind is TagKind.CONTENT for tag in text.tags)
