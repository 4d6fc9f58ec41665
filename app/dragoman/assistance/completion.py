"""Completing a target as it is typed: the memory and the glossary, a model if there is one, and then the tags."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import regex

from dragoman.assistance.continuing import Continuer
from dragoman.assistance.known_wording import KnownWording
from dragoman.assistance.linking import word_links
from dragoman.assistance.suggestions import Completion, rest_of
from dragoman.formats.units import Origin
from dragoman.pipeline.drafts.adapting import sentence_pairs
from dragoman.pipeline.drafts.attempts import Translator
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman.pipeline.rounds import result_of
from dragoman.pipeline.routing import route_of
from dragoman.pipeline.sentences.model_input import ModelInput
from dragoman.pipeline.sentences.pieces import Piece, pieces_of
from dragoman.pipeline.sentences.typed_markup import GAP
from dragoman.quality.comparison import Side
from dragoman.quality.completeness import size_of
from dragoman.text.emphasis import without_added
from dragoman.text.tagged import Text
from dragoman.text.typography import typeset
from dragoman.text.words import find_words
from dragoman_engines.contract import SentencePair
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed
from dragoman_models.languages import is_unspaced

if TYPE_CHECKING:
    from dragoman.memory.matches import Match

LEAST_MATCH = 40
_USUAL_GROWTH = 1.15  # of a translation over its source
_JOINED_FROM = 1.7  # a translation so many times as long has taken in the next sentence
_NOTHING = Text()
_APOSTROPHE = regex.compile(r"(?<=\p{L})['’](?=\p{L})")


def translators_for_typing(models: LoadedModels) -> list[Translator]:
    """Return the models that complete typing: NMT wherever the job may use it, as an LLM is too slow."""
    route = route_of(models)
    return models.nmt if Origin.NMT in (route.first, route.second) else [models.llm]


class Completer:
    """Completes one segment. `written` is the translator's text nearby, whose words and habits may come again."""

    def __init__(
        self,
        models: LoadedModels,
        legs: Sequence[Translator],
        source: Text,
        matches: Sequence["Match"] = (),
        written: Sequence[str] = (),
    ) -> None:
        self.models, self.source, self.model_input = models, source, ModelInput(source)
        self.languages = models.job.languages
        self.pieces = pieces_of(self.model_input.plain, self.languages[0])
        matches = [match for match in matches if not match.entry.is_doubtful]
        self._exact = [match.target for match in matches if match.reusable]
        matches = [match for match in matches if not legs or models.may_see(match.entry)]
        self._terminology = terminology = models.checker.terminology
        self.hits = terminology.find(self.model_input.plain) if terminology else []
        plain_of = self.model_input.plain_of
        pairs = [SentencePair(plain_of(match.fitted.source), plain_of(match.target)) for match in matches]
        examples = [example for pair in pairs for example in sentence_pairs(pair, *self.languages) or [pair]]
        self.continuer = Continuer(legs, models.place, examples) if legs else None
        self._known = KnownWording([pair.target for pair in pairs], [*written, self.model_input.plain])
        self._nearby_text = " ".join([*written, *(pair.target for pair in pairs)])
        self._best = pairs[0] if pairs else None
        self._later: dict[str, str] = {}
        self._has_encoder = bool(find_installed(ENCODER))

    def complete(self, typed: Text) -> Iterator[Completion]:
        """Yield the first words as soon as there are any, then more and more. The last is whole, and has the tags."""
        if exact := next((target for target in self._exact if rest_of(target, typed)), None):
            yield Completion(exact if without_added(exact).tags else self._with_tags(exact))
            return
        prefix, rest = self.prefix_of(typed), ""
        for rest in self._continued(prefix):
            yield Completion(self._joined(typed, rest), is_whole=False)
        yield Completion(self.finished(typed, rest) if rest else typed)

    def prefix_of(self, typed: Text) -> str:
        """Return the typed text as a model reads it."""
        words = self.model_input.plain_of(typed)
        if key := self.model_input.access_key:
            words = words.replace(key.mark, "")
        ends_in_space = typed.plain[-1:].isspace() and not any(
            tag.offset == len(typed.plain) and not tag.is_paired for tag in typed.tags
        )
        return f"{words} " if words and ends_in_space else words

    def finished(self, typed: Text, rest: str, later: Text = _NOTHING) -> Text:
        """Join the typed text and its rest, with every tag, and the source's markup, line ends and access key."""
        prefix, model_input = self.prefix_of(typed), self.model_input
        joined = Text.of([*self._joined(typed, rest).parts(), *later.parts()])
        # Only after a sentence do the line ends before the later ones read as they do in the source.
        text = prefix + self._typeset(prefix, rest) + model_input.plain_of(Text.of(["X.", *later.parts()]))[2:]
        if model_input.text.plain != self.source.plain and (self._has_encoder or not model_input.text.tags):
            whole = model_input.restored(self._placed(model_input.to_place(text), Text(text)))
            if whole.plain != joined.plain and (more := rest_of(whole, typed)):
                return Text.of([*typed.parts(), *more.parts()])
        return self._with_tags(joined)

    def _continued(self, prefix: str) -> Iterator[str]:
        """Yield what may follow, as it grows."""
        if not self.continuer:
            synonyms = [term.wording for hit in self.hits for term in (*hit.accepted, *hit.offered)]
            yield self._known.continuation(prefix, synonyms)
            return
        start, piece, later = sentence_being_typed(prefix, self.pieces, *self.languages)
        rest = ""
        for rest in self._sentence(piece, prefix[start:]):
            yield rest
        for following in later:
            rest += self._between(prefix + rest, piece.ending + following.opening or " ")
            if following.text not in self._later:
                more = ""
                for more in self._sentence(following._replace(opening=""), ""):
                    yield rest + more
                self._later[following.text] = more
            piece, rest = following, rest + self._later[following.text]
        if later or piece.ending:
            yield rest + self._between(prefix + rest, piece.ending)

    def _joined(self, typed: Text, rest: str) -> Text:
        """Join the typed text and its rest, with only the tags that stand for words, which need no alignment."""
        rest = self._typeset(self.prefix_of(typed), rest).replace(GAP, " ")
        return Text.of([*typed.parts(), *self.model_input.with_contents(rest).parts()])

    def _with_tags(self, target: Text) -> Text:
        """Place the source's tags. Those that the target has stay where they are."""
        return self._placed(self.source, target) if self._has_encoder else target

    def _placed(self, source: Text, target: Text) -> Text:
        return result_of(self.models.place.ask((source, target)))[0] if source.tags else target

    def _sentence(self, piece: Piece, typed: str) -> Iterator[str]:
        """Continue one sentence. A bullet or a list's number is copied, unless the translator has begun without it."""
        assert self.continuer
        opening = piece.opening[len(typed) :] if piece.opening.startswith(typed) else ""
        typed = (typed + opening).removeprefix(piece.opening)
        terms: list[str] = []
        if self.hits and self._terminology:
            missing = self._terminology.find_missing(self._terminology.find(piece.text), typed)
            terms = [hit.preferred.wording for hit in missing if hit.preferred]
        in_source = {word.text for word in find_words(piece.text.casefold())}
        terms += [word for word, sources in self._match_words.items() if sources <= in_source and word not in typed]
        words = [term.wording for hit in self.hits for term in hit.accepted] + self._known.words(typed)
        return (opening + rest for rest in self.continuer.continued(piece.text, typed, words, terms))

    @cached_property
    def _match_words(self) -> dict[str, set[str]]:
        """The best match's longer words, with the source words that each stands for. Where those remain, it holds."""
        words: dict[str, set[str]] = {}
        if (best := self._best) and self._has_encoder:
            for link in word_links(result_of(self.models.align.ask(best))):
                if len(word := best.target[slice(*link.target)]) > 4:
                    words.setdefault(word, set()).add(best.source[slice(*link.source)].casefold())
        return words

    def _between(self, text: str, signs: str) -> str:
        """Return what the source has between two sentences, less as much of it as the text ends with."""
        signs = "" if signs == " " and is_unspaced(self.languages[1]) else signs
        return signs[max(size for size in range(len(signs) + 1) if text.endswith(signs[:size])) :]

    def _typeset(self, prefix: str, rest: str) -> str:
        """Give the rest the language's quotation marks and spaces, and the apostrophe that this translator writes."""
        whole = typeset(self.model_input.plain, prefix + rest, self.languages[1])
        rest = whole[len(prefix) :] if whole[: len(prefix)].split() == prefix.split() else rest
        if own := _APOSTROPHE.findall(prefix) or _APOSTROPHE.findall(self._nearby_text):
            rest = _APOSTROPHE.sub(max(own, key=own.count), prefix[-1:] + rest)[len(prefix[-1:]) :]
        return rest


