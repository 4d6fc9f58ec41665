"""Nudging a base model, which left alone copies the match whole or slips back into the source's language."""

from collections.abc import Sequence

import regex
from rapidfuzz.distance import Indel

from dragoman_engines.contract import Request, SentencePair
from dragoman_engines.llm.llama import LlamaModel, Logits
from dragoman_models.languages import base_language, language_name

# In logits. A nudge settles a near tie, and a push outweighs all but certainty.
_NUDGE = 1.0
_PUSH = 5.0
_REORDERING = 8  # how many tokens a change in the source may move in the target
_CLUE = 2  # tokens by which a place in the match is recognised

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}_]+")


class TokenSteering:
    def __init__(self, model: LlamaModel, request: Request) -> None:
        self._model = model
        self._terms = self._tokens(*(pair.target for pair in request.terms))
        self._biases: dict[int, float] = {}
        self._unchanged: dict[tuple[int, ...], int] = {}
        if request.examples:
            self._weigh_words(request.source, request.examples[0])
            self._find_unchanged(request.source, request.examples[0])
        # A sentence should not open with a term merely because it is favoured.
        self._openings = {model.tokens(f" {term.target}")[0] for term in request.terms if term.target}
        # The next pair's label, before all the source's lines are done.
        self._biases[model.tokens(f"\n{language_name(base_language(request.source_language))}")[-1]] = -_PUSH

    def apply(self, logits: Logits, written: Sequence[int]) -> None:
        """Add the biases to the logits. A word is favoured only until it has been written."""
        used = set(written)
        for token, bias in self._biases.items():
            if bias < 0 or token not in used:
                logits[token] += bias
        if written:
            logits[list(self._openings - used)] += _PUSH - _NUDGE
        if (following := self._unchanged.get(tuple(written[-_CLUE:]))) is not None:
            logits[following] += _PUSH - _NUDGE

    def _weigh_words(self, source: str, match: SentencePair) -> None:
        new, old, approved = self._tokens(source), self._tokens(match.source), self._tokens(match.target)
        # Names, numbers and code that the match lacks will have to be copied.
        fresh = set(_WORD.findall(source)[1:]) - set(_WORD.findall(match.source))
        copied = self._tokens(*(word for word in fresh if not (word.isalpha() and word.islower())))
        # Words that the match did translate, and what it copied from a source that no longer has it.
        translated = {token for token in (old & new) - approved if regex.match(r" \p{L}", self._model.text([token]))}
        stale = {token for token in (old & approved) - new if _WORD.search(self._model.text([token]))}
        self._biases |= dict.fromkeys(approved, _NUDGE) | dict.fromkeys((copied & new) - old, 1.5 * _NUDGE)
        self._biases |= dict.fromkeys((translated | stale) - self._terms, -_PUSH)

    def _find_unchanged(self, source: str, match: SentencePair) -> None:
        """Note how the match goes on in the stretches that are far from every difference between the sources."""
        new, old = (self._model.tokens(" " + " ".join(text.split())) for text in (source, match.source))
        target = self._model.tokens(f" {match.target}")
        changes = [(edit.src_start, edit.src_end) for edit in Indel.opcodes(old, new) if edit.tag != "equal"]
        doubtful = set()
        for place, token in enumerate(target):
            across, clue = place * len(old) / len(target), tuple(target[max(0, place - _CLUE) : place])
            changed = any(start - _REORDERING <= across <= end + _REORDERING for start, end in changes)
            if changed or self._unchanged.setdefault(clue, token) != token:
                doubtful.add(clue)
        self._unchanged = {clue: token for clue, token in self._unchanged.items() if clue not in doubtful}

    def _tokens(self, *texts: str) -> set[int]:
        return {token for text in texts for token in self._model.tokens(f" {text}")}
