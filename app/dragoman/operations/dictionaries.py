"""Adding a dictionary to look words up in."""

from pathlib import Path

from dragoman.glossary.dictionaries.collection import AddedDictionary, add_dictionary_file
from dragoman.operations.context import JobContext


def add_look_up_dictionary(context: JobContext, path: Path) -> list[AddedDictionary]:
    """Add a StarDict dictionary as a job, since a large one takes some seconds."""
    return add_dictionary_file(path)
