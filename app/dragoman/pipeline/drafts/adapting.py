"""Drafts that follow a fuzzy match: show it to the model, then keep its wording wherever that still holds."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from dragoman.pipeline.drafts import merging
from dragoman.pipeline.drafts.attempts import Attempt, Translator, WordAligner
from dragoman.pipeline.drafts.comparing import priming_failed
from dragoman.pipeline.rounds import Work, together
from dragoman.pipeline.sentences.pieces import MAX_WORDS, pieces_of
from dragoman.quality.findings import Finding, Severity
from dragoman.text.words import find_words
from dragoman_engines.contract import Ability, SentencePair
from dragoman_messages.message import Message

# Shares of words in common with the match.
_WORTH_SHOWING = 0.3
_WORTH_REPAIRING = 0.5
_UNMET = Finding.of(Message("match.unmet"), Severity.WARNING)


class MatchAdapter:
    """Drafts one segment after its matches. Through English, `translator` only checks, and `plain_draft` translates."""

    def __init__(
        self,
        translator: Translator,
        plain: str,
        matches: Sequence[SentencePair],
        plain_draft: Callable[[str], Work[Attempt]],
        align: WordAligner,
    ) -> None:
        self._translator, self._plain_draft, self._align = translator, plain_draft, align
        by_sentence = [sentence_pairs(match, *translator.languages) for match in matches]
        # Where the translator joined or split the best match's sentences, it can only be followed whole.
        self.takes_whole = (
            not by_sentence[0]
            and len(find_words(plain)) <= MAX_WORDS
            and _likeness(plain, matches[0].source) >= _WORTH_REPAIRING
        )
        self._examples = matches if self.takes_whole else [example for pairs in by_sentence for example in pairs]

    def sentence(self, source: str) -> Work[Attempt]:
        """Draft a sentence after the most similar example, or plainly if there is none."""
        translator = self._translator
        if not (examples := worth_showing(source, self._examples)):
            return (yield from self._plain_draft(source))
        match, likeness = examples[0], _likeness(source, examples[0].source)
        if match.source.split() == source.split():
            return replace(translator.judged(source, match.target), adapted=True)
        tries: list[Attempt] = []
        primed = (yield from translator.primed(source, examples)) if self._may_show(source) else None
        if primed and not (yield from priming_failed(translator, source, primed, match)):
            tries += yield from self._repaired(source, match, replace(primed, adapted=True), likeness)
            if any(primed.text == other.target != match.target for other in examples):
                tries = [one.with_notes(_UNMET) for one in tries]
        if not tries or (translator.is_reliable_unprimed and (tries[0].faults or tries[0].notes)):
            # A model that has seen the match may copy it and miss the change. One that has not cannot.
            tries += yield from self._repaired(source, match, (yield from self._plain_draft(source)), likeness)
        elif tries[0].is_useless and likeness >= _WORTH_REPAIRING:
            tries.append(replace(translator.judged(source, match.target), notes=(_UNMET,), adapted=True))
        elif tries[0].is_useless:
            tries.append((yield from self._plain_draft(source)))
        return min(tries, key=lambda attempt: (*attempt.badness, len(attempt.notes)))

    def _may_show(self, source: str) -> bool:
        """Tell whether the model can be shown a match before this text."""
        translator = self._translator
        is_several = self.takes_whole and len(pieces_of(source, translator.source_language)) > 1
        return Ability.EXAMPLES in translator.abilities and (
            Ability.SENTENCES in translator.abilities or not is_several
        )

    def _repaired(self, source: str, match: SentencePair, draft: Attempt, likeness: float) -> Work[list[Attempt]]:
        """Return the match as repaired with the draft, and the draft itself."""
        if likeness < _WORTH_REPAIRING or not draft.text:
            return [draft.with_notes(_UNMET) if draft.text == match.target else draft]
        text = merging.with_names_exchanged(match, source, draft.text)
        complete = True
        if text is None:
            alignments = yield from together(map(self._align.ask, [match, (source, draft.text)]))
            text, complete = merging.merged(*alignments)
        unrepaired = text == match.target and (
            likeness < 1 or merging.signs_of(source) != merging.signs_of(match.source)
        )
        notes = (_UNMET,) if unrepaired or not complete else ()
        judged = self._translator.judged(source, text)
        # A draft's faults of length and placeholders are mostly left behind with the words that are not taken.
        kept = [note for note in draft.notes if text == draft.text or note.check not in ("length", "placeholders")]
        repair = replace(draft, text=judged.text, findings=judged.findings, notes=(*kept, *notes), adapted=True)
        return [repair, draft.with_notes(*notes)]


def sentence_pairs(match: SentencePair, source_language: str, target_language: str) -> list[SentencePair]:
    """Cut a match into its pairs of sentences. There are none where the translator joined or split them."""
    sources, targets = pieces_of(match.source, source_language), pieces_of(match.target, target_language)
    if len(sources) != len(targets):
        return [match] if len(sources) == 1 else []
    pairs = (SentencePair(source.text, target.text) for source, target in zip(sources, targets, strict=True))
    return [pair for pair in pairs if all(pair)]


def worth_showing(source: str, examples: Sequence[SentencePair]) -> list[SentencePair]:
    """Return the examples with the most similar first, or none if even that one is too unlike the source."""
    ranked = sorted(examples, key=lambda example: -_likeness(source, example.source))
    return ranked if ranked and _likeness(source, ranked[0].source) >= _WORTH_SHOWING else []


def _likeness(one: str, other: str) -> float:
    words, others = ([word.text for word in find_words(text.lower())] for text in (one, other))
    return Levenshtein.normalized_similarity(words, others)
