"""What a flag promises: the risk from which a segment is flagged, by default or for a chosen share of misses."""

import json
import random
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Levenshtein

from dragoman.text.words import find_words
from dragoman_models.languages import base_language

Item = TypeVar("Item")

SHIPPED = Path(__file__).with_suffix(".json")
SERIOUS_FROM = 0.3  # the share of a draft's words that were edited
# With so many seriously wrong drafts of the translator's own, the shipped ones no longer count.
ENOUGH_SERIOUS = 40

DRAFT_THRESHOLD = 0.36
# People translate more freely than engines, which the model takes for risk, and they err far less often.
TRANSLATOR_THRESHOLD = 0.8
# Where LaBSE estimates the risk, no check of meaning finds what a person has left out.
TRANSLATOR_THRESHOLD_WITH_LABSE = 0.55


class ReviewedDraft(NamedTuple):
    """A draft that was picked at random and read closely."""

    risk: float
    edited: float  # see edit_rate


def default_threshold(by_machine: bool) -> float:
    """Return the risk from which a segment is flagged. Text of unknown origin counts as a person's."""
    return DRAFT_THRESHOLD if by_machine else TRANSLATOR_THRESHOLD


def edit_rate(draft: str, final: str) -> float:
    """Return the words inserted, deleted or replaced, as a share of the final translation's, and 1 at most."""
    before, after = ([word.text.casefold() for word in find_words(text)] for text in (draft, final))
    return min(Levenshtein.distance(before, after) / max(len(after), 1), 1)


def threshold_for(
    missed: float, source_language: str, target_language: str, reviews: Iterable[ReviewedDraft] = ()
) -> float:
    """Return the highest threshold that should leave at most this share of seriously wrong drafts unflagged.

    This is conformal risk control. Shipped drafts make up the number until there are enough of the translator's own.
    """
    weighted = [(review.risk, 1.0) for review in reviews if review.edited >= SERIOUS_FROM]
    count = max(len(weighted), ENOUGH_SERIOUS)
    if lacking := count - len(weighted):
        shipped = _shipped(source_language, target_language)
        weighted += [(risk, lacking / len(shipped)) for risk in shipped]
    weighted.sort()
    # The next serious draft is as likely to fall into any one of the count + 1 gaps between these as into another.
    ranks = accumulate(weight for _, weight in weighted)
    allowed = missed * (count + 1) + 1e-9
    return max((risk for (risk, _), rank in zip(weighted, ranks, strict=True) if rank <= allowed), default=0.0)


def sample_to_review(drafts: Sequence[Item], size: int, seed: int) -> list[Item]:
    """Pick drafts at random, in their order. Flagged rows get more attention, so their edits would mislead."""
    picked = random.Random(seed).sample(range(len(drafts)), min(size, len(drafts)))
    return [drafts[index] for index in sorted(picked)]


@cache
def _shipped(source_language: str, target_language: str) -> list[float]:
    """Return the risks of seriously wrong drafts that the model was not trained on: this pair's, or else all."""
    pairs: dict[str, list[float]] = json.loads(SHIPPED.read_bytes())
    own = pairs.get(f"{base_language(source_language)}-{base_language(target_language)}")
    return own or [risk for risks in pairs.values() for risk in risks]
