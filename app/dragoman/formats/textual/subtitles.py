"""SRT and WebVTT. A sentence that spans cues is one unit, and its translation is spread back over them."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import regex

from dragoman.formats.document import Slot
from dragoman.formats.textual.cues import TAG, Turn, read_turns
from dragoman.formats.textual.html_elements import FORMATTING
from dragoman.formats.textual.inline import Inline, Mark, trimmed
from dragoman.formats.textual.splicing import TextFile
from dragoman.text.spreading import seam, spread
from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman_models.languages import base_language, find_language


class Limits(NamedTuple):
    line: int  # characters
    speed: int  # characters a second


_USUAL_LIMITS = Limits(42, 20)
_LIMITS = {"ja": Limits(16, 7), "ko": Limits(16, 12), "zh": Limits(16, 9), "yue": Limits(16, 9), "th": Limits(35, 20)}
_LONGEST_PAUSE = 2.5  # seconds within a sentence
_MOST_CUES, _MOST_UNPUNCTUATED_CUES = 10, 3
_PULL = 0.3  # of a part's length, by which a cut moves to reach a comma or a full stop
_JOINER = "\u2060"  # SRT has no escapes; this invisible character keeps text from reading as a tag or a time

_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)
_NEW_SPEAKER = regex.compile(r"[-–—\[(♪♫>]|\p{Lu}[\p{Lu} .]+:")


class Subtitles(TextFile):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._is_vtt = self.file.text.lstrip().startswith("WEBVTT")
        self._header = _LANGUAGE.search(self.file.text.partition("-->")[0]) if self._is_vtt else None
        self.source_language = find_language(self._header[1]) if self._header else None

    def slots(self, target_language: str | None) -> Iterator[Slot]:
        limits = _LIMITS.get(base_language(target_language or ""), _USUAL_LIMITS)
        turns = list(read_turns(self.file.text, self.guesses))
        sizes: list[int] = self.guesses.setdefault("turns in each unit", [])
        sizes += [] if sizes else _sentence_sizes(turns)
        remaining = iter(turns)
        for size in sizes:
            if not (group := list(islice(remaining, size))):
                break
            address = f"{group[0].cue}.{group[0].place + 1}"
            inline = self._inline(group[: self.guesses.get(f"{address} used")])
            # A source that is over the limits leaves its translation as much room.
            room = sum(min(limits.line * _most_lines(turn), limits.speed * turn.seconds) for turn in group)
            room = max(room, len(inline.source.plain) * limits.line / _USUAL_LIMITS.line)
            times = f"{group[0].times[0]} to {group[-1].times[1]}" + f", over {size} cues" * (size > 1)
            write = partial(self._write, address, inline, group, limits)
            for slot in inline.slots(address, self.guesses, write, max_length=int(room), notes=(times,)):
                yield replace(slot, appearance=partial(_appearance, inline))

    def save(self, source_language: str, target_language: str) -> bytes:
        if self._header:
            self.file.replace(*self._header.span(1), [target_language])
        return super().save(source_language, target_language)

    def _inline(self, turns: Sequence[Turn]) -> Inline[str]:
        items: list[str | Mark[str]] = []
        before = ""
        for line in (line for turn in turns for line in turn.lines):
            first = len(items)
            for number, piece in enumerate(re.split(f"({TAG})", line)):
                if piece:
                    items.append(_mark(piece) if number % 2 else self._unescaped(piece))
            words = "".join(item for item in items[first:] if isinstance(item, str))
            # With no space between, italics that one line closes and the next opens again become one pair.
            if first and isinstance(items[first - 1], Mark):
                first = next((at for at in range(first, len(items)) if isinstance(items[at], str)), first)
            items.insert(first, seam(before, words) if before else "")
            before = words or before
        return Inline(trimmed(items))

    def _write(self, address: str, inline: Inline[str], turns: list[Turn], limits: Limits, text: Text) -> None:
        text = Text(re.sub(r"[\t\r\n]", " ", text.plain), _in_time_order(text))
        shares = _cut(text, spread(text.plain, [sum(turn.lengths) + len(turn.lines) - 1 for turn in turns], _PULL))
        self.guesses[f"{address} used"] = len(shares)
        for number, turn in enumerate(turns):
            # With fewer words than cues, the last words stay on the screen.
            share = shares[min(number, len(shares) - 1)]
            lines = [self._spelled(line, inline) for line in _cut(share, _line_ends(share.plain, turn, limits), False)]
            self.file.replace(turn.start, turn.end, [self.file.line_end.join(line or _JOINER for line in lines)])
            self.guesses[f"cue {turn.cue}"][turn.place] = len(lines)

    def _spelled(self, line: Text, inline: Inline[str]) -> str:
        parts = (self._escaped(part) if isinstance(part, str) else inline.mark(part).native for part in line.parts())
        return "".join(parts).strip()

    def _escaped(self, plain: str) -> str:
        if self._is_vtt:
            return html.escape(plain, quote=False).replace("{\\", f"{{{_JOINER}\\")
        return re.sub(r"(?<=<)(?=[/\w])|(?<=\{)(?=\\|\w:)|(?<=--)(?=>)", _JOINER, plain)

    def _unescaped(self, written: str) -> str:
        return (html.unescape(written) if self._is_vtt else written).replace(_JOINER, "")


def _mark(tag: str) -> Mark[str]:
    if not (found := re.match(r"<(/?)([a-zA-Z]+)", tag)):
        return Mark(TagKind.ANCHOR, "time" if tag.startswith("<") else "position", tag)
    name = found[2].lower()
    label = FORMATTING.get(name, "speaker" if name == "v" else "formatting")
    return Mark(TagKind.CLOSE if found[1] else TagKind.OPEN, label, tag, name, tag)


def _appearance(inline: Inline[str], text: Text) -> object:
    """The dash and the tags that begin a line are no part of its unit, whoever put them there."""
    parts = (re.sub("[-–—\u2060]", "", part) if isinstance(part, str) else part for part in text.parts())
    return inline.appearance(Text.of(part for part in parts if isinstance(part, str) or inline.mark(part).name))


def _sentence_sizes(turns: Sequence[Turn]) -> Iterator[int]:
    is_punctuated = sum(turn.is_closed for turn in turns) > len(turns) / 5
    size = 1
    for before, after in pairwise(turns):
        opening = after.plain.lstrip(".… ")
        if opening[:1].islower():
            goes_on = not before.is_closed or before.plain.endswith(("...", "…"))
        else:
            goes_on = not before.is_closed and (
                is_punctuated or before.plain.endswith(",") or not opening[:1].isupper()
            )
            goes_on = goes_on or before.plain.endswith((" Mr.", " Mrs.", " Ms.", " Dr."))
        follows = after.cue == before.cue + 1 and -0.1 < after.begins - before.ends < _LONGEST_PAUSE
        is_same_voice = after.voice in ("", before.voice) and not after.has_dash and not _NEW_SPEAKER.match(after.plain)
        has_room = size < (_MOST_CUES if is_punctuated else _MOST_UNPUNCTUATED_CUES)
        if goes_on and follows and is_same_voice and has_room and before.is_self_contained and after.is_self_contained:
            size += 1
        else:
            yield size
            size = 1
    yield size


def _most_lines(turn: Turn) -> int:
    return max(len(turn.lines), 2 if turn.is_alone else 1)


def _line_ends(plain: str, turn: Turn, limits: Limits) -> list[tuple[int, int]]:
    """As many lines as there were, or two in place of one that has grown too long."""
    if len(plain) == len(turn.plain):
        return spread(plain, turn.lengths)
    lengths = [1] * (_most_lines(turn) if len(plain) > limits.line else len(turn.lines))
    cuts = spread(plain, lengths, _PULL)
    edges = pairwise([0, *(start for start, _ in cuts), len(plain)])
    return cuts if all(end - start <= limits.line for start, end in edges) else spread(plain, lengths)


def _in_time_order(text: Text) -> tuple[Tag, ...]:
    """Times within a cue must rise, wherever the words have gone."""
    numbers = iter(sorted(tag.number for tag in text.tags if tag.label == "time"))
    return tuple(tag.numbered(next(numbers)) if tag.label == "time" else tag for tag in text.tags)


def _cut(text: Text, gaps: Sequence[tuple[int, int]], closes_pairs: bool = True) -> list[Text]:
    """The stretches between the gaps. A pair that crosses one is closed before it and opened again after it."""
    stretches: list[Text] = []
    open_pairs: list[Tag] = []
    tags = list(reversed(text.tags))
    for (_, start), (end, _) in pairwise([(0, 0), *gaps, (len(text.plain), 0)]):
        parts: list[Part] = [*open_pairs] if closes_pairs else []
        is_last = len(stretches) == len(gaps)
        while tags and (
            is_last or tags[-1].offset < end or (tags[-1].offset == end and tags[-1].kind is TagKind.CLOSE)
        ):
            tag = tags.pop()
            parts += text.plain[start : tag.offset], tag
            start = max(start, tag.offset)
            open_pairs = [*open_pairs, tag] if tag.kind is TagKind.OPEN else open_pairs[: -1 if tag.is_paired else None]
        closings = [tag.as_kind(TagKind.CLOSE) for tag in reversed(open_pairs)] if closes_pairs else []
        stretches.append(Text.of([*parts, text.plain[start:end], *closings]))
    return stretches
