"""Letters that a model cannot write. T5 has no Ö, and begins 'Öffnen Sie' with its unknown token."""

import re

from dragoman_models.languages import base_language
from dragoman_models.tokenising import Tokeniser
from dragoman_models.unpacked import lemmas

UNKNOWN = "\ufffd"

# Each with the spelling in which a vocabulary that lacks the letter may know the word. The likeliest come first.
_LETTERS = {
    "de": {"Ä": "ä", "Ö": "ö"},
    "fr": {"œ": "oe", "ï": "i", "ë": "e", "À": "à", "Ê": "ê", "Ç": "ç", "Â": "â", "Œ": "oe", "Ô": "ô"},
    "ro": {"Ș": "ș", "Ț": "ț", "Ă": "ă"},
}
_WORD = re.compile(rf"[\w{UNKNOWN}]*{UNKNOWN}[\w{UNKNOWN}]*")


def can_fill(language: str) -> bool:
    return base_language(language) in _LETTERS


def with_letters_filled(text: str, language: str, tokeniser: Tokeniser) -> str:
    """Each unknown token becomes the lacking letter with which the vocabulary knows the word best."""
    if UNKNOWN not in text:
        return text
    letters = _LETTERS.get(base_language(language), {})
    lacking = tokeniser.missing("".join(letters))

    def filled(found: re.Match[str]) -> str:
        word = found[0]
        if word == UNKNOWN:
            return "À" if "À" in lacking else ""
        within = not word.startswith(UNKNOWN) and not word.isupper()
        options = [letter for letter in letters if letter in lacking and not (within and letter.isupper())]
        if not options:
            return word  # the checks will see it
        pieces = {one: len(tokeniser.pieces(word.lower().replace(UNKNOWN, letters[one]))) for one in options}
        best, *rivals = [letter for letter in options if pieces[letter] == min(pieces.values())]
        if rivals:
            best = next((one for one in options if _is_word(word.replace(UNKNOWN, one), language)), best)
        return word.replace(UNKNOWN, best.upper() if word.isupper() else best)

    return _WORD.sub(filled, text)


def _is_word(word: str, language: str) -> bool:
    return any(form in lemmas(base_language(language)) for form in (word.lower(), word.capitalize()))
