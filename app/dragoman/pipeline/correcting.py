"""Correcting a source's typos for the models' sake. The stored source stays as it is.

An LLM writes the sentence again, and will also change its meaning. So all that is taken from it is a known word, a slip
or two away from one that the dictionary lacks.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from rapidfuzz.distance import OSA

from dragoman.memory.score import differences
from dragoman.pipeline.machines import Machines
from dragoman.pipeline.rounds import Service, Work
from dragoman.quality.dictionary_downloads import download_for
from dragoman.quality.spelling import open_speller
from dragoman.text.number_words import find_number_words
from dragoman.text.placeholders import find_codes
from dragoman.text.words import Word, find_words
from dragoman_engines.contract import Ability, Candidate, Pair, Request
from dragoman_engines.llm.tasks import Task, as_task
from dragoman_models.errors import DragomanError
from dragoman_models.languages import language_name

_CANDIDATES = 2
_SHORTEST = 3
_LONG = 8  # letters, from which a word may have two slips
_HABITUAL = 3  # a word that so many segments share is the trade's or the author's
_COST = 5  # any but 0, as it is not quick


class Corrector:
    """What keeps it from working is told once, and the source is then translated as it stands."""

    def __init__(self, machines: Machines) -> None:
        self._machines, self._language = machines, machines.job.source_language
        self._speller = open_speller(self._language)
        self._segments_with: Counter[str] = Counter()
        self._seen: set[str] = set()
        self._service = Service(self._answers, _COST)
        if not self._speller:
            way_on = f"install {self._language}" if download_for(self._language) else "add PATH"
            self._give_up(
                f"There is no dictionary for {language_name(self._language)}. Use: dragoman spelling {way_on}"
            )

    def prepare(self, sources: Iterable[str]) -> None:
        new = set(sources) - self._seen
        self._seen |= new
        self._segments_with.update(text for source in new for text in {word.text for word in find_words(source)})
        try:
            if self._speller:
                self._speller.prepare(new)
        except DragomanError as error:
            self._give_up(str(error))

    def corrected(self, plain: str, approved: str) -> Work[tuple[str, tuple[Pair, ...]]]:
        """The text, and each typo with its correction. Words of the `approved` text, from the memory, are no typos."""
        if not (typos := list(self._typos(plain, approved))) or not self._is_able:
            return plain, ()
        request = Request(plain, self._language, self._language, expected=plain, candidates=_CANDIDATES)
        if Ability.PREFIX in self._machines.llm_engine.abilities:
            request = replace(request, prefix=plain[: plain.rfind(" ", 0, typos[0].start) + 1])
        replies = [candidate.text for candidate in (yield from self._service.ask(as_task(request, Task.SPELL)))]
        corrected, corrections = plain, []
        for typo in reversed(typos):
            offered = (text for reply in replies for text in _in_place_of(typo, plain, reply))
            if right := next((text for text in offered if self._may_correct(typo.text, text)), None):
                corrected = corrected[: typo.start] + right + corrected[typo.end :]
                corrections.append(Pair(typo.text, right))
        return corrected, tuple(reversed(corrections))

    def close(self) -> None:
        if self._speller:
            self._speller.close()

    @cached_property
    def _is_able(self) -> bool:
        try:
            if Task.SPELL not in self._machines.llm_engine.tasks():
                raise DragomanError(f"{self._machines.cannot_follow_instructions}.")
        except DragomanError as error:
            self._give_up(str(error))
        return bool(self._speller)

    def _typos(self, plain: str, approved: str) -> Iterator[Word]:
        """A word with a capital may be a name, and is never one of them."""
        if not self._speller or not (unknown := self._speller.misspelt(plain, approved)):
            return
        terminology = self._machines.checker.terminology
        kept = [code[:2] for code in find_codes(plain)]
        kept += [(hit.span.start, hit.span.end) for hit in (terminology.find(plain) if terminology else ())]
        for word in unknown:
            is_kept = any(start < word.end and word.start < end for start, end in kept)
            is_plain = word.text.isalpha() and word.text.islower() and len(word.text) >= _SHORTEST
            if is_plain and not is_kept and self._segments_with[word.text] < _HABITUAL:
                yield word

    def _may_correct(self, typo: str, right: str) -> bool:
        # The first letters carry much of the meaning, as in async and sync, and are seldom mistyped.
        begins_alike = typo[0] == right[0] or typo[:2] == right[1::-1]
        is_split = right.replace(" ", "") == typo and min(map(len, right.split())) > 1
        is_slip = " " not in right and OSA.distance(typo, right) <= 1 + (len(typo) >= _LONG)
        return (
            right != typo
            and right.islower()
            and begins_alike
            and (is_split or is_slip)
            and not find_number_words(right, self._language)
            and bool(self._speller and not self._speller.misspelt(right))
            and all(character.isalpha() or character in " '’" for character in right)
        )

    def _answers(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Candidate]]]:
        left = set(range(len(requests)))
        try:
            for index, candidates in self._machines.llm_tasks.answer(requests) if self._speller else ():
                left.remove(index)
                self._machines.progress("Correcting typos", len(requests) - len(left), len(requests))
                yield index, candidates
        except DragomanError as error:
            self._give_up(str(error))
        yield from ((index, []) for index in sorted(left))

    def _give_up(self, why: str) -> None:
        self._machines.notify(f"Typos in the source are not corrected. {why}")
        self.close()
        self._speller = None


def _in_place_of(typo: Word, plain: str, reply: str) -> Iterator[str]:
    """The reply's words, and pairs of words, where it differs from the text at the typo."""
    for start, end, first, last in differences(plain, reply):
        if start < typo.end and typo.start < end:
            words = [word.text for word in find_words(reply) if word.start < last and first < word.end]
            yield from (*words, *map(" ".join, pairwise(words)))
