"""The bands of a quote, their rates, and the price of a word."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from typing import NamedTuple

from dragoman.library.user_data import RATES
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


class Band(StrEnum):
    CONTEXT = "context"
    REPETITIONS = "repetitions"
    EXACT = "100"
    FUZZY_95 = "95-99"
    FUZZY_85 = "85-94"
    FUZZY_75 = "75-84"
    INTERNAL = "internal"  # no match of 75 in a memory, but one with an earlier segment of the job
    FUZZY_50 = "50-74"
    NEW = "new"
    LOCKED = "locked"

    @property
    def label(self) -> Message:
        return Message(_LABELS.get(self, "projects.band.range"), range=self.value)


_LABELS = {
    Band.CONTEXT: "projects.band.context",
    Band.REPETITIONS: "projects.band.repetitions",
    Band.INTERNAL: "projects.band.internal",
    Band.NEW: "projects.band.new",
    Band.LOCKED: "projects.band.locked",
}


Rates = Mapping[Band, float]  # per cent of the price of a new word

DEFAULT_RATES: Rates = dict(zip(Band, (10, 25, 25, 50, 60, 75, 75, 100, 100, 0), strict=True))

FLOORS = (
    (101, Band.CONTEXT), (100, Band.EXACT), (95, Band.FUZZY_95), (85, Band.FUZZY_85), (75, Band.FUZZY_75),
    (50, Band.FUZZY_50), (0, Band.NEW),
)  # fmt: skip
_PRICE = re.compile(r"([^\d.,\-−]{0,8}?)\s*(\d{0,6}[.,]?\d{1,5})\s*([^\d.,\-−]{0,8})")


def band_of(score: int) -> Band:
    return next(band for floor, band in FLOORS if score >= floor)


def parse_rate(typed: str) -> float:
    """Read a percentage such as 60, 12,5 or 30%."""
    with suppress(ValueError):
        if 0 <= (rate := float(typed.replace(",", ".").replace("%", ""))) <= 1000:
            return int(rate) if rate.is_integer() else rate
    raise DragomanError("projects.not-a-rate")


def save_rates(rates: Rates) -> None:
    RATES.set({band.value: rate for band, rate in rates.items()})


def saved_rates() -> dict[Band, float]:
    """Return the user's grid of rates."""
    saved = RATES.get()
    return {
        band: rate if isinstance(rate := saved.get(band), int | float) else default
        for band, default in DEFAULT_RATES.items()
    }


class AnalysedSegment(NamedTuple):
    text: Text
    key: str
    locked: bool


class Price(NamedTuple):
    per_word: Decimal
    currency: str

    def quote(self, *weighted_words: float) -> Message:
        """Price some weighted words. Several amounts are priced one by one, so that a quote's lines add up."""
        amounts = (self.per_word * Decimal(str(each)) for each in weighted_words)
        total = sum(amount.quantize(Decimal("0.01"), ROUND_HALF_UP) for amount in amounts)
        words = f"{sum(weighted_words):,.2f}".rstrip("0").removesuffix(".")
        unit = f" {self.currency}".rstrip()
        return Message("projects.quote", total=f"{total:,}{unit}", words=words, price=f"{self.per_word}{unit}")


def parse_price(typed: str) -> Price:
    """Read a price such as 0.12, 0,12 € or USD 0.145."""
    if not (found := _PRICE.fullmatch(typed.strip())) or (found[1] and found[3]):
        raise DragomanError("projects.not-a-price", typed=typed)
    if re.fullmatch(r"[1-9]\d*[.,]\d{3}", found[2]):
        raise DragomanError("projects.ambiguous-price", typed=typed)
    return Price(Decimal(found[2].replace(",", ".")), found[1] or found[3])
