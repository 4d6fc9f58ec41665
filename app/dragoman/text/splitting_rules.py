"""A client's own way of splitting: an SRX file, or a list of abbreviations."""

from collections import defaultdict
from functools import partial
from itertools import groupby
from typing import NamedTuple

import regex

from dragoman.text.decoding import decode
from dragoman.text.markup import Element, parse_xml
from dragoman.text.sentences import Rules, sentence_starts
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import with_region

MAX_BYTES = 10 << 20
_SECONDS_A_RULE = 5
_LOOK_BACK = 60

# What Java and ICU write otherwise than Python does.
_ESCAPE = regex.compile(r"\\(?:Q(?P<quoted>.*?)(?:\\E|$)|x\{(?P<code>[0-9A-Fa-f]{1,6})\}|p\{java(?P<java>\w+)\}|.)")
_ESCAPES = {r"\z": r"\Z", r"\Z": "$", r"\e": r"\x1b"}
_SIDES = "{*}beforebreak", "{*}afterbreak"
_SPACE = regex.compile(r"\s*")


def parse_rules(data: bytes) -> Rules:
    """Return the rules in a file. SRX patterns are compiled, and may be refused, when a language first needs them."""
    text = decode(data).text if data else ""
    if text.lstrip().startswith("<"):
        return _Srx(parse_xml(data).getroot()).sentence_starts
    entries = [entry for line in text.splitlines() if line[:1] != "#" for entry in regex.split("[,;\t]", line)]
    words = [found for entry in entries if (found := entry.strip().strip('"').split())]
    if not words:
        raise DragomanError("text.no-abbreviations")
    # Each stop of "op. cit." is asked about, with or without the space.
    forms = (form for entry in words for form in ("".join(entry), entry[-1], *(w for w in entry if w[-1] == ".")))
    return partial(sentence_starts, abbreviations=frozenset(form.removesuffix(".") for form in forms))


class _Rule(NamedTuple):
    breaks: bool
    before: str
    after: str


class _Step(NamedTuple):
    """A break rule's pattern ends at each place that it finds. An exception's is tried at those places alone."""

    breaks: bool
    pattern: regex.Pattern[str]


class _Srx:
    """SRX 1.0 and 2.0. At each place, the first rule that matches decides."""

    def __init__(self, root: Element) -> None:
        self._maps = [
            (each.get("languagepattern", ""), each.get("languagerulename")) for each in root.iter("{*}languagemap")
        ]
        self._rules = {each.get("languagerulename"): each for each in root.iter("{*}languagerule")}
        if not self._maps or not self._rules:
            raise DragomanError("text.not-srx")
        self._cascades = root.find("{*}header[@cascade='yes']") is not None
        # Okapi's files may hold only the corrections to a standard splitter.
        self._corrects = root.find("{*}header/*[@useIcu4jBreakRules='yes']") is not None
        self._steps: dict[str, list[_Step] | None] = {}

    def sentence_starts(self, plain: str, language: str) -> list[int]:
        if language not in self._steps:
            self._steps[language] = self._compiled(language)
        if (steps := self._steps[language]) is None:
            return sentence_starts(plain, language)
        try:
            breaks = self._breaks(plain, language, steps)
        except TimeoutError as error:
            raise DragomanError("text.rule-too-slow", opening=plain[:40]) from error
        starts = {found.end() for at in breaks if (found := _SPACE.match(plain, at))}
        first = len(plain) - len(plain.lstrip())
        return sorted(start for start in starts if first < start < len(plain))

    def _breaks(self, plain: str, language: str, steps: list[_Step]) -> set[int]:
        places: dict[int, set[int]] = {}  # each break, with the places at which an exception may forbid it
        if self._corrects:
            for start in sentence_starts(plain, language):
                end = start
                while plain[end - 1].isspace():
                    end -= 1
                places[end] = {end, start}
        for breaks, pattern in reversed(steps):
            if breaks:
                places |= {found.end(): {found.end()} for found in pattern.finditer(plain, timeout=_SECONDS_A_RULE)}
            else:
                places = {
                    place: tried
                    for place, tried in places.items()
                    if not any(pattern.match(plain, at, timeout=_SECONDS_A_RULE) for at in tried)
                }
        return set(places)

    def _compiled(self, language: str) -> list[_Step] | None:
        """Return the steps for a language, or None where the file has no rules for it."""
        spellings = {language, with_region(language), with_region(language).replace("-", "_")}
        names = [
            name
            for pattern, name in self._maps
            if name in self._rules and any(map(_compile(f"(?i){_in_python(pattern)}").fullmatch, spellings))
        ]
        rules = [
            _Rule(rule.get("break") != "no", *(_in_python(rule.findtext(side) or "") for side in _SIDES))
            for name in (names if self._cascades else names[:1])
            for rule in self._rules[name].iterchildren("{*}rule")
        ]
        steps: list[_Step] = []
        for breaks, run in groupby(rules, lambda rule: rule.breaks):
            if breaks:
                steps += [_Step(True, _compile(f"(?:{rule.before})(?={rule.after})")) for rule in run]
            else:
                steps.append(_Step(False, _exceptions(list(run))))
        return steps if names else None


def _exceptions(rules: list[_Rule]) -> regex.Pattern[str]:
    """Compile these exceptions into one pattern, as a language may have a thousand."""
    befores: defaultdict[str, list[str]] = defaultdict(list)
    for rule in rules:
        # A look-behind runs backwards, so a pattern with a back reference is run forwards from a little earlier.
        forwards = rf"(?=(?:{rule.before})\G)(?s:.){{0,{_LOOK_BACK}}}"
        befores[rule.after].append(forwards if regex.search(r"\\[1-9]", rule.before) else f"(?:{rule.before})")
    # (?| numbers each branch's groups from 1, as back references expect.
    merged = "|".join(f"(?<=(?|{'|'.join(each)}))(?={after})" for after, each in befores.items())
    try:
        return _compile(f"(?|{merged})")
    except DragomanError:
        for rule in rules:
            _compile(rule.before)
            _compile(rule.after)
        raise


def _compile(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern, regex.VERSION1)
    except (regex.error, OverflowError, RecursionError) as error:
        raise DragomanError("text.rule-invalid", rule=repr(pattern[:80]), reason=error) from error


def _in_python(pattern: str) -> str:
    def converted(escape: regex.Match[str]) -> str:
        if escape["quoted"] is not None:
            return regex.escape(escape["quoted"])
        if escape["code"]:
            return rf"\U{int(escape['code'], 16):08X}"
        return rf"\p{{{escape['java']}}}" if escape["java"] else _ESCAPES.get(escape[0], escape[0])

    return _ESCAPE.sub(converted, pattern)
