"""A label of a word or two, translated as an item in a list of its neighbours.

Alone, "Power" may be anything. In "Flow rate, pressure, power: 5.5 kW, weight" an NMT model finds its sense.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from dragoman.pipeline.context.surroundings import LABEL
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.job import Neighbour, Segment
from dragoman.pipeline.rounds import Work, together
from dragoman.pipeline.sentences import capitals
from dragoman.pipeline.sentences.pieces import needs_translating
from dragoman.text.words import find_words, has_letters
from dragoman_engines.contract import Ability, Request, SentencePair

_SHOWN = 4
# Both are in log-probability. Among its neighbours the new wording must beat the old by the first. Alone it may lose
# by the second; what loses by more is a neighbour's wording, and no translation of the label.
_LEAST_GAIN, _MOST_LOSS = 1.0, 10.0
_ITEM = regex.compile(r"(?=.*\p{L}{3})(?:[\p{L}\p{M}\d'’&/-]+ ?){1,6}")
_ASIDE = regex.compile(r"\s?[(\[][^()\[\]]*[)\]]|[\s:.：。]+$")
_SEPARATOR = regex.compile(r"\s?[,:，、：،]")
_CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}+\b")
_LONGEST_SENTENCE = 300


class LabelContext(NamedTuple):
    """The neighbours that a label is shown with: some short ones, or else one sentence."""

    items: tuple[Neighbour, ...]
    sentence: Neighbour | None
    measure: str  # such as 5.5 kW, if that is what follows

    @property
    def neighbours(self) -> tuple[Neighbour, ...]:
        return (self.sentence,) if self.sentence else self.items


def context_of(segment: Segment) -> LabelContext:
    """Choose among a label's neighbours. A heading goes by the sentence under it if that has its words."""
    own = _stems(_bare(segment.source.plain))
    placed = [*enumerate(segment.preceding, -len(segment.preceding)), *enumerate(segment.following, 1)]
    nearest = sorted(placed, key=lambda each: abs(each[0]))
    # A model blends two items that have a word in common.
    short = {
        text: (at, neighbour)
        for at, neighbour in reversed(nearest)
        if _ITEM.fullmatch(text := _bare(neighbour.source.plain)) and not _stems(text) & own
        if not neighbour.source.plain.rstrip().endswith((".", "。"))
    }
    items = tuple(each for _, each in sorted(sorted(short.values(), key=lambda each: abs(each[0]))[:_SHOWN]))
    below = segment.following[0].source.plain.strip() if segment.following else ""
    is_heading = own <= _stems(below) or (len(own) == 1 and len(items) < 2)
    if is_heading and len(below.split()) > 4 and len(below) <= _LONGEST_SENTENCE:
        return LabelContext((), segment.following[0], "")
    is_measure = len(below) < 20 and has_letters(below) and not needs_translating(below) and ", " not in below
    return LabelContext(items, None, below if is_measure else "")


def redrafted(
    translator: Translator, source: str, draft: Attempt, context: LabelContext, shown: Sequence[SentencePair]
) -> Work[Attempt]:
    """Return an NMT model's draft among these neighbours if that is better than the one that it made alone."""
    label, language = LABEL.fullmatch(source), translator.target_language
    shown = [pair for pair in shown if not translator.lacking(pair.source)]
    if not label or not shown or translator.lacking(source) or not draft.text.startswith(_bare(draft.text)):
        return draft
    words, old = _without_all_caps(SentencePair(label["words"], _bare(draft.text)))
    if not context.sentence:
        measure = context.measure or label["rest"].strip(" :()[]")
        request = _listing(translator, SentencePair(words, old), "" if translator.lacking(measure) else measure, shown)
    elif Ability.EXAMPLES in translator.abilities:
        request = replace(translator.template, source=words, examples=tuple(shown), beam=2)
    else:
        return draft
    candidate = (yield from translator.service.ask(request))[0]
    written = _SEPARATOR.split(candidate.text.removeprefix(request.prefix))[0].strip(" .。")
    new = written[:1].upper() + written[1:] if words[:1].isupper() or old[:1].isupper() else written
    cased = new if words == label["words"] else capitals.uppercased(new, language)
    rest = draft.text.removeprefix(_bare(draft.text)) if label["rest"] else ""
    attempt = translator.judged(source, cased + rest, candidate.log_probability)
    if not is_sound(source, draft, attempt, shown):
        return draft
    as_listed = old[:1].lower() + old[1:] if written[:1].islower() else old
    alone = replace(translator.template, source=words)
    questions = [replace(request, prefix=f"{request.prefix} {text}".strip()) for text in (written, as_listed)]
    questions += [replace(alone, prefix=text) for text in (new, old)]
    assert translator.score
    new_here, old_here, new_alone, old_alone = yield from together(map(translator.score.ask, questions))
    is_better = new_here - old_here >= _LEAST_GAIN and old_alone - new_alone <= _MOST_LOSS
    return attempt if is_better or draft.badness > attempt.badness else draft


def is_sound(source: str, draft: Attempt, rival: Attempt, shown: Sequence[SentencePair]) -> bool:
    """Tell whether a label's draft in context is another wording, with nothing lost and nothing of its neighbours'."""
    label, old, new = (_bare(text).casefold() for text in (source, draft.text, rival.text))
    if new == old or not has_letters(new) or rival.badness > draft.badness:
        return False
    if len(find_words(new)) > max(len(find_words(old)), 2 * len(find_words(label)) + 1):
        return False
    if " " in label and (new == label or _stems(new) < _stems(old)):
        return False
    # A neighbour that has the label's words rightly has their translation too.
    others = (pair for pair in shown if not _stems(label) <= _stems(pair.source))
    return not any((_stems(new) - _stems(old)) & _stems(" ".join(pair)) for pair in others)


def _listing(translator: Translator, label: SentencePair, measure: str, shown: Sequence[SentencePair]) -> Request:
    """Ask for a list whose first items are given. One more follows the label, so that a comma marks its end."""
    items = [_without_all_caps(SentencePair(_bare(one), _SEPARATOR.sub("", _bare(other)))) for one, other in shown]
    given, last = (items[:-1], items[-1:]) if len(items) > 1 else (items, [])
    own = f"{_lowered(label)}: {measure}" if measure else _lowered(label)
    source = ", ".join([given[0].source, *map(_lowered, given[1:]), own, *map(_lowered, last)])
    return replace(translator.template, source=source, prefix=", ".join(pair.target for pair in given) + ",", beam=1)


def _lowered(item: SentencePair) -> str:
    """Return a source in small letters, as a model copies capitalised items. What it copied anyway may be a name."""
    return _CAPITALISED.sub(lambda word: word[0] if word[0] in item.target.split() else word[0].lower(), item.source)


def _without_all_caps(item: SentencePair) -> SentencePair:
    return SentencePair(*map(str.capitalize, item)) if capitals.is_all_caps(item.source) else item


def _bare(plain: str) -> str:
    """Return a label without its brackets and its closing punctuation."""
    return _ASIDE.sub("", plain.strip())


def _stems(plain: str) -> set[str]:
    return {word.text[:5] for word in find_words(plain.casefold()) if len(word.text) > 2 or word.text > "\u0e00"}
