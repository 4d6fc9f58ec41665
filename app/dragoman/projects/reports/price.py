"""What a job costs, from the price of a new word."""

import re
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_WRITTEN = re.compile(r"([^\d.,\-−]{0,8}?)\s*(\d{0,6}[.,]?\d{1,5})\s*([^\d.,\-−]{0,8})")


class Price(NamedTuple):
    per_word: Decimal
    currency: str

    def quote(self, weighted_words: float) -> Message:
        total = (self.per_word * Decimal(str(weighted_words))).quantize(Decimal("0.01"), ROUND_HALF_UP)
        words = f"{weighted_words:,.2f}".rstrip("0").removesuffix(".")
        unit = f" {self.currency}".rstrip()
        return Message("projects.quote", total=f"{total:,}{unit}", words=words, price=f"{self.per_word}{unit}")


def parse_price(typed: str) -> Price:
    """Read a price such as 0.12, 0,12 € or USD 0.145."""
    if not (found := _WRITTEN.fullmatch(typed.strip())) or (found[1] and found[3]):
        raise DragomanError("projects.not-a-price", typed=typed)
    if re.fullmatch(r"[1-9]\d*[.,]\d{3}", found[2]):
        raise DragomanError("projects.ambiguous-price", typed=typed)
    return Price(Decimal(found[2].replace(",", ".")), found[1] or found[3])
