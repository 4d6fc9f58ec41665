"""The translator's AutoCorrect list, of which each language has its own."""

from dragoman.library.user_data import AUTOCORRECT
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import base_language


def autocorrect_entries(language: str) -> dict[str, str]:
    """Return what each typed text becomes."""
    return AUTOCORRECT.of(base_language(language)).get()


def save_autocorrect_entry(language: str, typed: str, replacement: str) -> None:
    if not typed.strip() or not replacement.strip():
        raise DragomanError("places.autocorrect-incomplete")
    entries = autocorrect_entries(language) | {typed.strip(): replacement.strip(" ")}
    AUTOCORRECT.of(base_language(language)).set(entries)


def remove_autocorrect_entry(language: str, typed: str) -> None:
    kept = {other: replacement for other, replacement in autocorrect_entries(language).items() if other != typed}
    AUTOCORRECT.of(base_language(language)).set(kept or None)
