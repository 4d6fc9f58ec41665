"""Right translations, and copies of them with an error of a known kind at a known place.

Either side may be spoilt. A word taken from the source is an addition in a target that still reads well, so the model
has to compare the two, and cannot go by fluency.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from training.corpus import Example, Side

_NEGATIONS = {"en": "not", "de": "nicht", "ro": "nu", "ru": "не", "et": "ei", "zh": "不"}
_AUXILIARIES = re.compile(r"is|are|was|were|has|have|had|can|could|will|would|should|must|ist|sind|war|wurde|hat|kann")
_GENDERS = "he/she his/her him/her himself/herself"
_OPPOSITES = """
    above/below accept/reject accepted/rejected add/remove after/before against/for agreed/refused all/some
    allowed/banned always/never ancient/modern arrived/left attack/defence began/ended beginning/end best/worst
    better/worse big/small black/white born/died bought/sold brother/sister built/destroyed cheap/expensive
    closed/opened cold/hot common/rare dangerous/safe day/night dead/alive decrease/increase decreased/increased
    different/same difficult/easy down/up earlier/later early/late east/west eastern/western empty/full enemy/friend
    entered/left failed/succeeded failure/success false/true far/near fast/slow father/mother fell/rose female/male
    few/many first/last found/lost from/to gave/took good/bad great/little hate/love heavy/light high/low higher/lower
    highest/lowest husband/wife illegal/legal impossible/possible inside/outside king/queen large/small
    largest/smallest least/most left/right less/more long/short lose/win lost/won man/woman maximum/minimum men/women
    narrow/wide negative/positive new/old next/previous north/south northern/southern often/rarely old/young
    opposed/supported over/under peace/war poor/rich private/public received/sent son/daughter start/stop
    started/stopped strong/weak victory/defeat with/without wrong/right
