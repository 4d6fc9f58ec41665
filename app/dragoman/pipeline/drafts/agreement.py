"""How far two translations agree in their wording."""

from collections import Counter


def grams(text: str) -> Counter[str]:
    return Counter(text[at : at + 4] for at in range(len(text)))


def chrf(candidate: Counter[str], reference: Counter[str]) -> float:
    """Recall counts for more than precision, so that leaving something out does not pay."""
    return 5 * (candidate & reference).total() / (4 * reference.total() + candidate.total() or 1)
