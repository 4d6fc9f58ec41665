"""How far two translations agree in their wording. Every candidate meets every other, so each is counted just once."""

from collections import Counter


def character_grams(text: str) -> Counter[str]:
    return Counter(text[at : at + 4] for at in range(len(text)))


def agreement(candidate: Counter[str], other: Counter[str]) -> float:
    """Return the agreement, from 0 to 1. Recall outweighs precision, so that leaving something out does not pay."""
    return 5 * (candidate & other).total() / (4 * other.total() + candidate.total() or 1)
