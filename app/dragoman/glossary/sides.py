"""Which language a table's column is about, where its heading does not say."""

from collections import Counter
from collections.abc import Sequence

from dragoman.glossary.concepts import Field, TermStatus
from dragoman.glossary.inflection import inflection_of
from dragoman.glossary.statuses import StatusMap, statuses_in
from dragoman.text.tables import Table
from dragoman_models.languages import base_language, same_language

_LESSER = {TermStatus.FORBIDDEN, TermStatus.ADMITTED, TermStatus.UNAPPROVED, TermStatus.REPLACED}


def source_by_rows(table: Table, terms: dict[str, int], status: int, name: str, mapping: StatusMap) -> str | None:
    """Return the language whose terms have both a good and a lesser translation in the rows, if one stands out.

    Where one row forbids Schirm for screen and another prefers Bildschirm, it is not screen that is forbidden.
    `terms` has a column for each language, and `status` is the column of the field called `name`.
    """
    cells = {row.cells[status] for row in table.rows}
    lesser = {cell for cell in cells if statuses_in(Field(name, cell), mapping) & _LESSER}
    recurring = Counter[str]()
    for language, at in terms.items() if lesser else ():
        good = {row.cells[at].casefold() for row in table.rows if row.cells[status] not in lesser} - {""}
        recurring[language] = sum(row.cells[at].casefold() in good for row in table.rows if row.cells[status] in lesser)
    return _winner(recurring)


def source_by_job(languages: Sequence[str], source: str | None, target: str | None) -> str | None:
    """Return the one of a table's languages that the job translates from, or else does not translate into."""
    if found := source and nearest(languages, source):
        return found
    into = target and nearest(languages, target)
    return next((each for each in languages if each != into), None) if into else None


def nearest(languages: Sequence[str], wanted: str) -> str | None:
    """Return the language itself, or else a regional variant of it."""
    return wanted if wanted in languages else next((each for each in languages if same_language(each, wanted)), None)


def language_by_words(cells: Sequence[str], languages: Sequence[str]) -> str | None:
    """Return the language whose dictionary has most of the words, which may be too few for a language detector."""
    words = [word for cell in cells for word in cell.replace("|", " ").split()]
    inflections = {language: inflection_of(base_language(language)) for language in languages}
    if not all(each.has_dictionary for each in inflections.values()):
        return None
    return _winner(Counter({tag: sum(map(bool, map(each.entry, words))) for tag, each in inflections.items()}))


def _winner(scores: Counter[str]) -> str | None:
    leaders = [name for name, score in scores.items() if score and score == max(scores.values())]
    return leaders[0] if len(leaders) == 1 else None
