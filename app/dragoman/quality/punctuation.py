"""Checks of brackets, quotation marks, spaces and the end of a sentence, by the target language's rules."""

from collections.abc import Iterator

import regex

from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.entities import reading_entities
from dragoman.quality.findings import Finding, Severity
from dragoman.text.typography import allows_straight_quotes, marks_spaced_in, quotation_marks
from dragoman_models.languages import base_language, language_name, script_of

_OPENING = {"(": "(", "（": "(", "[": "[", "［": "[", "【": "[", "〔": "[", "{": "{", "｛": "{"}
_CLOSING = {")": "(", "）": "(", "]": "[", "］": "[", "】": "[", "〕": "[", "}": "{", "｝": "{"}
_BRACKET = regex.compile(f"[{regex.escape(''.join([*_OPENING, *_CLOSING]))}]")
_LIST_MARK = regex.compile(r"(?<=(?:^|[\s\ufffc])(?:\d{1,3}(?:\.\d+)*|\p{L}{1,2}|[ivx]{1,4}|bis|[:;]-?))[)）]")

# A straight mark after a digit may be inches, and between Hebrew letters it marks an abbreviation.
_QUOTE = regex.compile(r"""[«»„“”「」『』"](?<!\p{Hebrew}.(?=\p{Hebrew}))""")
_SINGLE_QUOTE = regex.compile(r"(?<!\w)['‘]|['’](?!\w)")
_INCHES = regex.compile(r"""(?<=\d)["”]""")

_ENDS = {
    "a full stop": ".。．।۔։።။។",
    "a question mark": "?？؟\u037e",
    "an exclamation mark": "!！",
    "a colon": ":：",
    "an ellipsis": "…",
    "a comma or semicolon": ",;，；、،؛",
}
_END_OF = {mark: name for name, marks in _ENDS.items() for mark in marks}
_TRAILER = regex.compile(r"""(?r)[\s\p{Pe}\p{Pi}\p{Pf}\p{Cf}\p{So}\ufe0f"'*_]*""")
_ABBREVIATION = regex.compile(r"(?r)(?:\b\p{L}{1,4}|\b\d{1,2}|\p{L}\.\s?\p{L})\.")
_SURE_ABBREVIATION = regex.compile(r"(?r)(?:\b\p{Lu}\p{Ll}{0,3}|\betc|\p{L}\.\p{L})\.")

_SPACING = {
    "double": (r"(?<=\S)[ \u00a0]{2,}(?=\S)", "There are two spaces in a row"),
    "surplus": (
        r"(?<=[\w)])[ \u00a0]+(?=[,.](?:\s|$))|(?<=\()[ \u00a0]+(?=\w)|(?<=\w)[ \u00a0]+(?=\))",
        "This space is too many",
    ),
    "missing": (
        r"(?<=\p{Ll}{2})[,;](?=\p{L}{2})|(?<=\p{Ll}{3})[.?!](?=\p{Lu}\p{Ll})",
        "A space is missing after this mark",
    ),
}
_SPACING_RULES = [(f"spacing.{kind}", regex.compile(pattern), message) for kind, (pattern, message) in _SPACING.items()]
_SPACE_BEFORE_MARK = regex.compile(r"(?<=\w)[ \u00a0\u202f]+([:;!?])(?=\s|$)")
_FRENCH_MARK = regex.compile(r"(?<=[\p{L})»]|\d(?!:\d)) ?([:;!?])(?=\s|$)|(?<=\S) ?(»)|(«)(?![\u00a0\u202f])")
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
        message = f"The bracket {bracket} has no partner"
        yield Finding("brackets.unpaired", Severity.WARNING, message, (at, at + 1), about=bracket)
    elif wanted and not _BRACKET.search(comparison.target.prose):
        yield Finding("brackets.missing", Severity.WARNING, "The source's brackets are missing", source_span=wanted[0])


@reading_entities
def check_quotes(comparison: Comparison) -> Iterator[Finding]:
    target = comparison.target
    if not (marks := _quotes(target)):
        return
    # A quotation may well open in one segment and close in the next.
    source = comparison.source
    if len(marks) % 2 and not len(_quotes(source)) % 2 and not len(_SINGLE_QUOTE.findall(source.prose)) % 2:
        yield Finding("quotes.unpaired", Severity.WARNING, "A quotation mark has no partner", marks[-1].span())
    elif pairs := quotation_marks(target.language):
        allowed = "".join(pairs) + '"' * allows_straight_quotes(target.language)
        if foreign := next((mark for mark in marks if mark[0] not in allowed), None):
            message = f"{language_name(target.language)} writes quotation marks as {'…'.join(pairs[0])}"
            yield Finding("quotes.style", Severity.NOTE, message, foreign.span())


