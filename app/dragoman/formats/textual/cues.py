"""The cues of an SRT or WebVTT file, cut into turns: the lines that one speaker has in one cue."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, takewhile

import regex

from dragoman.formats.document import Guesses
from dragoman.text.spreading import seam
from dragoman_messages.errors import DragomanError

TAG = r"</?[a-zA-Z][^<>]*>|<\d[\d:.]+>|\{(?:\\|\w:)[^{}]*\}"

_TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME})")
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|$)")
_MARGIN = re.compile(r"\s*(?:\{\\[^{}]*\})*(?P<voice><v[ .][^<>]*>)?(?P<dash>[-–—](?!\d|(?:\s|<[^<>]*>)*$))?\s*")
_CLOSED = regex.compile(r"(?r)[\p{Sentence_Terminal}…♪♫\])][\p{Pe}\p{Pf}\"']*")
_OPENS_TURN = regex.compile(r"(?:<[^<>]*>)*(?:[-–—]\s*[^\d\s]|<v[ .]|>>|&gt;&gt;|[\[♪♫]|\p{Lu}[\p{Lu} .]+:)")
_SIGN = regex.compile(r"(?=.*\p{Lu}{2})(?:[^\p{Ll}\p{Lo}]|ß)*(?<![,:])")
_ENCLOSED = re.compile(r"((?:<[a-zA-Z][^<>]*>)++).*</[^<>]*>")
# In SRT by the tags of SubStation Alpha; in WebVTT by the cue's settings.
_RAISED = re.compile(
    r"\\an[4-9]|\\a(?:[5-9]|1[01])\b|\\pos\(|\sline:(?:[0-4]?\d(?:\.\d+)?%|[0-7](?![\d.%]))|\svertical:"
)


@dataclass(frozen=True)
class Turn:
    """The lines that one speaker has in one cue. `start` and `end` are offsets in the file."""

    cue: int
    place: int  # among the turns of its cue
    is_alone: bool
    times: tuple[str, str]
    start: int
    end: int
    lines: list[str]  # with their tags, but without the dash or voice that begins the first
    voice: str
    has_dash: bool
    is_raised: bool  # placed away from the foot of the picture, as signs are

    @cached_property
    def lengths(self) -> list[int]:
        return [len(_words(line)) for line in self.lines]

    @cached_property
    def plain(self) -> str:
        return "".join(seam(one, two) + two if one else two for one, two in pairwise(["", *map(_words, self.lines)]))

    @property
    def begins(self) -> float:
        return _seconds(self.times[0])

    @property
    def ends(self) -> float:
        return _seconds(self.times[1])

    @property
    def seconds(self) -> float:
        return self.ends - self.begins

    @cached_property
    def style(self) -> frozenset[str]:
        """The tags that enclose all of its words."""
        found = _ENCLOSED.fullmatch(self.lines[0] if len(self.lines) == 1 else self.lines[0] + self.lines[-1])
        return frozenset(re.findall(TAG, found[1].lower()) if found else ())

    @property
    def colours(self) -> frozenset[str]:
        """Its style without italics and the like. Subtitles for the deaf give each speaker a colour."""
        return self.style - {"<i>", "<b>", "<u>"}

    @property
    def is_closed(self) -> bool:
        return _CLOSED.match(self.plain) is not None

    @property
    def is_self_contained(self) -> bool:
        """Whether its words may move to another cue: it has some, and no tags but whole pairs."""
        tags = re.findall(TAG, "".join(self.lines))
        return bool(self.plain) and sum(tag.startswith("</") for tag in tags) * 2 == len(tags)


def read_turns(text: str, guesses: Guesses) -> Iterator[Turn]:
    lines = list(_LINE.finditer(text))
    timings = [(at, found) for at, line in enumerate(lines) if "-->" in line[1] and (found := _TIMING.match(line[1]))]
    is_vtt = text.lstrip().startswith("WEBVTT")
    if not timings and text.strip() and not is_vtt:
        raise DragomanError("formats.no-subtitles")
    for cue, ((at, timing), (following, _)) in enumerate(pairwise([*timings, (len(lines), None)]), 1):
        shown = _shown(lines[at + 1 : following], is_vtt, following == len(lines))
        sizes: list[int] = guesses.setdefault(f"cue {cue}", list(_turn_sizes([line[1] for line in shown])))
        is_raised = any(_RAISED.search(line[1]) for line in (lines[at], *shown[:1]))
        remaining = iter(shown)
        for place, size in enumerate(sizes):
            if timing and (own := list(islice(remaining, size))) and (margin := _MARGIN.match(own[0][1])):
                texts = [own[0][1][margin.end() :], *(line[1] for line in own[1:])]
                kept = texts[-1].rstrip().removesuffix("</v>" if margin["voice"] else "")
                start, end = own[0].start() + margin.end(), own[-1].end(1) - len(texts[-1]) + len(kept)
                texts = [line.strip() for line in (*texts[:-1], kept)]
                times = timing[1], timing[2]
                voice, has_dash = margin["voice"] or "", bool(margin["dash"])
                yield Turn(cue, place, len(sizes) == 1, times, start, end, texts, voice, has_dash, is_raised)


def is_sign(words: str) -> bool:
    """Tell whether this is writing in the picture, which subtitlers give in capitals and without a stop."""
    return _SIGN.fullmatch(words) is not None and not _CLOSED.match(words)


def _shown(lines: list[re.Match[str]], is_vtt: bool, is_last: bool) -> list[re.Match[str]]:
    """Return the cue's text among the lines between two timings. SRT players allow blank lines in it."""
    if is_vtt:
        lines = list(takewhile(lambda line: line[1], lines))
    elif lines and not is_last and lines[-1][1].strip().isdecimal():
        lines = lines[:-1]
    return [line for line in lines if line[1].strip()]


def _turn_sizes(lines: list[str]) -> Iterator[int]:
    size = 1
    for above, below in pairwise(lines):
        is_over = _CLOSED.match(_words(above)) or (is_sign(_words(above)) and not _words(below).isupper())
        if _OPENS_TURN.match(below.strip()) or (is_over and not _words(below)[:1].islower()):
            yield size
            size = 0
        size += 1
    yield size


def _words(line: str) -> str:
    return re.sub(TAG, "", line).strip()


def _seconds(time: str) -> float:
    clock, fraction = re.split(r"[.,]|(?<=:\d\d:\d\d):|$", f"{time}.0", maxsplit=2)[:2]
    return sum(int(part) * 60.0**power for power, part in enumerate(clock.split(":")[::-1])) + float(f"0.{fraction}")
