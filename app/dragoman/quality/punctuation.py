"""Checks of brackets, quotation marks, spaces and the end of a sentence, by the target language's rules."""

from collections.abc import Iterator

import regex

from dragoman.quality.comparison import Comparison, Side, reading_entities
from dragoman.quality.findings import Finding, Severity
from dragoman.text.typography import (
    allows_straight_quotes,
    marks_spaced_in,
    quotation_around,
    quotation_marks,
    typeset,
    widened,
)
from dragoman_messages.message import Message
from dragoman_models.languages import base_language, language_name, script_of

_OPENING = {"(": "(", "（": "(", "[": "[", "［": "[", "【": "[", "〔": "[", "{": "{", "｛": "{"}
_CLOSING = {")": "(", "）": "(", "]": "[", "］": "[", "】": "[", "〕": "[", "}": "{", "｝": "{"}
_BRACKET = regex.compile(f"[{regex.escape(''.join([*_OPENING, *_CLOSING]))}]")
_LIST_MARK = regex.compile(r"(?<=(?:^|[\s\ufffc])(?:\d{1,3}(?:\.\d+)*|\p{L}{1,2}|[ivx]{1,4}|bis|[:;]-?))[)）]")

# A straight mark after a digit may be inches, and between Hebrew letters it marks an abbreviation.
_QUOTE = regex.compile(r"""[«»„“”「」『』"](?<!\p{Hebrew}.(?=\p{Hebrew}))""")
_SINGLE_QUOTE = regex.compile(r"(?<!\w)['‘]|['’](?!\w)")
_INCHES = regex.compile(r"""(?<=\d)["”]""")

_STOP, _QUESTION, _ELLIPSIS = "quality.mark-stop", "quality.mark-question", "quality.mark-ellipsis"
# The marks that end a text, by the code of their name.
_ENDS = {
    _STOP: ".。．।۔։።။។",
    _QUESTION: "?？؟\u037e",
    _ELLIPSIS: "…",
    "quality.mark-exclamation": "!！",
    "quality.mark-colon": ":：",
    "quality.mark-comma": ",;，；、،؛",
}
_END_OF = {mark: code for code, marks in _ENDS.items() for mark in marks}
_TRAILER = regex.compile(r"""(?r)[\s\p{Pe}\p{Pi}\p{Pf}\p{Cf}\p{So}\ufe0f"'*_]*""")
_TAKES_A_DOT = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]")
_ABBREVIATION = regex.compile(r"(?r)(?:\b\p{L}{1,4}|\b\d{1,2}|\p{L}\.\s?\p{L})\.")
_SURE_ABBREVIATION = regex.compile(r"(?r)(?:\b\p{Lu}\p{Ll}{0,3}|\betc|\p{L}\.\p{L})\.")

_SPACING = {
    "spacing.double": regex.compile(r"(?<=\S)[ \u00a0]{2,}(?=\S)"),
    "spacing.surplus": regex.compile(r"(?<=[\w)])[ \u00a0]+[,.](?=\s|$)|\([ \u00a0]+(?=\w)|(?<=\w)[ \u00a0]+\)"),
    "spacing.missing": regex.compile(r"(?<=\p{Ll}{2})[,;](?=\p{L}{2})|(?<=\p{Ll}{3})[.?!](?=\p{Lu}\p{Ll})"),
}
_SPACE_BEFORE_MARK = regex.compile(r"(?<=\w)[ \u00a0\u202f]+([:;!?])(?=\s|$)")
_FRENCH_MARK = regex.compile(r"(?<=[\p{L})»]|\d(?!:\d)) ?([:;!?])(?=\s|$)|(?<=\S) ?(»)|(«)(?![\u00a0\u202f]) ?")
_STANDS_FOR_TAG = regex.compile("[\n\ufffc]")  # such characters are not in the target as it is stored
_NARROW_MARK = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}])(?:[,;]|[.?!](?![.\w])|[.?!](?=\p{Han}))")


