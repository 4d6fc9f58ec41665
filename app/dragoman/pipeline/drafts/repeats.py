"""Short input, which a model that has learnt from whole sentences may translate several times over."""

from dataclasses import replace

import regex

from dragoman_engines.contract import Candidate, Request

_SHORT = 40  # characters
# One phrase, twice or more. Without a space between, it may be a single word, as in "anak-anak" or "谢谢".
_REPEATED = regex.compile(
    r"(?i)(\w.*?)(?:\p{P}*\s[\s\p{P}]*\1|(?<=[\p{Han}\p{Katakana}\p{Hiragana}]{2})\p{P}?\1)+(\p{P}*)"
)


def said_once(request: Request, candidate: Candidate) -> Candidate:
    """Return the candidate with "Speichern Speichern" for "Save" cut down to one."""
    if len(request.source) > _SHORT or not (found := _REPEATED.fullmatch(candidate.text)):
        return candidate
    # A source of two parts, such as "Quit / Exit", may rightly come out as the same word twice.
    if regex.search(r"\w\s*[^\w\s'’-]+\s*\w|\s-\s", request.source) or _REPEATED.fullmatch(request.source):
        return candidate
    text = found[1] + found[2]
    return replace(candidate, text=text) if text.startswith(request.prefix.rstrip()) else candidate
