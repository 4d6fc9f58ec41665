"""A measurement beside its target, and printing them."""

from collections.abc import Iterable
from dataclasses import dataclass

MISSED = "MISSED"


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        line = f"{self.name:<78}{self.value:>10{'.4g' if abs(self.value) < 1000 else ',.0f'}} {self.unit:<9}"
        if self.at_least is not None:
            return f"{line}target >= {self.at_least:g}: {'met' if self.value >= self.at_least else MISSED}"
        if self.at_most is not None:
            return f"{line}target <= {self.at_most:g}: {'met' if self.value <= self.at_most else MISSED}"
        return line.rstrip()


def show(figures: Iterable[Figure]) -> None:
    for figure in figures:
        print(figure, flush=True)