@reading_entities
def check_brackets(comparison: Comparison) -> Iterator[Finding]:
    wanted, loose_there = _brackets(comparison.source.prose)
    _, loose = _brackets(comparison.target.prose)
    # Article 9(3) and file(s) are written otherwise elsewhere.
    wanted = [(start, end) for start, end in wanted if end - start > 4]
    # A bracket may well open in one segment and close in the next.
    if len(loose) > len(loose_there):
        at, bracket = loose[-1], comparison.target.prose[loose[-1]]
        yield Finding.of(Message("brackets.unpaired", bracket=bracket), Severity.WARNING, (at, at + 1), about=bracket)
    elif wanted and not _BRACKET.search(comparison.target.prose):
        yield Finding.of(Message("brackets.missing"), Severity.WARNING, source_span=wanted[0])


@reading_entities
def check_quotes(comparison: Comparison) -> Iterator[Finding]:
    target = comparison.target
    if not (marks := _quotes(target)):
        return
    # A quotation may well open in one segment and close in the next.
    source = comparison.source
    if len(marks) % 2 and not len(_quotes(source)) % 2 and not len(_SINGLE_QUOTE.findall(source.prose)) % 2:
        yield Finding.of(Message("quotes.unpaired"), Severity.WARNING, marks[-1].span())
    elif pairs := quotation_marks(target.language):
        allowed = "".join(pairs) + ('"' if allows_straight_quotes(target.language) else "")
        if foreign := next((mark for mark in marks if mark[0] not in allowed), None):
            message = Message("quotes.style", language=language_name(target.language), marks="…".join(pairs[0]))
            span, right = _requoted(source, target, foreign, marks)
            yield Finding.of(message, Severity.NOTE, span, suggestion=right)


