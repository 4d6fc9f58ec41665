"""Asking the encoder whether a suspect word is really translated otherwise than in its precedents."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.counterparts import Counterpart, target_span
from dragoman.alignment.links import pieces_in
from dragoman.glossary.extraction.words import TaggedWord
from dragoman.glossary.inflection import fold
from dragoman.quality.consistency import ComparedSegment
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.risk import knows_language
from dragoman.quality.usage.precedents import HasConcordance, Precedents, Suspect, Witness
from dragoman.text.stretches import Stretch, overlaps
from dragoman.text.words import Word, has_letters
from dragoman_engines.contract import Priority, SentencePair
from dragoman_engines.encoded_text import PieceComparison
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology

_AT_ONCE = 64
_CONFIRMING = 2  # precedents in which the usual word must be aligned with the source's
_SURELY_ALIGNED = 0.7
# Cosines between two words in their sentences.
_SAME_SENSE = 0.8
_SYNONYMS = 0.6


class _Precedent(NamedTuple):
    pair: SentencePair
    said: Stretch
    written: Stretch
    usual: TaggedWord


@dataclass(frozen=True)
class UsageChecker:
    languages: tuple[str, str]
    aligner: Aligner
    memories: HasConcordance | None = None
    terminology: "Terminology | None" = None
    progress: Progress = no_progress
    notify: Notify = no_notice

    def findings(
        self, segments: Sequence[ComparedSegment], due: Collection[int] | None = None
    ) -> dict[int, list[Finding]]:
        """Return the findings by id, for all segments or for the due ones. The encoder is never downloaded for this."""
        found: dict[int, list[Finding]] = defaultdict(list)
        has_precedents = len(segments) > _CONFIRMING or self.memories
        if not (has_precedents and all(map(knows_language, self.languages)) and find_installed(ENCODER)):
            return found
        precedents, repeats = Precedents(segments, self.languages, self.memories), defaultdict(list)
        for segment in segments:
            if due is None or segment.id in due:
                repeats[segment._replace(id=0, key="")].append(segment.id)
        distinct = list(repeats)
        try:
            for start in range(0, len(distinct), _AT_ONCE):
                self.progress(Message("quality.checking-usage"), start, len(distinct))
                suspects = (
                    each for segment in distinct[start : start + _AT_ONCE] for each in precedents.suspects(segment)
                )
                for segment, finding in self._confirmed([it for it in suspects if not self._is_term(it)], precedents):
                    for segment_id in repeats[segment]:
                        found[segment_id].append(finding)
        except DragomanError as error:
            self.notify(Message("quality.usage-failed", cause=error))
        return found

    def _is_term(self, suspect: Suspect) -> bool:
        """Tell whether the glossary has the word, and so is the judge."""
        hits = self.terminology.find(suspect.segment.source) if self.terminology else ()
        return any(overlaps(hit.span, suspect.word) for hit in hits)

    def _confirmed(
        self, suspects: Sequence[Suspect], precedents: Precedents
    ) -> Iterator[tuple[ComparedSegment, Finding]]:
        alignments = list(self.aligner.align([(each.segment.source, each.segment.target) for each in suspects]))
        for suspect, alignment in zip(suspects, alignments, strict=True):
            here = target_span(alignment, *suspect.word[:2])
            # Where no word stands for it, the sentence is recast, or the check of meaning will miss the word.
            is_found = here and here.confidence >= _SURELY_ALIGNED and has_letters(alignment.target[slice(*here[:2])])
            precedent = self._precedent(suspect, precedents) if is_found else None
            if here and precedent and self._is_other_word(suspect, here, precedent):
                usual = precedents.plain_form(precedent.usual, suspect.precedents)
                yield suspect.segment, _finding(suspect, here, usual)

    def _precedent(self, suspect: Suspect, precedents: Precedents) -> _Precedent | None:
        """Return the shortest precedent, if the shared word there stands for this word and not for a neighbour."""
        pairs, found = suspect.precedents[:_CONFIRMING], []
        for pair, alignment in zip(pairs, list(self.aligner.align(pairs)), strict=True):
            words = (word for word in precedents.source_words(pair.source) if word.entry.key == suspect.word.entry.key)
            if not ((word := next(words, None)) and (there := target_span(alignment, *word[:2]))):
                return None
            usual = [each for each in suspect.shared if precedents.has(pair.target[slice(*there[:2])], each)]
            if not usual:
                return None
            found.append(_Precedent(pair, word[:2], there[:2], min(usual, key=lambda each: len(each.entry.key))))
        is_copy = found[0].usual.entry.key == suspect.word.entry.key
        # A model that leaves a word untranslated sets no example.
        return None if is_copy and suspect.witness is Witness.DRAFTS else found[0]

    def _is_other_word(self, suspect: Suspect, here: Counterpart, precedent: _Precedent) -> bool:
        """Tell whether the source word has the precedent's sense, and its translation is no mere synonym."""
        segment, pair = suspect.segment, precedent.pair
        # A verb may have left its prefix elsewhere in the clause: fügen Sie … hinzu.
        if precedent.usual.entry.key.endswith(fold(segment.target[here.start : here.end])):
            return False
        texts = [(segment.source, pair.source), (segment.target, pair.target)]
        sources, targets = self.aligner.results("compare", texts, Priority.BATCH)
        has_same_sense = suspect.is_in_label or _likeness(sources, suspect.word[:2], precedent.said) >= _SAME_SENSE
        return has_same_sense and _likeness(targets, here[:2], precedent.written) < _SYNONYMS


def _likeness(compared: PieceComparison, one: Stretch, other: Stretch) -> float:
    """Return how alike the words at two places are, by the best match of each of their pieces."""
    (rows,) = pieces_in([Word(*one, "")], compared.source_pieces) > 0
    (columns,) = pieces_in([Word(*other, "")], compared.target_pieces) > 0
    cosines = compared.cosines[rows][:, columns]
    return float(cosines.max(axis=0).mean() + cosines.max(axis=1).mean()) / 2 if cosines.size else 0


def _finding(suspect: Suspect, here: Counterpart, usual: str) -> Finding:
    source, target, said = suspect.segment.source, suspect.segment.target, suspect.word.text
    start = here.start + target.startswith("_", here.start)  # a menu's mnemonic stays
    written = target[start : here.end]
    code = "usage.memory" if suspect.witness is Witness.MEMORY else "usage.job"
    message = Message(code, said=said, usual=usual, written=written, count=len(suspect.precedents))
    # Only a word that stands alone, in its plain form, can be replaced with no thought for grammar.
    if has_letters(source.replace(said, "") + target.replace(written, "")) or said != suspect.word.entry.base:
        suggestion = ""
    elif written.isupper():
        suggestion = usual.upper()
    else:
        suggestion = usual[:1].upper() + usual[1:] if written[0].isupper() else usual
    return Finding.of(message, Severity.WARNING, (start, here.end), suspect.word[:2], f"{said} {written}", suggestion)
