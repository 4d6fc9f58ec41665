"""Drafts for segments with no match: the model is shown past sentences that are near in meaning.

They lend it the client's terms and style. Unlike a match, nothing of them is kept but by the model's own choice.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from dragoman.pipeline.drafts.adapting import sentence_pairs
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.comparing import agreement, character_grams, is_worse, priming_failed
from dragoman.pipeline.drafts.merging import NEGATION
from dragoman.pipeline.rounds import Service, Work
from dragoman.pipeline.sentences.model_input import ModelInput
from dragoman.pipeline.sentences.pieces import pieces_of
from dragoman.quality.findings import Finding, Severity
from dragoman.text.words import find_words
from dragoman_engines.contract import Priority, SentencePair
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed

if TYPE_CHECKING:
    from dragoman.memory.meaning import Collection, Example
    from dragoman.pipeline.loaded_models import LoadedModels

_LEAST_SIMILAR = 0.3
_FROM_EACH = 8
# An entry's cosine, plus the share of the sentence's longer words that it has too.
_WORTH_SHOWING = 0.8
# The cosine of a document's sentence, plus its agreement with the draft. Only the very translation helps.
_WORTH_REDRAFTING = 1.1
# An example may be as long as the sentence, or have so many words. Longer ones cost time and add nothing.
_SHORT = 20
_MOST_EXCESS = 0.25
_AT_ONCE = 32
_REPEATED = Finding.of(Message("match.reference"), Severity.WARNING)


class SentenceExamples(NamedTuple):
    """The past sentences that are near one sentence in meaning."""

    pairs: Sequence[SentencePair] = ()  # of the memories, the best first
    passages: Sequence[tuple[float, str]] = ()  # of reference documents, with their cosines


@dataclass
class SegmentExamples:
    """The examples for the sentences of one segment."""

    near: Mapping[str, SentenceExamples]
    were_followed: bool = False

    def draft(self, translator: Translator, plain_draft: Callable[[str], Work[Attempt]], source: str) -> Work[Attempt]:
        """Draft a sentence after its examples, unless the plain draft is better."""
        pairs, passages = self.near.get(source, SentenceExamples())
        shown = pairs[: translator.most_examples]
        draft = (yield from translator.primed(source, shown)) if shown else None
        is_copied = draft and any(_copies(source, draft.text, pair) for pair in shown)
        if draft is None or is_copied or draft.faults or (yield from priming_failed(translator, source, draft)):
            alone = yield from plain_draft(source)
            if draft is None or is_copied or _is_no_better(source, draft, alone):
                draft, shown = alone, ()
        self.were_followed |= bool(shown)
        if translator.is_reliable_unprimed and (again := (yield from _redrafted(translator, source, draft, passages))):
            self.were_followed, draft = True, again
        return draft


class ExampleFinder:
    """Finds examples by meaning. It never downloads the encoder, and a job goes on without examples if it fails."""

    def __init__(self, models: "LoadedModels", collections: Callable[[], Sequence["Collection"]]) -> None:
        self._models, self._collections = models, collections
        self._languages = models.job.languages
        self._has_failed = False
        self.service: Service[str, SegmentExamples] = Service(self._answer)

    def _answer(self, plains: Sequence[str]) -> Iterator[tuple[int, SegmentExamples]]:
        sentences = [[piece.text for piece in pieces_of(plain, self._languages[0])] for plain in plains]
        found: dict[str, SentenceExamples] = {}
        try:
            if not self._has_failed and find_installed(ENCODER):
                found.update(self._found(list(dict.fromkeys(text for texts in sentences for text in texts))))
        except (DragomanError, OSError) as error:
            self._has_failed = True
            self._models.notify(Message("pipeline.examples-failed", cause=error))
        return enumerate(
            SegmentExamples({text: found.get(text, SentenceExamples()) for text in texts}) for texts in sentences
        )

    def _found(self, sentences: list[str]) -> Iterator[tuple[str, SentenceExamples]]:
        from dragoman.memory.meaning import MeaningSearch

        models = self._models
        search = MeaningSearch(self._collections(), partial(models.aligner.meanings, priority=models.priority))
        if models.priority is Priority.BATCH:
            search.index_all(models.progress, unless_over=0)
        limit, task = _FROM_EACH * len(search.collections), Message("pipeline.finding-examples")
        for start in range(0, len(sentences), _AT_ONCE):
            models.progress(task, start, len(sentences))
            batch = sentences[start : start + _AT_ONCE]
            for sentence, near in zip(batch, search.find(batch, _LEAST_SIMILAR, limit), strict=True):
                examples = [each for each in near if each.entry is None or models.may_see(each.entry)]
                passages = [
                    (each.similarity, ModelInput(each.target).plain) for each in examples if each.source is None
                ]
                yield sentence, SentenceExamples(self._pairs(sentence, examples), passages)
        models.progress(task, len(sentences), len(sentences))

    def _pairs(self, sentence: str, examples: Sequence["Example"]) -> list[SentencePair]:
        """Return the pairs of sentences in these examples that are worth showing, the best first."""
        worth: dict[SentencePair, float] = {}
        longest = max(_SHORT, len(find_words(sentence)))
        for similarity, source, target, *_ in examples:
            if source and similarity + _shared(sentence, source.plain) >= _WORTH_SHOWING:
                model_input = ModelInput(source)
                whole = SentencePair(model_input.plain, model_input.plain_of(target))
                for pair in sentence_pairs(whole, *self._languages):
                    if pair.source != pair.target and len(find_words(pair.source)) <= longest:
                        worth.setdefault(pair, similarity + _shared(sentence, pair.source))
        return sorted((pair for pair in worth if worth[pair] >= _WORTH_SHOWING), key=lambda pair: -worth[pair])


def _is_no_better(source: str, draft: Attempt, alone: Attempt) -> bool:
    return alone.badness <= draft.badness if draft.faults else is_worse(source, draft, alone)


def _redrafted(
    translator: Translator, source: str, draft: Attempt, passages: Sequence[tuple[float, str]]
) -> Work[Attempt | None]:
    """Draft again after a reference document's sentence. Return None if that leads the model astray."""
    rivals = ((cosine + agreement(character_grams(one), character_grams(draft.text)), one) for cosine, one in passages)
    worth, passage = max(rivals, default=(0, ""))
    if worth < _WORTH_REDRAFTING or passage == draft.text or len(passage) > 2 * len(draft.text):
        return None
    # Given as the translation of this sentence, it would be copied whatever it says. So it stands as its own source,
    # which an LLM would take as a pattern to follow.
    again = yield from translator.primed(source, [SentencePair(passage, passage)])
    if is_worse(source, again, draft) or _is_negated(again.text) != _is_negated(draft.text):
        return None
    return again.with_notes(_REPEATED) if again.text.rstrip(".") == passage.rstrip(".") else again


def _copies(source: str, draft: str, example: SentencePair) -> bool:
    """Tell whether the draft has more of the example than the two sources have in common."""
    excess = _shared(draft, example.target) - _shared(source, example.source)
    return excess > _MOST_EXCESS or (draft == example.target and source != example.source)


def _is_negated(plain: str) -> bool:
    return any(NEGATION.fullmatch(word.text) for word in find_words(plain))


def most_shared(plain: str, others: Iterable[str]) -> float:
    """Return the greatest share of a text's longer words that one of many others has too, roughly but quickly."""
    stems = _stems(plain)
    return max((sum(map(other.lower().__contains__, stems)) for other in others), default=0) / (len(stems) or 1)


def _shared(plain: str, other: str) -> float:
    """Return the share of a text's longer words that the other has too."""
    stems = _stems(plain)
    return len(stems & _stems(other)) / (len(stems) or 1)


def _stems(plain: str) -> set[str]:
    """Return the beginnings of a text's longer words. Each character of a script without spaces counts."""
    words = (word.text for word in find_words(plain.lower()))
    return {word[:5] for word in words if len(word) > 3 or word > "\u0e00"}
