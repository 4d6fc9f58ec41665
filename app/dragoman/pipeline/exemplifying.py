"""Drafts for segments with no match: the model is shown past sentences that are near in meaning.

They lend it the client's terms and style. Unlike a match, nothing of them is kept but by the model's own choice.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dragoman.pipeline.adapting import sentence_pairs
from dragoman.pipeline.attempts import Attempt, Translator, least_bad
from dragoman.pipeline.pieces import pieces_of
from dragoman.pipeline.rounds import Service, Work
from dragoman.pipeline.wording import Wording
from dragoman.text.words import find_words
from dragoman_engines.contract import Pair, Priority
from dragoman_models.catalogue import ENCODER
from dragoman_models.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.memory.meaning import Collection, Example
    from dragoman.pipeline.machines import Machines

Examples = Mapping[str, Sequence[Pair]]  # for each sentence that has any, the best first

_LEAST_SIMILAR = 0.3
_ENTRIES = 8
# The cosine, plus the share of the sentence's longer words that the example has too.
_WORTH_SHOWING = 0.8
# A reference document helps only where it may have the sentence's very translation. Then it beats most entries.
_LEAST_FOR_A_DOCUMENT, _DOCUMENT_BONUS = 0.8, 0.5
_MOST_WORDS = 50
_AT_ONCE = 32
_TASK = "Finding examples"


class Exemplars:
    """It never downloads the encoder, and a job goes on without examples if that fails."""

    def __init__(self, machines: "Machines", collections: Callable[[], Sequence["Collection"]]) -> None:
        self._machines, self._collections = machines, collections
        self._languages = machines.job.source_language, machines.job.target_language
        self._has_failed = False
        self.service: Service[str, Examples] = Service(self._answer)

    def _answer(self, plains: Sequence[str]) -> Iterator[tuple[int, Examples]]:
        from dragoman_models.installed import find_installed

        sentences = [[piece.text for piece in pieces_of(plain, self._languages[0])] for plain in plains]
        found: dict[str, list[Pair]] = {}
        try:
            if not self._has_failed and find_installed(ENCODER):
                found.update(self._found(list(dict.fromkeys(text for texts in sentences for text in texts))))
        except (DragomanError, OSError) as error:
            self._has_failed = True
            self._machines.notify(f"Going on without examples by meaning: {error}")
        return enumerate({text: found[text] for text in texts if found.get(text)} for texts in sentences)

    def _found(self, sentences: list[str]) -> Iterator[tuple[str, list[Pair]]]:
        from dragoman.memory.meaning import MeaningSearch

        machines = self._machines
        search = MeaningSearch(self._collections(), partial(machines.aligner.meanings, priority=machines.priority))
        if machines.priority is Priority.BATCH:
            search.index_all(machines.progress, unless_over=0)
        for start in range(0, len(sentences), _AT_ONCE):
            machines.progress(_TASK, start, len(sentences))
            lot = sentences[start : start + _AT_ONCE]
            for sentence, examples in zip(lot, search.find(lot, _LEAST_SIMILAR, _ENTRIES), strict=True):
                yield sentence, self._worth_showing(sentence, examples)
        machines.progress(_TASK, len(sentences), len(sentences))

    def _worth_showing(self, sentence: str, examples: Sequence["Example"]) -> list[Pair]:
        worth: dict[Pair, float] = {}
        wanted = _stems(sentence)

        def shared(other: str) -> float:
            return len(wanted & _stems(other)) / (len(wanted) or 1)

        for similarity, source, target, *_ in examples:
            if source is None and similarity >= _LEAST_FOR_A_DOCUMENT:
                # Given as the translation of this sentence, it would be copied whatever it says.
                worth[Pair(*[Wording(target).plain] * 2)] = similarity + _DOCUMENT_BONUS
            elif source is not None and similarity + shared(source.plain) >= _WORTH_SHOWING:
                wording = Wording(source)
                for pair in sentence_pairs(Pair(wording.plain, wording.plain_of(target)), *self._languages):
                    if pair.source != pair.target:
                        worth.setdefault(pair, similarity + shared(pair.source))
        kept = (pair for pair in worth if worth[pair] >= _WORTH_SHOWING and len(find_words(pair.source)) <= _MOST_WORDS)
        return sorted(kept, key=lambda pair: -worth[pair])


def exemplified(
    translator: Translator, examples: Examples, plain_draft: Callable[[str], Work[Attempt]], source: str
) -> Work[Attempt]:
    if not (shown := tuple(examples.get(source, ())[: translator.most_examples])):
        return (yield from plain_draft(source))
    request = replace(translator.request(source), examples=shown, beam=min(translator.template.beam, 2))
    (primed,) = yield from translator.attempt(source, request)
    if any(primed.text == example.target and example.source not in (source, example.target) for example in shown):
        return (yield from plain_draft(source))
    return least_bad([(yield from plain_draft(source)), primed]) if primed.faults else primed


def _stems(plain: str) -> set[str]:
    """Each character of a script without spaces counts."""
    words = (word.text for word in find_words(plain.lower()))
    return {word[:5] for word in words if len(word) > 3 or word > "\u0e00"}