"""
# These mark no gender in their pronouns, or often drop them, so either English form may be right.
_UNGENDERED = {"et", "ro", "ne", "si"}
_COMMON_WORDS = 60


class Edit(NamedTuple):
    start: int
    end: int
    words: list[str]


def _swaps(listed: str) -> dict[str, str]:
    pairs = [pair.split("/") for pair in listed.split()]
    return {one: other for pair in pairs for one, other in (pair, pair[::-1])}


class Injector:
    def __init__(self, right: Sequence[Example], random: Random) -> None:
        self._random = random
        self._right = right
        self._opposites, self._genders = _swaps(_OPPOSITES), _swaps(_GENDERS)
        self._sentences: dict[str, list[list[str]]] = defaultdict(list)
        counts: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for side in (side for example in right for side in (example.source, example.target)):
            self._sentences[side.language].append(side.words)
            for word in side.words:
                counts[side.language][word.strip().lower()] += 1
        self._common = {
            language: set(sorted(seen, key=seen.get, reverse=True)[:_COMMON_WORDS]) for language, seen in counts.items()
        }
        # The words seen in each context, from which replacements that read well are drawn.
        self._seen: dict[tuple, list[str]] = defaultdict(list)
        for language, sentences in self._sentences.items():
            for words in sentences:
                for at in self._content(Side(language, words)):
                    for context in _contexts(language, words, at):
                        self._seen[context].append(words[at])

    def family(self, size: int) -> list[Example]:
        """A right translation, followed by so many spoilt copies of it."""
        index, chance = self._random.randrange(len(self._right)), self._random.random()
        right = self._right[index]
        if chance < 0.15:
            right = self._phrase(right)
        elif chance < 0.25:
            right = _joined(right, self._right[index - 1])
        if self._random.random() < 0.45 and right.source.language not in ("ne", "si"):
            right = right.reversed()
        family = [right]
        while len(family) <= size:
            family += filter(None, [self._spoilt(right)])
        return family

    def _phrase(self, right: Example) -> Example:
        """A few words and their translation, like a heading or a label, if the links single some out."""
        for _ in range(20):
            start = self._random.randrange(len(right.source.words))
            end = start + self._random.randint(1, 5)
            inside = [(one, other) for one, other in right.links if start <= one < end]
            if not {start, end - 1} <= {one for one, _ in inside} & set(self._content(right.source)):
                continue
            first, last = min(other for _, other in inside), max(other for _, other in inside) + 1
            is_closed = all(start <= one < end for one, other in right.links if first <= other < last)
            if is_closed and last - first <= end - start + 2:
                sides = (right.source, start, end), (right.target, first, last)
                source, target = (Side(side.language, _capitalised(side.words[a:b])) for side, a, b in sides)
                return Example(source, target, severity=0, links=[(one - start, two - first) for one, two in inside])
        return right

    def _spoilt(self, right: Example) -> Example | None:
        in_target = self._random.random() < 0.7
        side, other = (right.target, right.source) if in_target else (right.source, right.target)
        kinds = {
            self._word_dropped: 16, self._stretch_dropped: 8, self._word_added: 10, self._stretch_added: 4,
            self._word_replaced: 18, self._opposite: 14, self._negation: 8, self._number: 8, self._gender: 8,
            self._detached: 5, self._untranslated: 4 * in_target, self._repeated: 3 * in_target,
            self._shuffled: 2 * in_target,
        }  # fmt: skip
        [kind] = self._random.choices(list(kinds), list(kinds.values()))
        edit = kind(side, other)
        words = edit and [*side.words[: edit.start], *edit.words, *side.words[edit.end :]]
        if not words or words == side.words:
            return None
        spoilt = Side(side.language, words if edit.start else _capitalised(words))
        links = right.links if in_target else [link[::-1] for link in right.links]
        kept = Side(other.language, other.words, {one for one, own in links if edit.start <= own < edit.end})
        spoilt.wrong = set(range(edit.start, edit.start + len(edit.words)))
        share = max(edit.end - edit.start, len(edit.words)) / max(len(words), len(side.words))
        if kind == self._detached:
            fault = "detached"
        elif kind == self._repeated:
            fault = "addition"
        elif (edit.words and edit.start < edit.end) or kind == self._negation:
            fault = "mistranslation"
        else:
            fault = "addition" if bool(edit.words) == in_target else "omission"
        source, target = (kept, spoilt) if in_target else (spoilt, kept)
        source.omitted = source.wrong if fault == "omission" else set()
        least = {"detached": 0.55, "mistranslation": 0.35}.get(fault, 0.25) + 0.4 * (kind == self._repeated)
        return Example(source, target, severity=min(least + 0.6 * share, 0.95), fault=fault)

    def _content(self, side: Side) -> list[int]:
        common = self._common[side.language]
        return [at for at, word in enumerate(side.words) if word[-1:].isalnum() and word.strip().lower() not in common]

    def _any(self, choices: Sequence[int]) -> int | None:
        return self._random.choice(choices) if choices else None

    def _stretch(self, words: Sequence[str], least: int) -> tuple[int, int]:
        size = min(self._random.randint(least, max(least, len(words) * 2 // 3)), len(words))
        start = self._random.choice([self._random.randint(0, len(words) - size), max(len(words) - size - 1, 0)])
        return start, start + size

    def _fitting(self, side: Side, at: int) -> str:
        for context in _contexts(side.language, side.words, at):
            if len(seen := self._seen.get(context, ())) > 3 and self._random.random() < 0.8:
                return self._random.choice(seen)
        return self._random.choice(self._random.choice(self._sentences[side.language]))

    def _word_dropped(self, side: Side, other: Side) -> Edit | None:
        at = self._any(content := self._content(side))
        return None if at is None else Edit(at, at + 1 + (at + 1 in content and self._random.random() < 0.3), [])

    def _stretch_dropped(self, side: Side, other: Side) -> Edit:
        return Edit(*self._stretch(side.words, 3), [])

    def _word_added(self, side: Side, other: Side) -> Edit | None:
        at = self._any(self._content(side))
        return None if at is None else Edit(at, at, [self._fitting(side, at)])

    def _stretch_added(self, side: Side, other: Side) -> Edit:
        words = self._random.choice(self._sentences[side.language])
        at = self._random.choice([len(side.words) - 1, self._random.randrange(len(side.words))])
        return Edit(at, at, words[slice(*self._stretch(words, 3))])

    def _word_replaced(self, side: Side, other: Side) -> Edit | None:
        at = self._any(self._content(side))
        return None if at is None else Edit(at, at + 1, [self._fitting(side, at)])

    def _swapped(self, side: Side, swaps: dict[str, str]) -> Edit | None:
        at = self._any([at for at, word in enumerate(side.words) if word.strip().lower() in swaps])
        if at is None or side.language != "en":
            return None
        word = side.words[at].strip()
        new = swaps[word.lower()]
        return Edit(at, at + 1, [f" {new.title() if word.istitle() else new}"])

    def _opposite(self, side: Side, other: Side) -> Edit | None:
        return self._swapped(side, self._opposites)

    def _gender(self, side: Side, other: Side) -> Edit | None:
        return None if other.language in _UNGENDERED else self._swapped(side, self._genders)

    def _negation(self, side: Side, other: Side) -> Edit | None:
        negation, words = _NEGATIONS.get(side.language), [word.strip() for word in side.words]
        if negation in words:
            return Edit(words.index(negation), words.index(negation) + 1, [])
        if side.language in ("en", "de"):
            at = self._any([at + 1 for at, word in enumerate(words) if _AUXILIARIES.fullmatch(word)])
        else:
            at = self._any(self._content(side))
        if at is None or not negation:
            return None
        forms = {"en": [" not", " not", "n't", " never"], "zh": ["不", "没有"]}.get(side.language, [f" {negation}"])
        return Edit(at, at, [self._random.choice(forms)])

    def _number(self, side: Side, other: Side) -> Edit | None:
        at = self._any([at for at, word in enumerate(side.words) if re.search(r"\d", word)])
        if at is None:
            return None
        word = side.words[at]
        digit = self._random.choice([found.start() for found in re.finditer(r"\d", word)])
        return Edit(at, at + 1, [f"{word[:digit]}{self._random.randrange(10)}{word[digit + 1 :]}"])

    def _untranslated(self, side: Side, other: Side) -> Edit | None:
        at, theirs = self._any(self._content(side)), self._any(self._content(other))
        if at is None or theirs is None or other.words[theirs].strip() in "".join(side.words):
            return None
        return Edit(at, at + 1, [f" {other.words[theirs].strip()}"])

    def _detached(self, side: Side, other: Side) -> Edit:
        """Another sentence, or one that starts well and drifts off."""
        words = self._random.choice(self._sentences[side.language])
        start = self._random.choice([0, self._random.randint(0, len(side.words) // 2)])
        return Edit(start, len(side.words), words[min(start, len(words) // 2) :][: len(side.words) + 3])

    def _repeated(self, side: Side, other: Side) -> Edit:
        end = self._random.randint(1, len(side.words))
        loop = side.words[max(end - self._random.randint(1, 4), 0) : end] * self._random.randint(2, 5)
        return Edit(end, self._random.choice([end, max(end, len(side.words) - 1)]), loop)

    def _shuffled(self, side: Side, other: Side) -> Edit | None:
        start, end = self._stretch(side.words, 6)
        return Edit(start, end, self._random.sample(side.words[start:end], end - start)) if end - start > 4 else None


def _contexts(language: str, words: Sequence[str], at: int) -> list[tuple]:
    """From the narrowest to the widest. A word's shape and ending hint at its part of speech."""
    word, before, after = words[at].strip(), "".join(words[at - 1 : at]), "".join(words[at + 1 : at + 2])
    shape = language, word.istitle(), word.isdigit()
    return [(*shape, before, after), (*shape, before, word[-1:], ""), (*shape, word[-2:])]


def _capitalised(words: list[str]) -> list[str]:
    first = words[0].lstrip()
    return [f" {first[:1].upper()}{first[1:]}", *words[1:]]


def _joined(one: Example, other: Example) -> Example:
    """Two sentences as one segment."""
    if (one.source.language, one.target.language) != (other.source.language, other.target.language):
        return one
    sides = (one.source, other.source), (one.target, other.target)
    source, target = (Side(first.language, first.words + _capitalised(second.words)) for first, second in sides)
    later = [(left + len(one.source.words), right + len(one.target.words)) for left, right in other.links]
    return Example(source, target, severity=0, links=one.links + later)
