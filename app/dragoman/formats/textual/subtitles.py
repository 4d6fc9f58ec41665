"""SRT and WebVTT. A sentence that spans cues is one unit, and its translation is spread back over them."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from dragoman.formats.document import Fault, Slot
from dragoman.formats.places import UnitPlace
from dragoman.formats.textual.cue_layout import cue_faults, cut, limits_for, line_ends, share_among_turns
from dragoman.formats.textual.cue_sentences import sentence_sizes
from dragoman.formats.textual.cues import TAG, Turn, read_turns
from dragoman.formats.textual.html_elements import FORMATTING
from dragoman.formats.textual.inline import Inline, Markup, trimmed
from dragoman.formats.textual.splicing import TextFile
from dragoman.formats.units import Origin, SegmentText, Translation, Unit
from dragoman.text.emphasis import Emphasis
from dragoman.text.spreading import seam
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_models.languages import find_language

_JOINER = "\u2060"  # SRT has no escapes; this invisible character keeps text from reading as a tag or a time

_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)
_DASH = re.compile(r"[-–—](?!\d) *(?=\S)")
_CUE = UnitPlace(formatting=Emphasis.BOLD | Emphasis.ITALIC | Emphasis.UNDERLINE)
_TYPED = Origin.PERSON, Origin.MEMORY, Origin.REPEAT


class _Written(NamedTuple):
    address: str
    lines: list[str]  # as they show


class Subtitles(TextFile):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._is_vtt = self.file.text.lstrip().startswith("WEBVTT")
        self._header = _LANGUAGE.search(self.file.text.partition("-->")[0]) if self._is_vtt else None
        self.source_language = find_language(self._header[1]) if self._header else None
        self._limits = limits_for(None)
        self._turns: list[Turn] = []
        self._written: dict[int, dict[int, _Written]] = {}  # by cue, and by the turn's place in it

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        self._limits = limits_for(target_language)
        self._turns = list(read_turns(self.file.text, self.guesses))
        sizes: list[int] = self.guesses.setdefault("turns in each unit", [])
        if not sizes:
            sizes += sentence_sizes(self._turns)
        remaining = iter(self._turns)
        for size in sizes:
            if not (group := list(islice(remaining, size))):
                break
            address = f"{group[0].cue}.{group[0].place + 1}"
            inline = self._inline([group[at] for at in self.guesses.get(f"{address} used", range(len(group)))])
            if inline.source.plain.strip():
                room = sum(map(self._limits.room, group)) + size - 1
                times = f"{group[0].times[0]} to {group[-1].times[1]}" + (f", over {size} cues" if size > 1 else "")
                unit = Unit(
                    address, inline.source, divisible=inline.divisible, notes=(times,), max_length=room, place=_CUE
                )
                yield Slot(unit, partial(self._write, address, inline, group), partial(_appearance, inline))

    def save(self, source_language: str, target_language: str) -> bytes:
        if self._header:
            self.file.replace(*self._header.span(1), [target_language])
        for cue, turns in groupby(self._turns, lambda turn: turn.cue):
            if cue in self._written:
                self.faults += self._faults(list(turns))
        return super().save(source_language, target_language)

    def _inline(self, turns: Sequence[Turn]) -> Inline[str]:
        items: list[str | Markup[str]] = []
        before = ""
        for line in (line for turn in turns for line in turn.lines):
            first = len(items)
            for number, piece in enumerate(re.split(f"({TAG})", line)):
                if piece:
                    items.append(_mark(piece) if number % 2 else self._unescaped(piece))
            words = "".join(item for item in items[first:] if isinstance(item, str))
            # With no space between, italics that one line closes and the next opens again become one pair.
            if first and isinstance(items[first - 1], Markup):
                first = next((at for at in range(first, len(items)) if isinstance(items[at], str)), first)
            items.insert(first, seam(before, words) if before else "")
            before = words or before
        return Inline(trimmed(items))

    def _write(self, address: str, inline: Inline[str], turns: list[Turn], translation: Translation) -> None:
        if translation.text == inline.source:
            return
        plain = re.sub("[\r\x85\u2028\u2029]", "\n", translation.text.plain.replace("\t", " "))
        text = Text(plain, _in_time_order(translation.text))
        sources = [self._shown(*turn.lines) for turn in turns]
        rooms = [self._limits.room(turn) for turn in turns]
        places = share_among_turns(SegmentText(inline.source.plain, plain), translation.segments, sources, rooms)
        gaps = [(one.end, other.start) for one, other in pairwise(places.values())]
        shares = dict(zip(places or [0], cut(text, gaps, closes_pairs=True), strict=True))
        self.guesses[f"{address} used"] = list(shares)
        words = next(iter(shares.values()))
        for at, turn in enumerate(turns):
            # With fewer words than cues, the last words stay on the screen.
            words = shares.get(at, words)
            lines = self._write_turn(turn, words, inline, keeps_shape=translation.origin not in _TYPED)
            self._written.setdefault(turn.cue, {})[turn.place] = _Written(address, lines)

    def _write_turn(self, turn: Turn, text: Text, inline: Inline[str], *, keeps_shape: bool) -> list[str]:
        text = text.replaced(len(text.plain.rstrip()), len(text.plain), "")
        text = text.replaced(0, len(text.plain) - len(text.plain.lstrip()), "")
        if turn.has_dash and (dash := _DASH.match(text.plain)):
            text = text.replaced(0, dash.end(), "")
        lines = cut(text, line_ends(text.plain, turn, self._limits, keeps_shape=keeps_shape), closes_pairs=False)
        spelled = [self._spelled(line, inline) or _JOINER for line in lines]
        self.file.replace(turn.start, turn.end, [self.file.line_end.join(spelled)])
        self.guesses[f"cue {turn.cue}"][turn.place] = len(lines)
        return [line.plain for line in lines]

    def _faults(self, turns: Sequence[Turn]) -> Iterator[Fault]:
        """Return the limits that one cue is over, as faults of the unit that has the most words in it."""
        cue, written = turns[0], self._written[turns[0].cue]
        before: list[str] = []
        after: list[str] = []
        for turn in turns:
            source = [self._shown(line) for line in turn.lines]
            target = written[turn.place].lines if turn.place in written else source
            dash = "- " if turn.has_dash else ""
            before += dash + source[0], *source[1:]
            after += dash + target[0], *target[1:]
        address = max(written.values(), key=lambda each: len("".join(each.lines))).address
        return cue_faults(address, cue, after, before, self._limits)

    def _shown(self, *lines: str) -> str:
        return " ".join("".join(map(self._unescaped, re.split(TAG, line))) for line in lines)

    def _spelled(self, line: Text, inline: Inline[str]) -> str:
        parts = (self._escaped(part) if isinstance(part, str) else _native(inline, part) for part in line.parts())
        return "".join(parts).strip()

    def _escaped(self, plain: str) -> str:
        if self._is_vtt:
            return html.escape(plain, quote=False).replace("{\\", f"{{{_JOINER}\\")
        return re.sub(r"(?<=<)(?=[/\w])|(?<=\{)(?=\\|\w:)|(?<=--)(?=>)", _JOINER, plain)

    def _unescaped(self, written: str) -> str:
        return (html.unescape(written) if self._is_vtt else written).replace(_JOINER, "")


def _native(inline: Inline[str], tag: Tag) -> str:
    return inline.mark(tag).as_element if tag.is_added else inline.mark(tag).native


def _mark(tag: str) -> Markup[str]:
    if not (found := re.match(r"<(/?)([a-zA-Z]+)", tag)):
        return Markup(TagKind.ANCHOR, "time" if tag.startswith("<") else "position", tag)
    name = found[2].lower()
    label = FORMATTING.get(name, "speaker" if name == "v" else "formatting")
    return Markup(TagKind.CLOSE if found[1] else TagKind.OPEN, label, tag, name, tag)


def _appearance(inline: Inline[str], text: Text) -> object:
    """Return how a text looks without the dashes and tags that begin lines, which are no part of a unit."""
    parts = (re.sub("[-–—\u2060]", "", part) if isinstance(part, str) else part for part in text.parts())
    return inline.appearance(Text.of(part for part in parts if isinstance(part, str) or inline.mark(part).name))


def _in_time_order(text: Text) -> tuple[Tag, ...]:
    """Return the tags with those for times in rising order, as a cue needs wherever the words have gone."""
    numbers = iter(sorted(tag.number for tag in text.tags if tag.label == "time"))
    return tuple(tag.numbered(next(numbers)) if tag.label == "time" else tag for tag in text.tags)
