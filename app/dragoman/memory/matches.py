"""A match, and its translation made to fit the new source."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dragoman.memory.entries import Entry, Side
from dragoman.memory.score import Difference, Label, comparable, differences, tags_correspond, variable_of
from dragoman.text.carrying_emphasis import with_added_of
from dragoman.text.emphasis import has_added, without_added
from dragoman.text.tagged import SHOWN_ADDED_TAGS, Part, Tag, Text

_LINE_BREAK = re.compile(r" ?\r?\n ?")


class SearchedPair(NamedTuple):
    """A language pair of a memory, as one search reads it."""

    pair_id: int
    memory: str
    turned: bool  # its targets are in the search's source language
    labels: tuple[Label, ...]
    penalty: int  # the memory's own, and a point each for a variant and for the reverse direction
    closeness: int  # how many of the two language tags are the search's very own

    def sides(self, entry: Entry) -> tuple[Text, Text]:
        """Return an entry's texts in the search's source and target language."""
        return (entry.target, entry.source) if self.turned else (entry.source, entry.target)

    def side(self, in_target: bool) -> Side:
        """Return which stored side is in the search's source language, or else in its target language."""
        return "target" if self.turned != in_target else "source"


class Fitted(NamedTuple):
    """A stored translation, adapted to the query."""

    target: Text
    needs_tags: bool
    reusable: bool
    source: Text  # with those of the query's values that the target has taken


@dataclass
class Match:
    score: int
    causes: tuple[Label, ...]  # of the points that were added to the word score or taken off it
    query: Text
    source: Text  # as stored, and turned round in a reverse match
    stored_target: Text
    entry: Entry
    searched: SearchedPair
    languages: tuple[str, str]  # those of the search

    @property
    def memory(self) -> str:
        return self.searched.memory

    @property
    def labels(self) -> tuple[Label, ...]:
        """What a translator should know of the match."""
        unsaid = self.fitted.source != self.source and not {Label.SUBSTITUTED, Label.VALUES} & set(self.causes)
        return (*self.causes, Label.SUBSTITUTED) if unsaid else self.causes

    @property
    def target(self) -> Text:
        """The translation, with the query's numbers, dates and placeholders, and its tags unless `needs_tags`."""
        return self.fitted.target

    @property
    def needs_tags(self) -> bool:
        """Whether the entry does not say where the query's tags go. `alignment.tags.place_tags` can place them."""
        return self.fitted.needs_tags

    @property
    def reusable(self) -> bool:
        """Whether the target is a person's translation of just this source, but for substituted values."""
        return self.fitted.reusable and not self.entry.is_doubtful

    def differences(self) -> list[Difference]:
        return differences(self.source.plain, self.query.plain)

    @cached_property
    def fitted(self) -> Fitted:
        source, target, agrees = self.source, self.stored_target, True
        wanted = comparable(self.query).split()
        if comparable(source).split() != wanted:
            # It takes 50 ms to load, and a search for exact matches never needs it.
            from dragoman.memory.substitution import substitute

            source, target, agrees = substitute(self.query, source, target, *self.languages)
        reusable = agrees and comparable(source).split() == wanted
        if target.tags and (self.query.tags or has_added(target)) and tags_correspond(self.query, source):
            target = _retagged(
                target, _counterparts(source, self.query, is_reworded=comparable(source).split() != wanted)
            )
        else:
            target = with_added_of(target, Text(target.spaced()))
        if "\n" in source.plain.strip() and "\n" not in self.query.plain:
            # The break belonged to the old layout.
            for found in reversed(list(_LINE_BREAK.finditer(target.plain))):
                target = target.replaced(*found.span(), " ")
        if _edges(source.plain) != _edges(self.query.plain):
            target = _with_edges(target, *_edges(self.query.plain))
        return Fitted(target, bool(self.query.tags and not without_added(target).tags), reusable, source)


def _counterparts(source: Text, query: Text, *, is_reworded: bool) -> dict[str, Tag]:
    """Map each stored tag to the query's in the same place. In a reworded sentence, variables may have moved."""
    found = dict(zip(map(str, source.tags), query.tags, strict=True))
    old, new = (sorted(filter(variable_of, text.tags), key=variable_of) for text in (source, query))
    if is_reworded and list(map(variable_of, old)) == list(map(variable_of, new)):
        found |= zip(map(str, old), new, strict=True)
    return found


def _retagged(target: Text, counterparts: dict[str, Tag]) -> Text:
    """Give the target the query's tags, and drop those that only the stored target has."""
    counterparts = SHOWN_ADDED_TAGS | counterparts
    strays = tuple(tag for tag in target.tags if str(tag) not in counterparts)
    parts: list[Part] = []
    for part in target.parts():
        if isinstance(part, str) or part not in strays:
            parts.append(part if isinstance(part, str) else counterparts[str(part)])
        elif Text(target.plain, (part,)).spaced() != target.plain:
            parts.append(" ")
    return Text.of(parts)


def _edges(plain: str) -> tuple[str, str]:
    return plain[: len(plain) - len(plain.lstrip())], plain[len(plain.rstrip()) :]


def _with_edges(text: Text, leading: str, trailing: str) -> Text:
    text = text.replaced(len(text.plain.rstrip()), len(text.plain), trailing)
    return text.replaced(0, len(_edges(text.plain)[0]), leading)
