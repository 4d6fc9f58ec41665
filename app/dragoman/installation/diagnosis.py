"""One line of the doctor's report."""

from enum import StrEnum
from typing import NamedTuple

TURN_ON_GPU = "Turn the GPU on with: dragoman gpu install"


class State(StrEnum):
    OK = "ok"
    NOTE = "note"  # Dragoman works, but could do more
    FAULT = "fault"


class Diagnosis(NamedTuple):
    subject: str
    state: State
    summary: str
    remedy: str = ""
    device: str | None = None  # cpu or gpu, for a runtime that ran

    @property
    def offers_gpu(self) -> bool:
        """Whether the remedy is to install the GPU's libraries."""
        return TURN_ON_GPU in self.remedy

    def __str__(self) -> str:
        line = f"{self.state.upper():<7}{self.subject:<14}{self.summary}"
        return f"{line}\n{'':<21}{self.remedy}" if self.remedy else line
