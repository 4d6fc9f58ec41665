"""One line of the doctor's report."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from dragoman_messages.message import Message, verbatim

_NO_REMEDY = verbatim("")


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # Dragoman works, but could do more
    FAULT = "fault"


class Diagnosis(NamedTuple):
    subject: Message
    state: Health
    summary: Message
    remedy: Message = _NO_REMEDY
    device: str | None = None  # cpu or gpu, for a runtime that ran

    @property
    def offers_gpu(self) -> bool:
        """Whether the remedy is to install the GPU's libraries."""
        return self.remedy.code == "installation.lacks-gpu-libraries"

    def line(self, word: Callable[[Message], str]) -> str:
        """Lay it out as plain text, in a front's wording."""
        line = f"{self.state.upper():<7}{word(self.subject):<14}{word(self.summary)}"
        return f"{line}\n{'':<21}{word(self.remedy)}" if self.remedy else line
