"""How fast each model has run on this machine, in characters of source a second."""

from collections import defaultdict
from contextlib import suppress

from dragoman.library import preferences
from dragoman_messages.errors import DragomanError

_ENOUGH_CHARACTERS = 1500


def speed_of(model: str) -> float | None:
    speeds: dict[str, float] = preferences.MODEL_SPEEDS.get()
    return speeds.get(model)


class Stopwatch:
    """Adds up the models' work during a job, and stores their speeds at its end."""

    def __init__(self) -> None:
        self._characters: dict[str, int] = defaultdict(int)
        self._seconds: dict[str, float] = defaultdict(float)

    def add(self, model: str, characters: int, seconds: float) -> None:
        self._characters[model] += characters
        self._seconds[model] += seconds

    def save(self) -> None:
        enough = [model for model, characters in self._characters.items() if characters >= _ENOUGH_CHARACTERS]
        if measured := {model: round(self._characters[model] / self._seconds[model], 1) for model in enough}:
            # A translation must not fail for want of a place to note its speed.
            with suppress(DragomanError, OSError):
                preferences.MODEL_SPEEDS.set(preferences.MODEL_SPEEDS.get() | measured)
