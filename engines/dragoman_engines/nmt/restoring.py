"""Putting back what a model cannot write, where that is certain. A gap that is left becomes a finding.

For a character that its vocabulary lacks, a model writes the unknown token: 'Öffnen Sie' begins with one where there is
no Ö. Other characters were folded when it was trained, so that it writes 1o for 1º.
"""

import unicodedata
from functools import cache
from itertools import product

import regex

from dragoman_engines.contract import Request
from dragoman_models.languages import base_language, unicode_scripts
from dragoman_models.tokenising import SENTENCE_START
from dragoman_models.unpacked import lemmas
from dragoman_models.vocabularies import WORD, ModelVocabulary, respellings

GAP = "\ufffd"

_WORD_WITH_GAP = regex.compile(rf"(?<![\p{{LC}}\p{{M}}{GAP}])[\p{{LC}}\p{{M}}]*+{GAP}[\p{{LC}}\p{{M}}{GAP}]*")
_LONE_GAP = regex.compile(rf"(?<!\p{{LC}}){GAP}(?!\p{{LC}})")
_GAP_BY_NUMBER = regex.compile(rf"(?<=\d ?){GAP}(?!\p{{LC}})|(?<!\p{{LC}}){GAP}(?= ?\d)")
_QUOTING_GAPS = regex.compile(rf"(?<!\w){GAP}([^{GAP}]+){GAP}(?!\w)")
_QUOTES = regex.compile('["“”„«»「」]')
_CURRENCIES = {"€": r"(?i)\beur(?:o|os|oa)?\b|€|евро|欧元", "£": r"(?i)\b(?:gbp|sterling)\b|£|英镑"}
_ONE_LETTER_WORDS = {"fr": "À", "it": "È", "pt": "ÀÉ"}  # that may open a sentence
_ELISIONS = {
    "en": rf"(?<=\p{{L}}){GAP}(?=(?:s|t|d|m|ll|re|ve)\b)",
    "fr": rf"(?i)(?<=\b[cdjlmnst]|qu){GAP}(?=[aeiouyhàâéèê])",
    "it": rf"(?i)(?<=\b(?:[cdl]|un|\w+ll)){GAP}(?=[aeiouhè])",
}
_METRE = r"(?:\d ?|/|\b(?:par|per|por|pro) )[kcm]?[mм]"
# Each character with the way in which it is folded, and the languages in which that can mean nothing else.
_FOLDED = (
    ("º", r"(?<=\d\.?|\b[Nn]\.)o(?=s?\b)", "es gl it pt"),
    # After an article, no cannot be the word for "in the".
    ("º", r"(?i)(?<=(?<![\w-])(?:a?o|[dn]o|pelo)s? n)o(?=s? (?:\d|d[aeo]s?\b))", "pt"),
    ("º", r"(?<=\d ?)o(?= ?C\b)", ""),
    ("＝", r"(?<=[\p{Katakana}ー])=(?=\p{Katakana})", "ja"),
    ("ª", r"(?<=\d\.?|\b(?:Sr|Dr|Prof|Eng|Ex|D)\.)a(?=s?\b)", "es gl it pt"),
    ("²", rf"(?<={_METRE})2\b", ""),
    ("³", rf"(?<={_METRE})3\b", ""),
    ("№", r"\bNo(?= ?\d)", "be bg kk ru uk"),
    ("\u0e33", "\u0e4d\u0e32", "th"),
    ("\u0eb3", "\u0ecd\u0eb2", "lo"),
)
# Without its º, nº is a common word of these languages, so only the source can tell which is meant.
_WRITE_NUMERO = ("es", "gl", "pt")
_CALLED_A_NUMBER = regex.compile(r"(?i)(?:\b(?:n[or]s?|n\.?[°º]s?|n[uú]m(?:ber|mer|[eé]ro)?s?)\.?:?|[#№])\s?(\d+)")
_FOLDED_NUMERO = regex.compile(r"(?<=\b[Nn])o(?=s?\s(\d++)(?!\.?[ºªoa]))")
_CLEARLY = 3.0  # in log-probability: twenty times as likely
_SHORTEST_STEM = 5  # letters of a known word with which an unknown compound begins


