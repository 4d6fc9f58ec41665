"""One sentence continued by a model that is shown the match and the terms, with stand-ins as in a draft."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache

from rapidfuzz.distance import Prefix

from dragoman.assistance.known_wording import rest_of_begun
from dragoman.pipeline.drafts.adapting import worth_showing
from dragoman.pipeline.drafts.attempts import TagPlacer, Translator, unchanged
from dragoman.pipeline.drafts.comparing import is_cut_short
from dragoman.pipeline.drafts.drafting import SentenceDrafter
from dragoman.pipeline.rounds import result_of
from dragoman.pipeline.sentences import capitals
from dragoman.pipeline.sentences.stand_ins import stretches_to_hide
from dragoman.text.words import find_words
from dragoman_engines.contract import Ability, Candidate, Request, SentencePair

_WAYS = 12


class Continuer:
    """Continues typed text with a model. Each answer is only what comes after that text."""

    def __init__(self, legs: Sequence[Translator], place: TagPlacer, examples: Sequence[SentencePair]) -> None:
        self._first = SentenceDrafter(legs[0], place)
        self._translator, self._examples = legs[-1], examples
        # Through English, the last model reads the first one's translation.
        self._read: Callable[[str], str] = unchanged
        if len(legs) > 1:
            self._read = cache(lambda source: result_of(self._first.sentence(source)).text)

    def continued(self, source: str, typed: str, words: Sequence[str], terms: Sequence[str]) -> Iterator[str]:
        """Yield the rest of the sentence as it grows, word by word."""
        if not self._first.can_translate(source):
            yield self.rest(source, typed) or ""
            return
        translator = self._translator
        # The model knows these only as stand-ins, so it cannot go on from a part of one.
        hidden = [source[start:end] for start, end in stretches_to_hide(source, translator.lacking)]
        begun = rest_of_begun(typed, [text for text in hidden if source.count(text) > typed.count(text)], least=2)
        if not translator.completing:
            yield begun + self._by_whole_words(source, typed + begun)
            return
        request, rest_of = self._request(source, typed + begun)
        last = Candidate(request.prefix)
        with closing(translator.completing.complete(request, words, terms)) as candidates:
            for last in candidates:
                yield begun + rest_of(last)
        if _is_primed(request) and _stops_early(request, last.text):
            onward = replace(_unprimed(request), prefix=max(request.prefix, last.text, key=len))
            with closing(translator.completing.complete(onward, words, terms)) as candidates:
                yield from (begun + rest_of(candidate) for candidate in candidates)

    def rest(self, source: str, typed: str) -> str | None:
        """Return the rest after a whole word, with the care of a draft, or None if the model did not go on from it."""
        if not self._first.can_translate(source):
            return source[len(typed) :] if source.startswith(typed) else None
        request, rest_of = self._request(source, typed)
        best = result_of(self._translator.service.ask(request))[0]
        if self._translator.is_reliable_unprimed and _is_primed(request) and _stops_early(request, best.text):
            best = result_of(self._translator.service.ask(_unprimed(request)))[0]
        return rest_of(best) if best.finished and _goes_on(request, best) else None

    def alternatives(self, source: str, typed: str) -> list[str]:
        """Return several ways to go on, each of which ends with a whole word."""
        if not self._first.can_translate(source):
            return []
        translator = self._translator
        request, rest_of = self._request(source, typed)
        if translator.completing:
            request = replace(request, candidates=_WAYS)
            found = translator.completing.alternatives(request)
            if _is_primed(request) and not any(map(rest_of, found[:1])) and _stops_early(request, request.prefix):
                found = translator.completing.alternatives(_unprimed(request))
        else:
            found = result_of(translator.service.ask(replace(request, candidates=2 * translator.most_candidates)))
        return [rest_of(one) if one.finished else _without_last_word(rest_of(one)) for one in found]

    def _by_whole_words(self, source: str, typed: str) -> str:
        """Go on from the last word's start, where an LLM writes best. If it picks another word, from the letters."""
        for before in dict.fromkeys((_without_last_word(typed) if typed[-1:].isalnum() else typed, typed)):
            if (whole := before + (self.rest(source, before) or "")).startswith(typed):
                return whole[len(typed) :]
        return ""

    def _request(self, source: str, typed: str) -> tuple[Request, Callable[[Candidate], str]]:
        """Return the request, and a function that takes the continuation out of an answer."""
        translator, is_all_caps = self._translator, capitals.is_all_caps(source)
        offered = self._examples if Ability.EXAMPLES in translator.abilities else ()
        shown = worth_showing(source, offered)[: translator.most_examples]
        examples = tuple(SentencePair(self._read(example.source), example.target) for example in shown)
        source = self._read(source)
        if is_all_caps:
            source, typed = (
                capitals.lowercased(text, capitals.all_caps_words(text), as_names=False) for text in (source, typed)
            )
        stand_ins, request = translator.hidden(replace(translator.request(source), examples=examples, prefix=typed))
        given = stand_ins.restore(request.prefix)

        def rest_of(candidate: Candidate) -> str:
            if not _goes_on(request, candidate):
                return ""
            whole = stand_ins.restore(candidate.text)
            rest = whole[Prefix.similarity(whole, given) :]
            return capitals.uppercased(rest, translator.target_language) if is_all_caps else rest

        return request, rest_of


def _is_primed(request: Request) -> bool:
    return bool(request.examples or request.terms)


def _unprimed(request: Request) -> Request:
    return replace(request, examples=(), terms=())


def _stops_early(request: Request, text: str) -> bool:
    """Tell whether a text seems cut short. The source is a rough measure, but trying again unprimed costs little."""
    return not text.strip() or is_cut_short(text, request.source)


def _goes_on(request: Request, candidate: Candidate) -> bool:
    """Tell whether an answer begins with the typed text, which a server cannot be made to do."""
    return candidate.text.startswith(request.prefix.rstrip())


def _without_last_word(text: str) -> str:
    """Drop the last word, at a space if there is one, so that no placeholder or compound is left in part."""
    if " " in text.strip():
        return text[: text.rstrip().rindex(" ") + 1]
    words = find_words(text)
    return text[: words[-1].start] if words else text