@reading_entities
def check_spacing(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    for code, pattern, message in _SPACING_RULES:
        if (found := pattern.search(target.prose)) and not pattern.search(source.prose):
            yield Finding(code, Severity.WARNING, message, found.span())
    yield from _margins(source, target)
    if marks := marks_spaced_in(target.language):
        yield from _french_spaces(target, marks)
    elif (found := _SPACE_BEFORE_MARK.search(target.prose)) and target.language != "br":
        message = f"{language_name(target.language)} has no space before '{found[1]}'"
        if base_language(source.language) == "fr" or not _SPACE_BEFORE_MARK.search(source.prose):
            yield Finding("spacing.before-mark", Severity.WARNING, message, found.span(), about=found[1])


@reading_entities
def check_punctuation(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    yield from _ends(source, target)
    language = base_language(target.language)
    if language == "es":
        for opening, closing in ("¿?", "¡!"):
            if opening not in target.prose and (found := regex.search(rf"(?<=\w)\{closing}", target.prose)):
                message = f"'{closing}' needs an opening '{opening}'"
                yield Finding("punctuation.opening", Severity.WARNING, message, found.span(), about=closing)
    elif language in ("ja", "zh") and (found := _NARROW_MARK.search(target.prose)):
        message = f"'{found[0]}' should be a full-width mark"
        yield Finding("punctuation.width", Severity.NOTE, message, found.span(), about=found[0])


def _brackets(prose: str) -> tuple[list[tuple[int, int]], list[int]]:
    """The spans of pairs, and the offsets of brackets without a partner."""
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


def _margins(source: Side, target: Side) -> Iterator[Finding]:
    last = len(target.prose) - 1
    for name, there, here, at in (("start", source.prose[:1], target.prose[:1], 0),
                                  ("end", source.prose[-1:], target.prose[-1:], last)):  # fmt: skip
        if here == " " and not there.isspace():
            yield Finding(f"spacing.at-{name}", Severity.WARNING, f"There is a space at the {name}", (at, at + 1))
        elif there == " " and not here.isspace() and script_of(target.language) not in ("Hans", "Hant", "Jpan"):
            message = f"The source's space at the {name} is missing"
            yield Finding(f"spacing.missing-at-{name}", Severity.WARNING, message, (at, at + 1))


def _french_spaces(target: Side, marks: str) -> Iterator[Finding]:
    seen: set[str] = set()
    for found in _FRENCH_MARK.finditer(target.prose):
        if (mark := found[found.lastindex or 0]) in marks and mark not in seen:
            seen |= {"«", "»"} if mark in "«»" else {mark}
            message = f"French has a no-break space {'after' if mark == '«' else 'before'} '{mark}'"
            yield Finding("spacing.french", Severity.NOTE, message, found.span(), about=mark)


def _ends(source: Side, target: Side) -> Iterator[Finding]:
    (wanted, source_end), (found, end) = _end(source), _end(target)
    if wanted == found or not source.words or "Thai" in (script_of(source.language), script_of(target.language)):
        return
    if not wanted and found == "a full stop" and _ABBREVIATION.match(target.prose, 0, end):
        return
    if not found and wanted == "a full stop" and _SURE_ABBREVIATION.match(source.prose, 0, source_end):
        return
    if wanted == "a question mark" and target.prose[:end].endswith("か。"):
        return
    # Languages differ in which of these they use for an order or before a list.
    is_slight = wanted and found and "a question mark" not in (wanted, found)
    message = f"The source ends with {wanted or 'no mark'}, and the translation with {found or 'none'}"
    severity = Severity.NOTE if is_slight else Severity.WARNING
    yield Finding("punctuation.end", severity, message, (max(end - 1, 0), end))


def _end(side: Side) -> tuple[str, int]:
    """The name of the last mark, before any closing quotes and tags, and the offset after it."""
    trailer = _TRAILER.match(side.prose)
    end = trailer.start() if trailer else len(side.prose)
    if side.prose.endswith("...", 0, end):
        return "an ellipsis", end
    mark = side.prose[end - 1 : end]
    if mark in ":：,，;" and "\ufffc" in side.prose[end:]:
        return "", len(side.prose)  # it leads up to a variable
    return _END_OF.get("?" if mark == ";" and base_language(side.language) == "el" else mark, ""), end