class Restorer:
    """Restores the outputs for one request."""

    def __init__(self, request: Request, vocabulary: ModelVocabulary) -> None:
        self._request, self._vocabulary = request, vocabulary
        self._language = base_language(request.target_language)

    def restored(self, text: str, start: int = 0) -> str:
        """Restore an output, which is left as it is before `start`."""
        text = self._with_given_words(text, start)
        if GAP in text[start:]:
            text = self._with_gaps_filled(text, start)
        for character, folded, languages in _FOLDED:
            if (not languages or self._language in languages.split()) and not self._vocabulary.holds(character):
                text = self._unfolded(text, start, folded, character)
        if self._language in _WRITE_NUMERO and not self._vocabulary.holds("º"):
            numbers = _CALLED_A_NUMBER.findall(self._request.source)
            text = _FOLDED_NUMERO.sub(lambda found: "º" if found[1] in numbers else found[0], text, pos=start)
        return text if start else self._with_opening_capital(text)

    def _with_given_words(self, text: str, start: int) -> str:
        """Spell names and terms as the request does, where the model came as near to them as it could."""
        request = self._request
        terms = " ".join(term.target for term in request.terms)
        given = " ".join([terms, request.source, *(example.target for example in request.examples)])
        if not (lacking := {letter for letter in self._vocabulary.lacking(given) if letter.isalpha()}):
            return text
        originals: dict[str, set[str]] = {}
        for word in WORD.findall(unicodedata.normalize("NFC", given)):
            if lacking.intersection(word) and not lacking.issuperset(word):
                forms = [regex.sub(rf"[{''.join(lacking)}]+", GAP, word)]
                if word in WORD.findall(terms):
                    forms += respellings(word, lacking)
                elif word.lower() not in lemmas(self._language):
                    forms.append(word.lower())
                for form in forms:
                    originals.setdefault(form, set()).add(word)
        certain = {form: words.pop() for form, words in originals.items() if len(words) == 1}
        pattern = regex.compile(rf"(?<![\p{{LC}}{GAP}])\L<forms>(?![\p{{LC}}{GAP}])", forms=list(certain))
        return pattern.sub(lambda found: certain[found[0]], text, pos=start) if certain else text

    def _with_gaps_filled(self, text: str, start: int) -> str:
        source, holds = self._request.source, self._vocabulary.holds
        if _QUOTES.search(source) and not _QUOTES.search(text) and not all(map(holds, "“”")):
            text = _QUOTING_GAPS.sub(r'"\1"', text, pos=start)
        if self._language in _ELISIONS and not holds("’"):
            text = regex.sub(_ELISIONS[self._language], "’", text, pos=start)
        text = _WORD_WITH_GAP.sub(lambda word: self._word(word) if word.end() > start else word[0], text)
        signs = [one for one in source if unicodedata.category(one)[0] in "PS" and not holds(one) and one not in text]
        if len(set(signs)) == 1 and len(signs) == len(_LONE_GAP.findall(text, start)):
            return _LONE_GAP.sub(lambda _: signs[0], text, pos=start)
        named = [sign for sign, name in _CURRENCIES.items() if regex.search(name, source) and not holds(sign)]
        if len(named) == 1 and len(_GAP_BY_NUMBER.findall(text)) <= len(regex.findall(_CURRENCIES[named[0]], source)):
            text = _GAP_BY_NUMBER.sub(named[0], text, pos=start)
        words = [word for word in _ONE_LETTER_WORDS.get(self._language, "") if not holds(word)]
        if len(words) == 1 and not signs:
            text = regex.sub(rf"{SENTENCE_START.pattern}{GAP}(?= [\p{{L}}\d])", words[0], text, pos=start)
        return text

    def _word(self, found: regex.Match[str]) -> str:
        """Fill a word's gaps with the one lacking letter that makes a word of the language of it."""
        word = found[0]
        if not word.strip(GAP):
            return word
        holds, is_first = self._vocabulary.holds, word.startswith(GAP)
        is_shouted = word.isupper() and len(word) > 2
        may_be_capital = is_first or is_shouted
        letters = [
            letter
            for letter in _small_letters(self._request.target_language)
            if not holds(letter) or (may_be_capital and not holds(letter.upper()))
        ]
        if is_shouted:  # one gap may be two capitals, as in AÇÃO
            letters += map("".join, product([letter for letter in letters if holds(letter)], repeat=2))
        letter, stem = self._best(word.lower(), letters)
        if not letter:
            return word
        small = word.replace(GAP, letter)
        if is_shouted:
            return small.upper()
        is_noun = stem not in lemmas(self._language)  # it is known only with a capital
        is_capital = is_first and (holds(letter) or is_noun or SENTENCE_START.match(found.string, found.start()))
        return small[0].upper() + small[1:] if is_capital else small

    def _best(self, word: str, letters: list[str]) -> tuple[str, str]:
        """Return the letter that makes a known word, if one is far likelier than any other, and that word."""
        known, vocabulary = lemmas(self._language), self._vocabulary
        stems = range(len(word) - 1, max(_SHORTEST_STEM, word.rindex(GAP) + 2) - 1, -1)
        for length in (len(word), *stems):
            spellings = {letter: word[:length].replace(GAP, letter) for letter in letters}
            if fitting := [letter for letter, one in spellings.items() if one in known or one.capitalize() in known]:
                rarity = {letter: vocabulary.rarity(word.replace(GAP, letter)) for letter in fitting}
                best, *rivals = sorted(fitting, key=rarity.__getitem__)
                is_clear = not rivals or rarity[rivals[0]] - rarity[best] >= _CLEARLY
                return (best, spellings[best]) if is_clear else ("", "")
        return "", ""

    def _unfolded(self, text: str, start: int, folded: str, character: str) -> str:
        def original(found: regex.Match[str]) -> str:
            spelling = text[max(found.start() - 1, 0) : found.end()]
            # Two letters, unlike the 2a of a code, are in many a source by chance.
            is_copied = found[0].isascii() and not spelling.isalpha() and spelling in self._request.source
            return found[0] if is_copied else character

        return regex.sub(folded, original, text, pos=start)

    def _with_opening_capital(self, text: str) -> str:
        """Restore the first capital, for which a model may write a small letter if it lacks it or was shown one."""
        wanted, found = (WORD.search(side) for side in (self._request.source, text))
        if not wanted or not found or not wanted[0][0].isupper() or not found[0].islower():
            return text
        holds = self._vocabulary.holds
        if not SENTENCE_START.match(text, found.start()) or (holds(wanted[0][0]) and holds(found[0][0].upper())):
            return text
        return text[: found.start()] + found[0].capitalize() + text[found.end() :]


@cache
def _small_letters(language: str) -> list[str]:
    """List the small letters of the language's script, if it has capitals."""
    scripts = "".join(rf"\p{{{script}}}" for script in unicode_scripts(language))
    letters = "".join(map(chr, (*range(0x61, 0x250), *range(0x370, 0x590), *range(0x1EA0, 0x1F00))))
    if base_language(language) == "ro":  # whose dictionary has the old forms with a cedilla too
        letters = regex.sub("[şţ]", "", letters)
    return [one for one in regex.findall(f"[{scripts}]", letters) if one != one.upper() and one.upper().lower() == one]