@reading_entities
def check_spacing(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    for code, pattern in _SPACING.items():
        if (found := pattern.search(target.prose)) and not pattern.search(source.prose):
            yield Finding.of(Message(code), Severity.WARNING, found.span(), suggestion=_respaced(code, found[0]))
    yield from _margins(source, target)
    if marks := marks_spaced_in(target.language):
        yield from _french_spaces(target, marks)
    elif found := _SPACE_BEFORE_MARK.search(target.prose):
        is_as_in_source = base_language(source.language) != "fr" and _SPACE_BEFORE_MARK.search(source.prose)
        if target.language != "br" and not is_as_in_source:
            message = Message("spacing.before-mark", language=language_name(target.language), mark=found[1])
            yield Finding.of(message, Severity.WARNING, found.span(), about=found[1], suggestion=found[1])


@reading_entities
def check_punctuation(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    yield from _ends(source, target)
    language = base_language(target.language)
    if language == "es":
        for opening, closing in ("¿?", "¡!"):
            if opening not in target.prose and (found := regex.search(rf"(?<=\w)\{closing}", target.prose)):
                message = Message("punctuation.opening", closing=closing, opening=opening)
                yield Finding.of(message, Severity.WARNING, found.span(), about=closing)
    elif language in ("ja", "zh") and (found := _NARROW_MARK.search(target.prose)):
        message, (start, end) = Message("punctuation.width", mark=found[0]), found.span()
        wide = widened("", target.prose[start - 1 : end], language)[1:]
        # A full-width mark has its own room after it.
        span = start, end + target.prose.startswith(" ", end)
        yield Finding.of(message, Severity.NOTE, span, about=found[0], suggestion=wide)


def _brackets(prose: str) -> tuple[list[tuple[int, int]], list[int]]:
    """Return the spans of pairs, and the offsets of brackets without a partner."""
    pairs, loose, opened = [], [], list[int]()
    for found in _BRACKET.finditer(prose):
        if found[0] in _OPENING:
            opened.append(found.start())
        elif opened and _OPENING[prose[opened[-1]]] == _CLOSING[found[0]]:
            pairs.append((opened.pop(), found.end()))
        elif not _LIST_MARK.match(prose, found.start()):
            loose.append(found.start())
    return pairs, loose + opened


def _quotes(side: Side) -> list[regex.Match[str]]:
    marks = list(_QUOTE.finditer(side.prose))
    return [mark for mark in marks if not _INCHES.match(side.prose, mark.start())] if len(marks) % 2 else marks


def _requoted(
    source: Side, target: Side, foreign: regex.Match[str], marks: list[regex.Match[str]]
) -> tuple[tuple[int, int], str]:
    """Return the quotation that has a foreign mark, with the right marks. Where that is unsure, return the mark."""
    span = quotation_around(target.prose, foreign.start())
    # A quotation within another takes single marks.
    if span and not sum(mark.start() < span[0] for mark in marks) % 2:
        quoted = target.text.plain[slice(*span)]
        right = typeset(source.text.plain, quoted, target.language)
        if (right[0], right[-1]) != (quoted[0], quoted[-1]) and not _STANDS_FOR_TAG.search(right):
            return span, right
    return foreign.span(), ""


def _respaced(code: str, found: str) -> str:
    if code == "spacing.double":
        return "\u00a0" if "\u00a0" in found else " "
    return f"{found} " if code == "spacing.missing" else found.strip()


def _margins(source: Side, target: Side) -> Iterator[Finding]:
    """Compare the spaces at both ends. A span takes in the character beside them, as a suggestion cannot be empty."""
    prose = target.prose
    first, last = (0, len(prose) - len(prose.lstrip()) + 1), (len(prose.rstrip()) - 1, len(prose))
    margins = (
        ("spacing.at-start", "spacing.missing-at-start", source.prose[:1], prose[:1], first, " {}"),
        ("spacing.at-end", "spacing.missing-at-end", source.prose[-1:], prose[-1:], last, "{} "),
    )
    for surplus, missing, there, here, (start, end), spaced in margins:
        if here == " " and not there.isspace():
            code, right = surplus, prose[start:end].strip(" ")
        elif there == " " and not here.isspace() and script_of(target.language) not in ("Hans", "Hant", "Jpan"):
            code, right = missing, spaced.format(here)
        else:
            continue
        span, is_sure = (max(start, 0), min(end, len(prose))), prose.strip() and not _STANDS_FOR_TAG.search(right)
        yield Finding.of(Message(code), Severity.WARNING, span, suggestion=right if is_sure else "")


def _french_spaces(target: Side, marks: str) -> Iterator[Finding]:
    seen: set[str] = set()
    for found in _FRENCH_MARK.finditer(target.prose):
        if (mark := found[found.lastindex or 0]) in marks and mark not in seen:
            seen |= {"«", "»"} if mark in "«»" else {mark}
            message = Message("spacing.french.after" if mark == "«" else "spacing.french.before", mark=mark)
            right = "«\u00a0" if mark == "«" else f"\u00a0{mark}"
            yield Finding.of(message, Severity.NOTE, found.span(), about=mark, suggestion=right)


def _ends(source: Side, target: Side) -> Iterator[Finding]:
    (wanted, source_end), (found, end) = _end(source), _end(target)
    if wanted == found or not source.words or "Thai" in (script_of(source.language), script_of(target.language)):
        return
    if not wanted and found == _STOP and _ABBREVIATION.match(target.prose, 0, end):
        return
    if not found and wanted == _STOP and _SURE_ABBREVIATION.match(source.prose, 0, source_end):
        return
    if wanted == _QUESTION and target.prose[:end].endswith("か。"):
        return
    # Languages differ in which of these they use for an order or before a list.
    is_slight = wanted and found and _QUESTION not in (wanted, found)
    if wanted and found:
        message = Message("punctuation.end", wanted=Message(wanted), found=Message(found))
    elif wanted:
        message = Message("punctuation.end.missing", wanted=Message(wanted))
    else:
        message = Message("punctuation.end.added", found=Message(found))
    # Other scripts have other full stops, and languages differ in which side of a closing quote it takes.
    last = target.prose[end - 1 :]
    lacks_stop = wanted == _STOP and _TAKES_A_DOT.fullmatch(last)
    severity, span = Severity.NOTE if is_slight else Severity.WARNING, (max(end - 1, 0), end)
    yield Finding.of(message, severity, span, suggestion=f"{last}." if lacks_stop else "")


def _end(side: Side) -> tuple[str, int]:
    """Return the code of the last mark's name, before any closing quotes and tags, and the offset after it."""
    trailer = _TRAILER.match(side.prose)
    end = trailer.start() if trailer else len(side.prose)
    if side.prose.endswith("...", 0, end):
        return _ELLIPSIS, end
    mark = side.prose[end - 1 : end]
    if mark in ":：,，;" and "\ufffc" in side.prose[end:]:
        return "", len(side.prose)  # it leads up to a variable
    return _END_OF.get("?" if mark == ";" and base_language(side.language) == "el" else mark, ""), end