class TypedSentence(NamedTuple):
    """The sentence that a translator has got to. Models translate one at a time."""

    start: int  # in the typed text, of the sentence that is being written
    source: Piece  # what that translates
    later: Sequence[Piece]


def sentence_being_typed(
    typed: str, pieces: Sequence[Piece], source_language: str, target_language: str
) -> TypedSentence:
    """Find the sentence that is being typed. It goes by lengths, as translators split and join sentences."""
    start = end = 0
    # A capital shows that the last stop has ended a sentence.
    for written in pieces_of(f"{typed}X", target_language)[:-1] if len(pieces) > 1 else ():
        end += len("".join(written))
        if done := pieces_translated(typed[start:end], pieces[:-1][:2], source_language, target_language):
            start, pieces = end, pieces[done:]
    count, size = 1, _size(typed[start:], target_language)
    while count < len(pieces) and size > _JOINED_FROM * _size(_joined(pieces[:count]), source_language) + 10:
        count += 1
    opening, ending = pieces[0].opening, pieces[count - 1].ending
    joined = "".join(part for piece in pieces[:count] for part in piece)
    text = joined[len(opening) : len(joined) - len(ending)]
    start = len(typed) - len(typed[start:].lstrip())
    if typed[:start][-1:].isspace():
        opening = opening.lstrip()
    return TypedSentence(start, Piece(opening, text, ending), pieces[count:])


def pieces_translated(sentence: str, pieces: Sequence[Piece], source_language: str, target_language: str) -> int:
    """Return how many of these pieces, from the first on, a finished sentence is likeliest to stand for."""
    size = _size(sentence, target_language)
    return min(
        range(len(pieces) + 1),
        key=lambda count: abs(size - _USUAL_GROWTH * _size(_joined(pieces[:count]), source_language)),
    )


def _joined(pieces: Sequence[Piece]) -> str:
    return " ".join(piece.text for piece in pieces)


def _size(plain: str, language: str) -> float:
    return size_of(Side(Text(plain), language))
