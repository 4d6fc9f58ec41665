"""Scoring entries against a query, and keeping the best."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from dragoman.memory.entries import Context, Entry
from dragoman.memory.matches import Match, SearchedPair
from dragoman.memory.score import (
    CONTEXT_SCORE,
    DOUBTFUL_PENALTY,
    UNSUBSTITUTED_PENALTY,
    ComparableSource,
    Label,
    comparable,
    compare,
)
from dragoman.text.pseudo_letters import pseudo_word
from dragoman.text.tagged import Text

_NOT_DIGITS = re.compile(r"\D+")


class Ranking:
    """The best matches: by score; then those with the query's very words, the last changed first; then the newest."""

    def __init__(
        self, query: ComparableSource, context: Context, languages: tuple[str, str], minimum: int, limit: int
    ) -> None:
        self._query, self._context, self._languages = query, context, languages
        self._limit = limit
        self._compared: dict[Text, tuple[int, list[Label], ComparableSource]] = {}
        self._identical: list[tuple[Match, int]] = []
        self._best: dict[tuple[Text, str], tuple[tuple[int, bool, str, int], Match]] = {}
        self._floor = (minimum, False, "", 0)

    def admits(self, bound: int, entry_id: int) -> bool:
        """Tell whether an entry with other words than the query's, and at most this score, could be among the best."""
        return (bound, False, "", entry_id) > self._floor

    def add(self, entry: Entry, searched: SearchedPair) -> None:
        source, target = searched.sides(entry)
        if source.plain.strip() and not target.plain.strip():
            return  # tags alone, as where a translator moved the words into the next segment
        if (compared := self._compared.get(source)) is None:
            stored = ComparableSource(source, self._languages[0])
            compared = self._compared[source] = (*compare(self._query, stored), stored)
        words, differences, stored = compared
        identical = stored.plain == self._query.plain
        if not differences and self._query.text.tags and not target.tags:
            differences = [Label.TAGS]
        score, labels = words - len(differences), (*differences, *searched.labels)
        # A context that was recorded for the other side says nothing about this one.
        plainly_exact = score == 100 and not searched.turned and Label.VARIANT not in labels
        if plainly_exact and entry.packed_context and entry.context.fits(self._context):
            score, labels = CONTEXT_SCORE, (Label.CONTEXT, *labels)
        # 100% means identical and unpenalised, so a penalty counts from there.
        score = min(score, 100) - searched.penalty if searched.penalty else score
        if entry.is_doubtful:
            score, labels = min(score, 100) - DOUBTFUL_PENALTY, (*labels, Label.DOUBTFUL)
        if not identical and not self.admits(score, entry.id):
            return
        if pseudo_word(entry.plain_source, entry.plain_target):
            return  # an earlier release, or a file, took a trial's text for a translation
        match = Match(score, labels, self._query.text, source, target, entry, searched, self._languages)
        if identical:
            self._identical.append((match, searched.closeness))
            return
        if Label.SUBSTITUTED in labels and (left := self._values_left(match, stored)):
            match.causes = tuple(Label.VALUES if label is Label.SUBSTITUTED else label for label in labels)
            match.score -= UNSUBSTITUTED_PENALTY * left - 1
        self._keep(match, (match.score, False, "", entry.id))

    def settle_conflicts(self) -> None:
        """Mark the entries with the query's words that another translation rivals, once all of them are added."""
        standings: dict[str, tuple[int, int]] = {}
        for match, closeness in self._identical:
            wording = match.stored_target.plain.strip()
            standings[wording] = max(standings.get(wording, (match.score, closeness)), (match.score, closeness))
        leaders = sorted(standings, key=standings.__getitem__)[-2:]
        for match, closeness in self._identical:
            rivals = (standings[wording] for wording in leaders if wording != match.stored_target.plain.strip())
            if any(rival >= (match.score, closeness) for rival in rivals):
                _mark_conflict(match)
            self._keep(match, (match.score, True, match.entry.changed or match.entry.created, match.entry.id))
        self._identical = []

    def matches(self) -> list[Match]:
        self.settle_conflicts()
        return [match for _, match in sorted(self._best.values(), key=lambda kept: kept[0], reverse=True)]

    def _values_left(self, match: Match, stored: ComparableSource) -> int:
        values, digits = stored.values(), _NOT_DIGITS.sub("", match.stored_target.plain)
        # A table of converted measures has thousands of entries whose numbers are plainly not in the translation.
        if not digits.isascii() or any(not each.isdecimal() or str(int(each[-9:])) in digits for each in values):
            values = ComparableSource(match.fitted.source, self._languages[0]).values()
        return Levenshtein.distance(values, self._query.values())

    def _keep(self, match: Match, rank: tuple[int, bool, str, int]) -> None:
        # The same translation of the same source is shown once.
        pair = match.source, match.stored_target.plain
        if rank <= self._floor or (pair in self._best and rank <= self._best[pair][0]):
            return
        self._best[pair] = rank, match
        if len(self._best) > self._limit:
            del self._best[min(self._best, key=lambda kept: self._best[kept][0])]
        if len(self._best) == self._limit:
            self._floor = min(rank for rank, _ in self._best.values())


def score_against(source: Text, other: Match) -> int:
    """Return what another source's match would score for this one; 0 for the very words, which may conflict."""
    query = ComparableSource(source, other.languages[0])
    if query.plain == comparable(other.source):
        return 0
    ranking = Ranking(query, Context(), other.languages, 1, 1)
    ranking.add(other.entry, other.searched)
    return next((match.score for match in ranking.matches()), 0)


def merged(rankings: Sequence[list[Match]]) -> list[Match]:
    """Merge the matches of separate searches, whose exact matches may conflict with each other."""
    if len(rankings) == 1:
        return rankings[0]
    matches = sorted((match for ranking in rankings for match in ranking), key=lambda match: -match.score)
    exact = [
        (max(match.score, 100), match.stored_target.plain.strip())
        for match in matches
        if match.score >= 100 or match.causes == (Label.CONFLICT,)
    ]
    shown: dict[tuple[Text, str], Match] = {}
    for match in matches:
        if any(score >= match.score >= 100 and text != match.stored_target.plain.strip() for score, text in exact):
            _mark_conflict(match)
        shown.setdefault((match.source, match.stored_target.plain), match)
    return sorted(shown.values(), key=lambda match: -match.score)


def _mark_conflict(match: Match) -> None:
    match.score = min(match.score, 100) - 1
    match.causes = (*match.causes, Label.CONFLICT)
