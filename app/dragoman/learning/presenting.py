"""A memory's pairs as the pipeline would put them to a model: in sentences, with stand-ins, terms and a match."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dragoman.learning.pairs import MemoryPair, source_key
from dragoman.memory.search import Memories
from dragoman.pipeline.drafts.adapting import sentence_pairs, worth_showing
from dragoman.pipeline.drafts.attempts import Translator
from dragoman.pipeline.job import Preset
from dragoman.pipeline.pipeline import LEAST_SHOWN
from dragoman.pipeline.sentences.capitals import is_all_caps
from dragoman.pipeline.sentences.model_input import ModelInput
from dragoman.pipeline.sentences.pieces import needs_translating
from dragoman.pipeline.sentences.stand_ins import StandIns
from dragoman.quality.checks import check
from dragoman_engines.contract import Ability, Request, SentencePair

_LONGEST_WITH_MATCH = 330  # characters of both targets, beyond which they would not fit a batch's row


class Lesson(NamedTuple):
    """A sentence of the memory as a model is to see it. The request's prefix is the whole translation."""

    sentence: SentencePair
    request: Request
    stand_ins: StandIns


@dataclass
class Presenter:
    """Makes the lessons of a pair. Sentences that fail a check, as misaligned ones mostly do, give none."""

    translator: Translator
    memories: Memories
    showable: Mapping[str, MemoryPair]  # the pairs that may stand as matches, by their sources' keys
    faulty: set[int] = field(default_factory=set)  # the entries that gave no lesson
    _sentences: dict[int, list[SentencePair]] = field(default_factory=dict)

    def lessons(self, pair: MemoryPair, *, with_match: bool) -> list[Lesson]:
        sentences = self._sound_sentences(pair)
        shows_match = sentences and with_match and Ability.EXAMPLES in self.translator.abilities
        examples = self._examples(pair) if shows_match else []
        found = [lesson for sentence in sentences if (lesson := self._lesson(sentence, examples))]
        if not found:
            self.faulty.add(pair.entry_id)
        return found

    def _lesson(self, sentence: SentencePair, examples: list[SentencePair]) -> Lesson | None:
        request = self.translator.request(sentence.source)
        room = _LONGEST_WITH_MATCH - len(sentence.target)
        shown = worth_showing(sentence.source, [each for each in examples if each.source != sentence.source])[:1]
        # A term that this translation lacks would teach the model to ignore terms.
        terms = [term for term in request.terms if term.target.casefold() in sentence.target.casefold()]
        shown = [each for each in shown if len(each.target) < room]
        request = replace(request, examples=tuple(shown), terms=tuple(terms), prefix=sentence.target)
        stand_ins, hidden = self.translator.hidden(request)
        return None if stand_ins.lost(hidden.source, hidden.prefix) else Lesson(sentence, hidden, stand_ins)

    def _examples(self, pair: MemoryPair) -> list[SentencePair]:
        matches = self.memories.search(pair.source, minimum=LEAST_SHOWN[Preset.BALANCED], limit=4)
        others = (self.showable.get(key) for match in matches if (key := source_key(match.source)) != pair.source_key)
        return [sentence for other in others if other for sentence in self._sound_sentences(other)]

    def _sound_sentences(self, pair: MemoryPair) -> list[SentencePair]:
        if pair.entry_id not in self._sentences:
            model_input = ModelInput(pair.source)
            whole = SentencePair(model_input.plain, model_input.plain_of(pair.target))
            sentences = sentence_pairs(whole, *self.translator.languages) or [whole]
            self._sentences[pair.entry_id] = list(filter(self._is_sound, sentences))
        return self._sentences[pair.entry_id]

    def _is_sound(self, sentence: SentencePair) -> bool:
        # Text in capitals never reaches a model as it is.
        if not needs_translating(sentence.source) or is_all_caps(sentence.source):
            return False
        findings = check(self.translator.comparison(*sentence))
        return not any(finding.is_error or finding.check == "length" for finding in findings)
