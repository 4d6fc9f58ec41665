"""Which of a project's target languages a file is for. One language's translations must never go to another."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from dragoman.formats.document import SeveralLanguagesError
from dragoman.formats.reading import Original, file_data, naming, read_bytes, read_table_file
from dragoman.formats.table import format_of
from dragoman.memory.readers.reading import first_rows
from dragoman.projects.intake.packages import is_package, package_contents
from dragoman.projects.languages import name_of
from dragoman.projects.project import Project
from dragoman.text.table_languages import language_columns
from dragoman.text.tables import WORKBOOK_SUFFIXES
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import same_language

_TABLES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)


def languages_taking(path: Path, languages: Sequence[Project]) -> list[Project]:
    """Return the languages that a document or a package is for: all of them, unless it names some."""
    if len(languages) == 1:
        return list(languages)
    stated = package_contents(path).target_languages if is_package(path) else None
    with naming(path):
        if stated is not None:
            taking = [each for each in languages if is_meant(each, stated)]
        elif format_of(path.name, data := file_data(path)).open(data).bilingual:
            taking = [each for each in languages if _takes(each, path.name, data)]
        else:
            taking = list(languages)
        if not taking:
            raise DragomanError("languages.file-for-others", languages=list(map(name_of, languages)))
    return taking


def is_meant(project: Project, stated: Sequence[str]) -> bool:
    """Tell whether a file that states these languages is for this one. Beside de-DE, de-CH takes no file for de-DE."""
    own = project.job.target_language
    return own in stated or any(same_language(tag, own) and tag not in project.target_languages for tag in stated)


def is_for(project: Project, original: Original) -> bool:
    """Tell whether a file, as read for this language, is for it. Translations in an unnamed language are refused."""
    if original.bilingual and original.target_language:
        return is_meant(project, [original.target_language])
    if original.bilingual and any(unit.target and not unit.target.is_blank for unit in original.units):
        raise DragomanError("languages.unnamed")
    return True


def check_names_its_languages(path: Path, languages: Sequence[Project]) -> None:
    """Refuse a memory or a glossary that would be read as being in whichever target language it is given to."""
    if _leaves_target_open(path, [each.job.languages for each in languages]):
        with naming(path):
            raise DragomanError("languages.unnamed")


def _takes(project: Project, name: str, data: bytes) -> bool:
    try:
        return is_for(project, read_bytes(name, data, project.job.target_language))
    except SeveralLanguagesError:
        return False


def _leaves_target_open(path: Path, pairs: Sequence[tuple[str, str]]) -> bool:
    if path.suffix.lower() in _TABLES:
        readings: list[list[dict[int, str]]] = [[] for _ in pairs]
        # Whatever else is wrong with the file, its import will say.
        with suppress(DragomanError, OSError):
            for table in read_table_file(path):
                for reading, pair in zip(readings, pairs, strict=True):
                    with suppress(DragomanError):
                        reading.append(language_columns(table, *pair))
        return any(reading != readings[0] for reading in readings)
    return _has_rows(path, *pairs[0]) and not _has_rows(path, pairs[0][0], None)


def _has_rows(path: Path, source: str, target: str | None) -> bool:
    try:
        return bool(first_rows(path, source, target, count=1))
    except DragomanError:
        return False
