"""Correcting a source's typos for the models' sake. The stored source stays as it is.

An LLM that is left to write the sentence again also changes its meaning. So all that it may do is to choose a known
word, a slip or two away from one that the dictionary lacks.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import regex
from rapidfuzz.distance import OSA

from dragoman.memory.score import differences
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman.pipeline.rounds import Service, Work, despite_failure, together
from dragoman.quality.dictionary_downloads import download_for
from dragoman.quality.spelling import open_speller
from dragoman.text.number_words import find_number_words
from dragoman.text.placeholders import find_codes
from dragoman.text.stretches import overlaps, spliced
from dragoman.text.words import Word, find_words
from dragoman_engines.contract import Candidate, Request, SentencePair, Task, as_task
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.languages import language_name

Item = TypeVar("Item")

_BEFORE = 200  # characters
_AFTER = regex.compile(r"\S{0,30}(?: \S{1,30}){0,3}")
# In log-probability: how unlikely a slip of the keys is, and by how much a word must lead the next best.
_SLIP = 4.0
_CLEARLY = 1.5
_SHORTEST = 3
_SUGGESTIONS = 8
_LONG = 8  # letters, from which a word may have two slips
_HABITUAL = 3  # a word that so many segments share is the trade's or the author's
_COST = 5  # between NMT and the LLM's drafts


class TypoCorrector:
    """Corrects typos. What keeps it from working is told once, and the source is then translated as it stands."""

    def __init__(self, models: LoadedModels) -> None:
        self._models, self._language = models, models.job.source_language
        self._speller = open_speller(self._language)
        self._segments_with: Counter[str] = Counter()
        self._seen: set[str] = set()
        self._dictionary, self._llm = Service(self._suggestions, _COST), Service(self._answers, _COST + 1)
        if not self._speller:
            code = "pipeline.typos-need-download" if download_for(self._language) else "pipeline.typos-need-file"
            self._give_up(Message(code, language=language_name(self._language), tag=self._language))

    def prepare(self, sources: Iterable[str]) -> None:
        """Look up the words of these sources in one go, and count how many of them have each."""
        new = set(sources) - self._seen
        self._seen |= new
        self._segments_with.update(text for source in new for text in {word.text for word in find_words(source)})
        try:
            if self._speller:
                self._speller.prepare(new)
        except DragomanError as error:
            self._failed(error)

    def corrected(self, plain: str, approved: str) -> Work[tuple[str, tuple[SentencePair, ...]]]:
        """Return the corrected text, and each typo with its correction. The words of `approved` are no typos."""
        typos = list(self._typos(plain, approved))
        if not typos or not self._tasks:
            return plain, ()
        if Task.READ in self._tasks:
            rights = yield from together(self._likeliest(plain, typo) for typo in typos)
        else:
            rights = yield from self._as_written_again(plain, typos)
        found = [(typo, right) for typo, right in zip(typos, rights, strict=True) if right]
        corrected = spliced(plain, ((typo.start, typo.end, right) for typo, right in found))
        return corrected, tuple(SentencePair(typo.text, right) for typo, right in found)

    def close(self) -> None:
        if self._speller:
            self._speller.close()

    @cached_property
    def _tasks(self) -> frozenset[Task]:
        """The LLM's tasks that are of use here."""
        try:
            if tasks := self._models.llm_engine.tasks() & {Task.READ, Task.SPELL}:
                return tasks
            self._give_up(Message("pipeline.typos-need-instructions", llm=self._models.llm_name))
        except DragomanError as error:
            self._failed(error)
        return frozenset()

    def _likeliest(self, plain: str, typo: Word) -> Work[str]:
        """Return the dictionary's suggestion that reads clearly best in its place. Even a tiny model can tell."""
        suggested = yield from self._dictionary.ask(typo.text)
        if not (words := [word for word in suggested if self._may_correct(typo.text, word)]):
            return ""
        before = plain[max(typo.start - _BEFORE, 0) : typo.start]
        gap, after = " " if before.endswith(" ") else "", _AFTER.match(plain, typo.end)
        assert after
        request = Request(before.rstrip(), self._language, self._language)
        readings = (
            as_task(replace(request, expected=gap + word + after[0]), Task.READ) for word in (typo.text, *words)
        )
        answers = yield from together(map(self._llm.ask, readings))
        if not all(answers):
            return ""
        as_typed, *scores = (answer[0].log_probability or 0 for answer in answers)
        slips = (OSA.distance(typo.text, word) for word in words)
        scores = [score - _SLIP * count for score, count in zip(scores, slips, strict=True)]
        best, second = sorted([as_typed, *scores], reverse=True)[:2]
        return words[scores.index(best)] if best > as_typed and best - second >= _CLEARLY else ""

    def _as_written_again(self, plain: str, typos: Sequence[Word]) -> Work[list[str]]:
        """Take the corrections from the text as the LLM writes it again. A server gives no probabilities."""
        request = as_task(Request(plain, self._language, self._language), Task.SPELL)
        reply = "".join(candidate.text for candidate in (yield from self._llm.ask(request)))
        return [
            next((text for text in _in_place_of(typo, plain, reply) if self._may_correct(typo.text, text)), "")
            for typo in typos
        ]

    def _typos(self, plain: str, approved: str) -> Iterator[Word]:
        """Yield the words that may be corrected. One with a capital may be a name, and is left alone."""
        if not self._speller or not (unknown := self._speller.misspelt(plain, approved)):
            return
        terminology = self._models.checker.terminology
        kept = [code[:2] for code in find_codes(plain)]
        kept += [hit.span for hit in (terminology.find(plain) if terminology else ())]
        for word in unknown:
            is_kept = any(overlaps(stretch, word) for stretch in kept)
            is_plain = word.text.isalpha() and word.text.islower() and len(word.text) >= _SHORTEST
            if is_plain and not is_kept and self._segments_with[word.text] < _HABITUAL:
                yield word

    def _may_correct(self, typo: str, right: str) -> bool:
        # The first letters carry much of the meaning, as in async and sync, and are seldom mistyped.
        begins_alike = typo[0] == right[0] or typo[:2] == right[1::-1]
        is_split = right.replace(" ", "") == typo and min(map(len, right.split())) > 1
        is_slip = " " not in right and OSA.distance(typo, right) <= (2 if len(typo) >= _LONG else 1)
        return (
            right != typo
            and right.islower()
            and begins_alike
            and (is_split or is_slip)
            and not find_number_words(right, self._language)
            and bool(self._speller and not self._speller.misspelt(right))
            and all(character.isalpha() or character in " '’" for character in right)
        )

    def _suggestions(self, words: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        speller = self._speller
        found = enumerate(speller.suggestions(word, _SUGGESTIONS) for word in words) if speller else ()
        return self._reported(Message("pipeline.looking-up-words"), found, len(words))

    def _answers(self, requests: Sequence[Request]) -> Iterator[tuple[int, list[Candidate]]]:
        answers = self._models.llm_tasks.answer(requests) if self._speller else ()
        return self._reported(Message("pipeline.correcting-typos"), answers, len(requests))

    def _reported(
        self, task: Message, answers: Iterable[tuple[int, list[Item]]], count: int
    ) -> Iterator[tuple[int, list[Item]]]:
        for done, answer in enumerate(despite_failure(answers, count, [], self._failed), 1):
            self._models.progress(task, done, count)
            yield answer

    def _failed(self, error: DragomanError) -> None:
        self._give_up(Message("pipeline.typos-failed", cause=error))

    def _give_up(self, notice: Message) -> None:
        self._models.notify(notice)
        self.close()
        self._speller = None


def _in_place_of(typo: Word, plain: str, reply: str) -> Iterator[str]:
    """Yield the reply's words, and pairs of words, where it differs from the text at the typo."""
    for start, end, first, last in differences(plain, reply):
        if overlaps((start, end), typo):
            words = [word.text for word in find_words(reply) if overlaps(word, (first, last))]
            yield from (*words, *map(" ".join, pairwise(words)))
