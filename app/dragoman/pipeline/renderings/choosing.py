"""Which words of a draft are to give way to a rendering of the translator's, the memory's or the other drafts'."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.glossary.extraction.vocabulary import WordKind
from dragoman.glossary.extraction.words import TaggedWord
from dragoman.pipeline.drafts.attempts import WordAligner
from dragoman.pipeline.renderings.linked_pair import LinkedPair
from dragoman.pipeline.renderings.phrases import PhraseReader, WordRun, is_full, is_respelt
from dragoman.pipeline.renderings.translations import PastTranslation
from dragoman.pipeline.renderings.uses import FindUses, PastUse
from dragoman.pipeline.rounds import Work, together
from dragoman.quality.usage.precedents import Witness
from dragoman.text.stretches import Stretch, overlaps

# Gives the log-probability that the translation of a source begins with some words.
ScoreOpening = Callable[[str, str], Work[float]]
_Weights = Mapping[PastTranslation, float]

_PAIRS_KEPT = 1 << 12
_LONGEST_TERM = 3  # words
_COMMONEST_TERM = 3.5e-4  # as a share of general text; "time" and "number" are no terms
_MOST_EXAMPLES = 6
_COMPARED_FOR_SENSE = 2  # of those
# Differences of log-odds.
_ANOTHER_SENSE, _PERHAPS_ANOTHER_SENSE = 3.0, 1.0
_SURELY_UNMIXED = 6.0


class _Rule(NamedTuple):
    """What it takes for a witness's rendering to count."""

    least_uses: int
    aligned: int  # how many uses are searched for renderings
    fading: float  # the weight of each use, as a share of the one before
    least_share: float  # of the weight of all uses
    tried: int  # how many of the commonest renderings may count, each for a sense of its own


_RULES = {
    Witness.PEOPLE: _Rule(1, 6, 0.6, 0.4, 3),
    Witness.MEMORY: _Rule(3, 3, 1, 0.7, 1),
    Witness.DRAFTS: _Rule(3, 12, 1, 0, 1),
}


class RenderedUse(NamedTuple):
    """A use of a phrase, with the words that stand for it there."""

    use: PastUse
    words: WordRun


class RenderingChange(NamedTuple):
    """Words of a draft, and the rendering that is to replace them."""

    said: WordRun
    written: WordRun
    witness: Witness
    examples: Sequence[RenderedUse]  # of the rendering, the weightiest first
    may_change_sense: bool = False


