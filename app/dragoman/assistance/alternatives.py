"""Other ways to go on from a word of a target, and the sentence rewritten in one of them."""

from collections.abc import Sequence
from itertools import takewhile

from dragoman.assistance.completion import Completer, pieces_translated, sentence_being_typed
from dragoman.assistance.linking import Link
from dragoman.assistance.suggestions import Alternative
from dragoman.pipeline.sentences.pieces import Piece, pieces_of
from dragoman.text.carrying_emphasis import with_added_of
from dragoman.text.emphasis import without_added
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman.text.words import Word, find_words
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import is_unspaced

_WORDS_SHOWN, _CHARACTERS_SHOWN = 3, 6
_MOST = 9


def alternatives(completer: Completer, target: Text, word: Word, links: Sequence[Link]) -> list[Alternative]:
    """Return what may replace a word: the glossary's terms for its source, then what the model would write there."""
    sources = [link.source for link in links if link.target.start == word.start]
    terminology, before = completer.models.checker.terminology, _before(target, word.start)
    hits = terminology.find(completer.source.plain) if terminology else []
    hits = [hit for hit in hits if any(hit.span.start < end and start < hit.span.end for start, end in sources)]
    terms = [term.wording for hit in hits for term in (*hit.accepted, *hit.offered)]
    choices = [
        Alternative(term if before.plain.strip() else term[0].upper() + term[1:], is_term=True) for term in terms
    ]
    piece, begun, _ = _sentence_at(completer, before)
    if completer.continuer and (begun or word.text not in piece.opening):
        found = completer.continuer.alternatives(piece.text, begun)
        choices += [Alternative(_first_words(rest, completer.languages[1])) for rest in found]
    forbidden = {term.wording.casefold() for hit in completer.hits for term in hit.forbidden}
    source, seen, kept = completer.model_input.plain, {word.text.casefold(), *forbidden}, []
    for choice in choices:
        words = find_words(choice.words)
        first = words[0].text if words else word.text
        opening = (choice.words if choice.is_term else first).casefold()
        is_copied = not choice.is_term and words[1:] and words[1].text.islower() and choice.words in source
        if opening not in seen and not is_copied:
            seen.add(opening)
            kept.append(choice._replace(shown=completer.model_input.with_contents(choice.words)))
    return kept[:_MOST]


def rewritten(completer: Completer, target: Text, word: Word, choice: Alternative) -> Text:
    """Rewrite a sentence from a word on. Later sentences stay. Without a model's help, only a term goes in."""
    bare = without_added(target)
    before, end = _before(bare, word.start), 0
    sentences = pieces_of(target.plain, completer.languages[1])
    while end <= word.start:
        sentence = sentences.pop(0)
        end += len("".join(sentence))
    end -= len(sentence.ending)
    rest = _rest(completer, before, choice, sentence.text, len(sentences))
    if rest is None and choice.is_term:
        return target.replaced(word.start, word.end, choice.words)
    if rest is None:
        raise DragomanError("assistance.no-continuation")
    later = Text(target.plain[end:], tuple(tag.at(tag.offset - end) for tag in bare.tags if tag.offset > end))
    return with_added_of(target, completer.finished(before, choice.words + rest, later))


def _rest(completer: Completer, before: Text, choice: Alternative, sentence: str, following: int) -> str | None:
    """Return the rest of the sentence. The old one may have stood for several of the source's, so this does too."""
    if not completer.continuer:
        return None
    source, begun, later = _sentence_at(completer, before)
    spare = later[: max(len(later) - following, 0)]
    joined = spare[: max(pieces_translated(sentence, [source, *spare], *completer.languages) - 1, 0)]
    rests = [completer.continuer.rest(source.text, begun + choice.words)]
    rests += [completer.continuer.rest(piece.text, "") for piece in joined]
    gap = "" if is_unspaced(completer.languages[1]) else " "
    return None if None in rests else gap.join(map(str, rests))


def _sentence_at(completer: Completer, before: Text) -> tuple[Piece, str, Sequence[Piece]]:
    """Return the source of the sentence at a word, its translation up to there, and the source's later sentences."""
    prefix = completer.prefix_of(before)
    start, piece, later = sentence_being_typed(prefix, completer.pieces, *completer.languages)
    return piece, prefix[start:].removeprefix(piece.opening), later


def _before(target: Text, offset: int) -> Text:
    """Return the target up to a word. Formatting that opens at the word is placed again with the new words."""

    def stays(tag: Tag) -> bool:
        return tag.offset < offset + (tag.kind is not TagKind.OPEN)

    return Text(target.plain[:offset], tuple(takewhile(stays, target.tags)))


def _first_words(rest: str, language: str) -> str:
    """Return the first few words, cut at spaces so that no hyphenated word or placeholder is left in part."""
    if is_unspaced(language) and rest[:_CHARACTERS_SHOWN].isalpha():
        return rest[:_CHARACTERS_SHOWN]
    return " ".join(rest.split()[:_WORDS_SHOWN])
