"""Spelling, by a Hunspell dictionary and the translator's own word list."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import regex

from dragoman.formats.reading import file_data, naming
from dragoman.library.user_data import WORDS
from dragoman.quality.dictionaries import Dictionary, dictionary_for
from dragoman.quality.dictionary_downloads import download_for
from dragoman.quality.language import letters_of
from dragoman.text.decoding import decode
from dragoman.text.placeholders import without_placeholders
from dragoman.text.words import UNSPACED, Word
from dragoman_engines.contract import Priority
from dragoman_engines.worker import LazyWorker, WorkerDiedError
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.closing import Closing
from dragoman_models.languages import base_language, language_name

_LETTERS = rf"[[\w\u00ad]--[{UNSPACED}]]+"
# The dot of Catalan l·l, Hebrew's geresh, and the colon or star of German Leser:innen join a word too.
_WORD = regex.compile(rf"{_LETTERS}(?:(?:['’·׳״‑-]|[:*](?=in))(?=\w){_LETTERS})*", regex.VERSION1)
_PIECE = regex.compile(r"[^-‑'’:*]+")
# Codes, acronyms and names such as iPhone, which no dictionary has.
_NO_WORD = regex.compile(r"[\d_]|\p{Ll}\p{Lu}|^\p{Lu}{2,5}\p{Ll}?$|^.$|.{61}")
_ENDINGS = {"in", "innen", "ll", "re", "ve"}


def personal_words(language: str) -> list[str]:
    return [word for word in WORDS.of(base_language(language)).get() if isinstance(word, str)]


def learn_words(language: str, words: Iterable[str]) -> None:
    """Add words to the user's list. A word in lower case is then right with capitals too."""
    set_personal_words(language, [*personal_words(language), *words])


def forget_words(language: str, words: Iterable[str]) -> None:
    set_personal_words(language, set(personal_words(language)) - set(map(_tidy, words)))


def set_personal_words(language: str, words: Iterable[str]) -> None:
    """Replace the user's word list."""
    WORDS.of(base_language(language)).set(sorted(set(map(_tidy, words)) - {""}) or None)


def read_word_list(path: Path) -> list[str]:
    """Return the words of a plain list, or of a personal dictionary of Word's or LibreOffice's."""
    with naming(path):
        lines = decode(file_data(path)).text.splitlines()
    # LibreOffice's lists begin with a header that ends in ---, and Word's may name their language after #.
    if "---" in lines:
        lines = lines[lines.index("---") + 1 :]
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def open_speller(language: str) -> "Speller | None":
    """Return a speller, or None where the language has no dictionary."""
    dictionary = dictionary_for(language)
    return Speller(language, dictionary) if dictionary else None


def not_checked(language: str) -> Message:
    """Return the notice that a language has no dictionary, with the way to get one."""
    if download_for(language):
        return Message("quality.spelling-needs-download", language=language_name(language), tag=language)
    return Message("quality.spelling-needs-file", language=language_name(language))


class Speller(Closing):
    """Checks spelling. Its dictionary's process starts with the first new word. Any thread may call it."""

    def __init__(self, language: str, dictionary: Dictionary) -> None:
        self.language, self.dictionary = language, dictionary
        self._script = letters_of(language)
        self._known: dict[str, bool] = {}
        self._worker = LazyWorker(dictionary.start)
        self.refresh()

    def refresh(self) -> None:
        """Read the personal word list again."""
        self._personal = frozenset(personal_words(self.language))

    def learn(self, word: str) -> None:
        learn_words(self.language, [word])
        self.refresh()

    def misspelt(self, plain: str, source: str = "") -> list[Word]:
        """Return the misspelt words, less those that the source has too. It waits for words not seen before."""
        words = list(self._words(plain))
        self._look_up((form for word in words for form in _forms(word, plain)), Priority.CURRENT)
        doubtful = [word for word in words if not self._is_right(word, plain)]
        if not doubtful:
            return []
        # The dictionary may lack the whole and know its parts: Paris-Nice, l'Élysée, Ankara'da.
        copied = set(regex.findall(r"\w+", source.casefold()))
        pieces = [piece for word in doubtful for piece in self._pieces(word) if not _is_copied(piece.text, copied)]
        self._look_up((form for piece in pieces for form in _forms(piece, plain)), Priority.CURRENT)
        return [piece for piece in pieces if not self._is_right(piece, plain)]

    def prepare(self, texts: Iterable[str]) -> None:
        """Look up the words of many texts in one go, which is far quicker than text by text."""
        forms = (form for plain in texts for word in self._words(plain) for form in _forms(word, plain))
        self._look_up(forms, Priority.BATCH)

    def suggestions(self, word: str, limit: int = 6) -> list[str]:
        """Return corrections, the likeliest first."""
        found = self._ask("suggestions", _tidy(word), limit, priority=Priority.CURRENT)
        return [text.replace("'", "’") if "’" in word else text for text in found]

    def close(self) -> None:
        self._worker.close()

    def _words(self, plain: str) -> Iterator[Word]:
        for found in _WORD.finditer(without_placeholders(plain)):
            if self._is_checkable(found[0]) or not found[0].isalnum():
                yield Word(*found.span(), found[0])

    def _pieces(self, word: Word) -> Iterator[Word]:
        for found in _PIECE.finditer(word.text):
            is_ending = found.start() > 0 and word.text[found.start() - 1] in "'’:*"
            if self._is_checkable(found[0]) and not (is_ending and (found[0] in _ENDINGS or word.text[0].isupper())):
                yield Word(word.start + found.start(), word.start + found.end(), found[0])

    def _is_checkable(self, word: str) -> bool:
        return not _NO_WORD.search(word) and self._script.search(word) is not None

    def _is_right(self, word: Word, plain: str) -> bool:
        return any(self._known[form] or self._is_personal(form) for form in _forms(word, plain))

    def _is_personal(self, form: str) -> bool:
        personal = self._personal
        return form in personal or form.lower() in personal or (form.isupper() and form.capitalize() in personal)

    def _look_up(self, forms: Iterable[str], priority: Priority) -> None:
        if new := list({form for form in forms if form not in self._known}):
            unknown = set(self._ask("unknown", new, priority=priority))
            self._known |= {form: form not in unknown for form in new}

    def _ask(self, method: str, *arguments: object, priority: Priority) -> list[str]:
        worker = self._worker.start()
        try:
            # A process that has died is started again by the next call.
            with suppress(WorkerDiedError):
                return list(worker.stream(method, *arguments, priority=priority))
            return list(worker.stream(method, *arguments, priority=priority))
        except DragomanError as error:
            raise DragomanError(error.message.about(self.dictionary.path)) from error


def _forms(word: Word, plain: str) -> list[str]:
    """Return the forms to look up. Dictionaries hold an abbreviation's stop, and a compound's opening hyphen."""
    form, after = _tidy(word.text), plain[word.end : word.end + 1]
    return [form, form + after] if after in (".", "-") else [form]


def _is_copied(word: str, source_words: set[str]) -> bool:
    """Tell whether the source has a word. A name may take an ending: Londons, Londynie."""
    folded = word.casefold()
    endings = range(1, 4) if word[0].isupper() else ()
    return folded in source_words or any(len(folded) - size > 3 and folded[:-size] in source_words for size in endings)


def _tidy(word: str) -> str:
    return unicodedata.normalize("NFC", word.strip()).replace("\u00ad", "").replace("’", "'").replace("‑", "-")