@dataclass
class RenderingChooser:
    """Chooses the changes to drafts. Without `score`, it cannot tell a word's senses apart."""

    reader: PhraseReader
    align: WordAligner
    score: ScoreOpening | None
    may_show: Callable[[PastTranslation], bool]  # false for a segment that came from a memory with a stricter policy
    aligned: dict[tuple[str, str], LinkedPair]  # the pairs read so far

    def changes(
        self, source: str, draft: str, witnesses: Mapping[Witness, FindUses], spared: Sequence[Stretch] = ()
    ) -> Work[list[RenderingChange]]:
        """Return the changes in the draft's order. The longest phrase decides, and then the weightiest witness."""
        own, settled, changes = PastTranslation(source, draft, draft), list(spared), list[RenderingChange]()
        for said in sorted(self.reader.phrases(source), key=lambda phrase: -len(phrase.words)):
            if any(overlaps(said, other) for other in settled):
                continue
            if not (change := (yield from self._decided(PastUse(own, said), witnesses))):
                continue
            settled.append(said[:2])
            if change.examples and not any(overlaps(change.written, other.written) for other in changes):
                changes.append(change)
        return sorted(changes, key=lambda change: change.written.start)

    def _decided(self, here: PastUse, witnesses: Mapping[Witness, FindUses]) -> Work[RenderingChange | None]:
        """Return the change to one phrase. It has no examples if the draft is right, and is None if nothing tells."""
        (source, draft, _), said = here
        weightier: list[PastUse] = []
        for witness, find in witnesses.items():
            if witness is not Witness.PEOPLE and not self._is_term(said, source):
                continue
            if witness is Witness.DRAFTS and said.start and said.text.istitle() and not source.istitle():
                continue  # it may be part of a name
            uses = [use for use in find(said) if _is_cased_alike(use, said, source)]
            if self._may_object(witness, uses, draft):
                if not (written := (yield from self.pair(source, draft)).rendering(said)):
                    break
                if examples := (yield from self._usual(witness, uses, RenderedUse(here, written))):
                    if self._stays(written, examples[0], weightier):
                        return RenderingChange(said, written, witness, ())
                    gap = yield from self._gap_in_sense(RenderedUse(here, written), examples)
                    return RenderingChange(said, written, witness, examples, gap > _PERHAPS_ANOTHER_SENSE)
            weightier += uses
        return None

    def _stays(self, written: WordRun, example: RenderedUse, weightier: Sequence[PastUse]) -> bool:
        """Tell whether the draft's words are the example's, or a weightier witness has them at least as often."""
        usual, past = example.words, example.use.past
        if usual.key == written.key:
            return not (is_respelt(usual.text, written.text) and written.text in past.draft != past.target)
        own, other = (sum(self.reader.has(use.past.target, it.key) for use in weightier) for it in (written, usual))
        return own >= max(other, 1)

    def pair(self, source: str, target: str) -> Work[LinkedPair]:
        if (found := self.aligned.get((source, target))) is None:
            found = LinkedPair((yield from self.align.ask((source, target))), self.reader)
            if len(self.aligned) >= _PAIRS_KEPT:
                self.aligned.clear()
            self.aligned[source, target] = found
        return found

    def _is_term(self, phrase: WordRun, source: str) -> bool:
        """Tell whether a phrase may be a noun with its attributes. Only a person's word counts for any other."""
        words, sentence = phrase.words, self.reader.source_words(source)
        if len(words) > _LONGEST_TERM or not all(map(is_full, words)):
            return False
        first, kind = sentence.index(words[0]), words[0 if self.reader.is_source_head_first else -1].entry.kind
        before, after = sentence[max(first - 1, 0) : first], sentence[first + len(words) :][:1]
        return (
            kind is not WordKind.PARTICIPLE
            and not (kind is WordKind.ADJECTIVE and any(map(is_full, after)))
            and min(word.entry.frequency for word in words) < _COMMONEST_TERM
            and not any(word.entry.kind is WordKind.BEFORE_VERB or word.text == "[" for word in before)
        )

    def _may_object(self, witness: Witness, uses: Sequence[PastUse], draft: str) -> bool:
        """Tell, by counting alone, whether the uses may differ from the draft. That spares most aligning."""
        rule, reader = _RULES[witness], self.reader
        if len(uses) < rule.least_uses:
            return False
        if witness is Witness.PEOPLE:
            return any(use.past.target != use.past.draft for use in uses)
        keys = dict.fromkeys(key for use in uses[: rule.aligned] for key in reader.target_keys(use.past.target))
        least = len(uses) * (rule.least_share or 1)
        shared = [key for key in keys if sum(reader.has(use.past.target, key) for use in uses) >= least]
        if witness is Witness.DRAFTS:
            # A word that all of them have may also stand for a neighbour that they all have.
            common = set.intersection(*(reader.full_keys(use.past.source) for use in uses))
            return sum(reader.has(draft, key) for key in shared) < len(common)
        return not all(reader.has(draft, key) for key in shared)

    def _usual(self, witness: Witness, uses: Sequence[PastUse], here: RenderedUse) -> Work[list[RenderedUse]]:
        """Return the uses of the witness's usual rendering in this source's sense, which may be the draft's own."""
        rule, written = _RULES[witness], here.words
        weights = {use.past: rule.fading**at for at, use in enumerate(uses)}
        options = yield from self._options(uses[: rule.aligned])
        ranked = sorted(options.values(), key=lambda examples: -_votes(examples, weights))
        if witness is Witness.DRAFTS:
            # One draft against another is as likely to be the wrong one.
            least = max(2, len(options.get(written.key, ())))
            ranked = [found for found in ranked if len(found) >= least and self._sets_an_example(found[0], written)]
        for every in ranked[: rule.tried]:
            usual, examples = every[0].words, every[:_MOST_EXAMPLES]
            if usual.key == written.key or not self._may_replace(witness, examples, written):
                continue
            if witness is not Witness.PEOPLE and self._share(usual, weights) <= rule.least_share:
                continue
            if not (
                examples := [each for each in examples if witness is Witness.MEMORY or self.may_show(each.use.past)]
            ):
                continue
            if witness is Witness.PEOPLE:
                mixed = yield from together(map(self._may_be_mixed_up, examples))
                examples = [each for each, is_mixed in zip(examples, mixed, strict=True) if not is_mixed]
            if not examples or (yield from self._gap_in_sense(here, examples)) > _ANOTHER_SENSE:
                continue
            if witness is not Witness.PEOPLE or (yield from self._prevails(examples, ranked, weights, written)):
                return examples
        is_kept = written.key in options and self._share(written, weights) > rule.least_share
        return options[written.key] if is_kept and (rule.tried > 1 or ranked[:1] == [options[written.key]]) else []

    def _prevails(
        self,
        examples: Sequence[RenderedUse],
        ranked: Sequence[Sequence[RenderedUse]],
        weights: _Weights,
        written: WordRun,
    ) -> Work[bool]:
        """Tell whether a person's rendering outweighs the others that they have confirmed for the same sense."""
        usual = examples[0].words
        others = [each for found in ranked for each in found if not self.reader.has(each.use.past.target, usual.key)]
        gaps = yield from together(self._gap_in_sense(each, examples) for each in others)
        aside = {each.use.past for each, gap in zip(others, gaps, strict=True) if gap > _ANOTHER_SENSE}
        weights = {past: weight for past, weight in weights.items() if past not in aside}
        if examples[0].use.past == next(iter(weights)) and self._took_place_of(examples[0], written):
            return True  # the latest word on the matter, and a plain one
        leads = all(_votes(found, weights) <= _votes(examples, weights) for found in ranked)
        return leads and self._share(usual, weights) > _RULES[Witness.PEOPLE].least_share

    def _share(self, rendering: WordRun, weights: _Weights) -> float:
        having = sum(weight for past, weight in weights.items() if self.reader.has(past.target, rendering.key))
        return having / sum(weights.values())

    def _options(self, uses: Sequence[PastUse]) -> Work[dict[str, list[RenderedUse]]]:
        """Return the uses by their renderings, in order of first use."""
        options: dict[str, list[RenderedUse]] = defaultdict(list)
        aligned = yield from together(self.pair(*use.past[:2]) for use in uses)
        for use, pair in zip(uses, aligned, strict=True):
            if words := pair.rendering(use.said):
                options[words.key].append(RenderedUse(use, words))
        return options

    def _may_replace(self, witness: Witness, examples: Sequence[RenderedUse], written: WordRun) -> bool:
        reader, usual = self.reader, examples[0].words
        if len(usual.words) == 1 and usual.key != written.key and reader.has(written.text, usual.key):
            return False
        if witness is Witness.PEOPLE:
            said = examples[0].use.said
            if len(said.words) < _LONGEST_TERM and not reader.are_of_one_class(usual, written):
                return False
            if len(examples) == 1 and self._is_doubtful(said, written, usual):
                return self._took_place_of(examples[0], written)
            return any(not reader.has(each.use.past.draft, usual.key) for each in examples)
        return reader.is_noun(usual) and reader.is_noun(written)

    def _sets_an_example(self, drafted: RenderedUse, written: WordRun) -> bool:
        """Tell whether the model's words are real ones. Of abbreviations, only the source's own is, against another."""
        own, replaced = (
            {word.text for word in each.words if _is_abbreviation(word)} for each in (drafted.use.said, written)
        )
        return all(
            word.text in own and bool(replaced) if _is_abbreviation(word) else self.reader.is_known(word)
            for word in filter(is_full, drafted.words.words)
        )

    def _is_doubtful(self, said: WordRun, written: WordRun, usual: WordRun) -> bool:
        """Tell whether a rendering is of the kind that a recast sentence gives: a verb's, or one that says more."""
        reader = self.reader
        size, *others = (sum(map(is_full, each.words)) for each in (usual, written, said))
        is_verb = said.words[-1].entry.kind is WordKind.PARTICIPLE or reader.is_verb(said, usual)
        return size > max(others) or (len(said.words) == 1 and (is_verb or reader.has(usual.text, written.key)))

    def _took_place_of(self, example: RenderedUse, written: WordRun) -> bool:
        """Tell whether a person put the rendering in place of these words, and kept the full words on either side."""
        reader, past, usual = self.reader, example.use.past, example.words
        before, after = (reader.target_keys(side) for side in (past.target[: usual.start], past.target[usual.end :]))
        wanted = [*(before[-1:] or ["^"]), *reader.target_keys(written.text), *(after[:1] or ["$"])]
        return f" {' '.join(wanted)} " in f" ^ {' '.join(reader.target_keys(past.draft))} $ "

    def _may_be_mixed_up(self, example: RenderedUse) -> Work[bool]:
        """Tell whether a person's words may stand for another noun of the source.

        Words of like meaning are aligned by their places, and a sentence that was recast, as in the passive, has the
        buyer where the seller was.
        """
        (past, said), usual = example
        if not self.reader.is_noun(usual):
            return False
        final, drafted = yield from together(self.pair(past.source, text) for text in (past.target, past.draft or "."))
        for noun in self.reader.phrases(past.source):
            other = None if len(noun.words) > 1 or overlaps(noun, said) else final.rendering(noun)
            if not other or not self.reader.is_noun(other):
                continue
            was = drafted.rendering(noun)
            # The last word between the two is an article, which changes with its noun.
            between = past.target[min(usual.end, other.end) : max(usual.start, other.start)].split()[:-1]
            if (was and was.key == other.key) or f" {' '.join([*between, ''])}" in f" {past.draft} ":
                continue
            if not self.score:
                return True
            both = [self.score(one.text, each.text) for one in (said, noun) for each in (usual, other)]
            own, crossed, crossed_too, own_too = yield from together(both)
            if own + own_too - crossed - crossed_too < _SURELY_UNMIXED:
                return True
        return False

    def _gap_in_sense(self, other: RenderedUse, examples: Sequence[RenderedUse]) -> Work[float]:
        """Return how much more the model favours the other rendering in its own sentence than in the examples'.

        How well the model knows either word is the same in all of them, so a difference comes from their senses.
        """
        if not self.score:
            return 0
        # In their plain forms, or the model would be telling singular from plural.
        pair = other.words, examples[0].words
        texts = [each.words[0].entry.base if len(each.words) == 1 else each.text for each in pair]
        sources = (each.use.past.source for each in (other, *examples[:_COMPARED_FOR_SENSE]))
        scores = yield from together(self.score(source, text) for source in sources for text in texts)
        here, *there = (own - usual for own, usual in zip(scores[::2], scores[1::2], strict=True))
        return here - max(there)


def _votes(examples: Sequence[RenderedUse], weights: _Weights) -> float:
    return sum(weights.get(each.use.past, 0) for each in examples)


def _is_cased_alike(use: PastUse, said: WordRun, source: str) -> bool:
    """Tell whether two uses of a phrase are both names or codes, or neither: USER is not user."""
    return (use.said.text.isupper() and not use.past.source.isupper()) == (said.text.isupper() and not source.isupper())


def _is_abbreviation(word: TaggedWord) -> bool:
    return word.text[1:].isupper()
