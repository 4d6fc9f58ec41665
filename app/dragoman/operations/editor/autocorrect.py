"""The translator's AutoCorrect list, of which each language has its own, and the apostrophe that a job has."""

from dragoman.library.database import Library
from dragoman.library.user_data import AUTOCORRECT
from dragoman.projects.segments import select_in_project
from dragoman.text.typography import prefers_straight_apostrophes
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


def has_straight_apostrophes(library: Library, project_id: int) -> bool:
    """Tell whether a project's translations mostly have the straight apostrophe, so that typing should keep to it."""
    having = "(instr(target, char(39)) OR instr(target, '’')) LIMIT 200"
    found = select_in_project(library, project_id, "target", having, table="segments").fetchall()
    return prefers_straight_apostrophes(target for (target,) in found)
