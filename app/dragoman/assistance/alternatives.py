"""Other ways to go on from a word of a target, and the sentence rewritten in one of them."""

from collections.abc import Sequence
from itertools import takewhile

from dragoman.assistance.completion import Completer
from dragoman.assistance.linking import Link
from dragoman.assistance.places import place_of
from dragoman.assistance.suggestions import Choice
from dragoman.pipeline.sentences.pieces import pieces_of
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman.text.words import Word, find_words
from dragoman_models.languages import is_unspaced

_WORDS_SHOWN, _CHARACTERS_SHOWN = 3, 6
_MOST = 9


def alternatives(completer: Completer, target: Text, word: Word, links: Sequence[Link]) -> list[Choice]:
    """The glossary's terms for the source words that it stands for, and then what the model would write there."""
    sources = [link.source for link in links if link.target.start == word.start]
    terminology, before = completer.machines.checker.terminology, _before(target, word.start)
    hits = terminology.find(completer.source.plain) if terminology else []
    hits = [hit for hit in hits if any(hit.span.start < end and start < hit.span.end for start, end in sources)]
    terms = [term.wording for hit in hits for term in (*hit.accepted, *hit.offered)]
    choices = [Choice(term if before.plain.strip() else term[0].upper() + term[1:], is_term=True) for term in terms]
    if completer.continuer:
        found = completer.continuer.alternatives(*_sentence_at(completer, before))
        choices += [Choice(_first_words(rest, completer.languages[1])) for rest in found]
    forbidden = {term.wording.casefold() for hit in completer.hits for term in hit.forbidden}
    source, seen, kept = completer.wording.plain, {word.text.casefold(), *forbidden}, []
    for choice in choices:
        words = find_words(choice.words)
        opening = (choice.words if choice.is_term else words[0].text if words else word.text).casefold()
        is_copied = not choice.is_term and words[1:] and words[1].text.islower() and choice.words in source
        if opening not in seen and not is_copied:
            seen.add(opening)
            kept.append(choice._replace(shown=completer.wording.with_contents(choice.words)))
    return kept[:_MOST]


def rewritten(completer: Completer, target: Text, word: Word, choice: Choice) -> Text:
    """What stands before the word stays, and so do the later sentences. Without a model, only the word changes."""
    if not completer.continuer:
        return target.replaced(word.start, word.end, choice.words)
    before, end = _before(target, word.start), 0
    for piece in pieces_of(target.plain, completer.languages[1]):
        end += len("".join(piece))
        if end > word.start:
            end -= len(piece.ending)
            break
    source, begun = _sentence_at(completer, before)
    rest = choice.words + completer.continuer.rest(source, begun + choice.words)
    later = Text(target.plain[end:], tuple(tag.at(tag.offset - end) for tag in target.tags if tag.offset > end))
    return completer.finished(before, rest, later)


def _sentence_at(completer: Completer, before: Text) -> tuple[str, str]:
    """Its source, and as much of its translation as stands before the word."""
    said = completer.said(before)
    start, piece, _ = place_of(said, completer.pieces, *completer.languages)
    return piece.text, said[start:].removeprefix(piece.opening)


def _before(target: Text, offset: int) -> Text:
    """Formatting that opens at the word is placed again with the new words."""

    def stays(tag: Tag) -> bool:
        return tag.offset < offset + (tag.kind is not TagKind.OPEN)

    return Text(target.plain[:offset], tuple(takewhile(stays, target.tags)))


def _first_words(rest: str, language: str) -> str:
    """As they are written between spaces, so that none is cut at a hyphen and no placeholder is cut at all."""
    if is_unspaced(language) and rest[:_CHARACTERS_SHOWN].isalpha():
        return rest[:_CHARACTERS_SHOWN]
    return " ".join(rest.split()[:_WORDS_SHOWN])
