"""A document's preview as the window receives it."""

import pickle
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.formats.preview.blocks import Block, PageKind


class PreviewStrip(NamedTuple):
    """The least that is laid out at once: a paragraph, a slide, or the rows of a table that its cells join."""

    block: Block
    is_on_paper: bool
    units: frozenset[int]


@dataclass(frozen=True)
class DocumentPreview:
    kind: PageKind
    width: float
    height: float  # of a slide
    packed: list[bytes]  # each strip is pickled by itself, so that the window unpacks only those that it shows
    heights: list[float]  # guesses
    strip_of: dict[int, int]  # the first strip that shows each unit
    is_whole: bool = True  # or else an excerpt

    def strip(self, at: int) -> PreviewStrip:
        strip: PreviewStrip = pickle.loads(self.packed[at])
        return strip
