"""A request as an NMT model's tokens, and the model's tokens as text again."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from dragoman_engines.contract import Request, SentencePair
from dragoman_engines.nmt.restoring import GAP, Restorer
from dragoman_models.families import UNKNOWN
from dragoman_models.tokenising import Tokeniser

_MOST_UNSPELT = 12  # the characters that one unknown token may stand for


class TokenisedRequest(NamedTuple):
    position: int
    request: Request
    source: list[str]
    prefix: list[str]
    tokeniser: Tokeniser

    @classmethod
    def of(cls, request: Request, tokeniser: Tokeniser, position: int = 0) -> Self:
        text, forced = _primed(request)
        source = tokeniser.source(text, request.source_language, request.target_language)
        prefix = [*tokeniser.prefix(request.target_language), *tokeniser.pieces(forced)]
        return cls(position, request, source, prefix, tokeniser)

    @property
    def limit(self) -> int:
        """The most tokens that a sound output can have."""
        share = len(self.request.source) / len(_primed(self.request)[0] or " ")
        return len(self.prefix) + int(2.5 * share * len(self.source)) + 12

    @property
    def options(self) -> tuple[int, int, bool, bool]:
        """What the items of one batch must have in common."""
        request = self.request
        has_prefix = bool(request.prefix or request.examples or request.terms)
        return max(request.beam, request.candidates), request.candidates, request.avoid_repeats, has_prefix

    def joined(self, prefix: str, new: Sequence[str]) -> str:
        """Decode new tokens after a prefix. The prefix stays as it came, since its tokens may lack characters."""
        text = self.tokeniser.decode([GAP if token == UNKNOWN else token for token in new])
        space = " " if prefix[-1:].strip() and text and new[0].startswith("▁") else ""
        return Restorer(self.request, self.tokeniser.writes).restored(prefix + space + text, len(prefix))


def piece_spans(pieces: Sequence[str], text: str) -> list[tuple[int, int]]:
    """Return where each of a text's tokens stands in it, and then its end. A bare space counts to the next word."""
    spans, position = [], 0
    for piece in pieces:
        while position < len(text) and text[position].isspace():
            position += 1
        letters = piece.lstrip("▁")
        start = text.find(letters, position, position + len(letters) + _MOST_UNSPELT)
        if start < 0:  # the model has another character for it, or none
            start, letters = position, text[position : position + (1 if piece == UNKNOWN else len(letters))]
        position = start + len(letters)
        spans.append((start, max(position, start + 1)))
    return [*spans, (len(text), len(text))]


def _primed(request: Request) -> tuple[str, str]:
    """Return the text to encode, and the output's forced beginning.

    Examples and terms come first in a numbered list, with their translations forced. The model then words the last item
    as they are worded, and the item's number keeps it from stopping short.
    """
    examples = list(reversed(request.examples))
    if request.terms:
        examples.append(SentencePair(*(", ".join(side) for side in zip(*request.terms, strict=True))))
    if not examples:
        return request.source, request.prefix

    def listed(texts: list[str]) -> str:
        stopped = [text if text.endswith(tuple(".!?:。！？")) else f"{text}." for text in texts[:-1]]
        return " ".join(f"({number}) {text}" for number, text in enumerate([*stopped, texts[-1]], 1)).strip()

    sources, targets = zip(*examples, strict=True)
    return listed([*sources, request.source]), listed([*targets, request.prefix])
