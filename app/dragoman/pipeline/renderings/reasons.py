"""What a draft's reason says of the renderings that it follows. It is also the record of them."""

from collections.abc import Iterable
from typing import NamedTuple

from dragoman.pipeline.job import joined_reasons
from dragoman_messages.message import Message, verbatim

FOLLOWS_TRANSLATOR = "pipeline.reason-rendering-people"
AFTER_CONFIRMED = "pipeline.reason-after-confirmed"


class Followed(NamedTuple):
    """A source's words, and the translator's rendering that a draft has taken for them."""

    said: str
    example: str  # the rendering as the translator wrote it


def followed_in(reason: str) -> list[Followed]:
    """Return the translator's renderings that a draft follows."""
    return [Followed(part.values["said"], part.values["example"]) for part in filter(_follows, _parts(reason))]


def with_renderings(reason: str, renderings: Iterable[Message]) -> Message:
    """Return a reason with these renderings, in place of any of the translator's that it had."""
    parts = [*(part for part in _parts(reason) if not _follows(part)), *dict.fromkeys(renderings)]
    return parts[0] if len(parts) == 1 else joined_reasons(*parts)


def codes_in(reason: str) -> set[str]:
    """Return the code of each thing that a reason says."""
    return {part.code for part in _parts(reason)}


def _parts(reason: str) -> list[Message]:
    message = verbatim(reason)
    if message.code != "pipeline.reasons":
        return [message]
    return [part for each in message.values["reasons"] for part in _parts(each)]


def _follows(part: Message) -> bool:
    return part.code == FOLLOWS_TRANSLATOR
