"""From two files to their aligned sentences."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.links import Floats
from dragoman.bitext.documents import Sentence, SplitDocument, read_documents
from dragoman.bitext.doubts import doubts_of, is_convincing
from dragoman.bitext.pairing import Pairing, find_pairs
from dragoman.bitext.pairs import AlignedPair, Bitext
from dragoman.bitext.sides import EncodedSide
from dragoman.text.sentences import Rules
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

# Unrelated documents share a heading or a stock phrase, but not so much of the shorter one, nor so many sentences.
_LEAST_SHARE, _ENOUGH_PAIRS = 0.2, 50
_MUCH_UNPAIRED = 0.3
_LIST_MARK = re.compile(r"(?:[•◦▪‣·]|\(?(\d{1,3})[.)]|(?:\d{1,2}\.)+(\d{1,2})\.?)\s+(?=\S)")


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
    if sum(map(is_convincing, found)) < min(_LEAST_SHARE * shorter, _ENOUGH_PAIRS):
        raise DragomanError("bitext.not-a-translation", source=source, target=target)
    for path, document, paired in (
        (source, one, sum(len(each.sources) for each in found)),
        (target, other, sum(len(each.targets) for each in found)),
    ):
        if (share := 1 - paired / len(document.sentences)) > _MUCH_UNPAIRED:
            notify(Message("bitext.much-unpaired", share=share).about(path))
    wording = ascii([[each.text.plain for each in document.sentences] for document in (one, other)])
    fingerprint = hashlib.blake2b(wording.encode(), digest_size=8).hexdigest()
    return Bitext(
        (source.name, target.name), (one.language, other.language), fingerprint, list(rows_of(found, one, other))
    )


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

    # Both at once, so that the time left is that of both.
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
            doubts = tuple(doubts_of(pair, sources, targets, (source.language, target.language)))
            yield AlignedPair(
                tuple(it.text for it in sources), tuple(it.text for it in targets), doubts, chance=pair.chance
            )
            yield from lone_targets(pair.targets[-1] + 1)
        else:
            yield AlignedPair((source.sentences[at].text,), ())
        at += len(pair.sources) if pair else 1


class _ListMarks:
    """The numbers and bullets of lists. Word makes them itself, but in a PDF or a text file they are text."""

    def __init__(self, document: SplitDocument) -> None:
        marks = (_LIST_MARK.match(each.text.plain) for each in document.sentences if each.opens)
        self._numbers = {int(mark[mark.lastindex]) for mark in marks if mark and mark.lastindex}

    def unmarked(self, sentences: Sequence[Sentence], others: Sequence[Sentence]) -> list[Sentence]:
        """Drop a number or bullet that the other side lacks, as it would come back with every match."""
        first, *rest = sentences
        if first.opens and (mark := _LIST_MARK.match(first.text.plain)) and not _LIST_MARK.match(others[0].text.plain):
            number = mark[mark.lastindex] if mark.lastindex else ""
            # An ordinal or a date has no next number, or is in the other text too.
            is_counted = number and self._numbers & {int(number) - 1, int(number) + 1}
            if not number or (is_counted and not any(number in re.findall(r"\d+", it.text.plain) for it in others)):
                first = first._replace(text=first.text.replaced(0, mark.end(), ""))
        return [first, *rest]
