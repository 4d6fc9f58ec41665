"""Concepts from the rows of a table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dragoman.glossary.columns import ColumnRole, GlossaryColumn
from dragoman.glossary.concepts import Concept, Field, Term, TermStatus, field_key
from dragoman.glossary.statuses import EITHER_DIRECTION, StatusMap, is_status_field, status_named, statuses_in
from dragoman.text.tables import NumberedRow, Table
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import parse_language

_BAR = re.compile(r"(?<!\\)\|")
_NOTHING = re.compile(r"[-–—?]+|#(?:N/A|NV|REF!|VALUE!|NAME\?)")
_PENDING = re.compile(r"(?i)n/a|tbd|tbc|todo")

# A term's text, language and fields, while its row is read.
_Draft = tuple[str, str, list[Field]]


class TableReader:
    def __init__(self, columns: Sequence[GlossaryColumn], statuses: StatusMap) -> None:
        self._columns, self._statuses = columns, statuses
        self._by_role = {role: [at for at, each in enumerate(columns) if each.role == role] for role in ColumnRole}
        if not self._by_role[ColumnRole.TERM]:
            raise DragomanError("glossary.no-term-columns")
        self._owners = {at: self._owners_of(at) for at in self._by_role[ColumnRole.FIELD]}

    def entries(self, table: Table) -> Iterator[list[NumberedRow]]:
        """Yield the rows of each concept."""
        # In memoQ's terms a bar marks the end of the stem, and a star any ending.
        if marked := [at - 1 for at, heading in enumerate(table.header) if heading == "Term_Info"]:
            return ([NumberedRow(number, _unmarked(cells, marked))] for number, cells in table.rows)
        if not self._by_role[ColumnRole.ENTRY]:
            return ([row] for row in table.rows)
        groups: dict[str | int, list[NumberedRow]] = defaultdict(list)
        for row in table.rows:
            groups[row.cells[self._by_role[ColumnRole.ENTRY][0]] or row.number].append(row)
        return iter(groups.values())

    def read_entry(self, rows: Sequence[NumberedRow]) -> Concept:
        terms: list[Term] = []
        fields: list[Field] = []
        for row in rows:
            drafts = self._terms(row.cells)
            fields += [each for each in self._fields(row.cells, drafts) if each not in fields]
            terms += [
                Term(text, language, fields=tuple(own)) for cell in drafts.values() for text, language, own in cell
            ]
        # "Do not translate" is often typed in place of the translation.
        remarks = [term for term in terms[1:] if status_named(term.text) == TermStatus.DO_NOT_TRANSLATE]
        if remarks and status_named(terms[0].text) is None:
            terms = [term for term in terms if term not in remarks]
            fields.append(Field("status", TermStatus.DO_NOT_TRANSLATE))
        return Concept(tuple(terms), tuple(fields))

    def _terms(self, cells: Sequence[str]) -> dict[int, list[_Draft]]:
        named = {self._columns[at].language: cells[at] for at in self._by_role[ColumnRole.LANGUAGE]}
        drafts = {}
        first = next(filter(None, (cells[at] for at in self._by_role[ColumnRole.TERM])), "")
        for at in self._by_role[ColumnRole.TERM]:
            is_pending = _PENDING.fullmatch(cell := cells[at]) and not _PENDING.fullmatch(first)
            if cell and not is_pending and not _NOTHING.fullmatch(cell):
                language, status = self._columns[at].language, self._columns[at].status
                language = parse_language(named[language]) if language in named else language
                texts = filter(None, (" ".join(each.replace("\\|", "|").split()) for each in _BAR.split(cell)))
                drafts[at] = [(text, language, [Field("status", status)] if status else []) for text in texts]
        return drafts

    def _fields(self, cells: Sequence[str], drafts: dict[int, list[_Draft]]) -> Iterator[Field]:
        """Give the terms their fields, and yield those of the concept."""
        for at, owners in self._owners.items():
            if not (cell := cells[at]):
                continue
            column = self._columns[at]
            name = column.name
            said = statuses_in(Field(name, cell), self._statuses) if column.source_language else frozenset()
            # Other notes in the column are the entry's, and what is not translated stays in every language.
            if column.source_language and not column.language and said <= {TermStatus.DO_NOT_TRANSLATE}:
                yield Field(name, cell)
                continue
            terms = [draft for owner in owners for draft in drafts.get(owner, ())]
            if terms and column.is_guess and said == {TermStatus.FORBIDDEN}:
                yield EITHER_DIRECTION
            if not terms:
                # The status of a missing term says nothing of the others, unless it is the row's only status.
                if len(owners) != 1 or not is_status_field(field_key(name)) or self._is_only_status(at):
                    yield Field(name, cell)
                continue
            values = cell.split("|") if len(terms) > 1 and cell.count("|") == len(terms) - 1 else [cell] * len(terms)
            for (_, _, own), value in zip(terms, values, strict=True):
                own += [Field(name, value.strip())] if value.strip() else []

    def _is_only_status(self, column: int) -> bool:
        return sum(self._columns[at].name == self._columns[column].name for at in self._owners) == 1

    def _owners_of(self, column: int) -> list[int]:
        """Return the columns whose terms a field is about."""
        field = self._columns[column]
        terms = {at: self._columns[at] for at in self._by_role[ColumnRole.TERM]}
        if field.source_language:
            rated = [at for at, each in terms.items() if each.status != TermStatus.FORBIDDEN]
            return [at for at in rated if terms[at].language != field.source_language] or rated
        same = [at for at, each in terms.items() if each.language == field.language]
        return [max((at for at in same if at < column), default=same[0])] if same else []


def _unmarked(cells: Sequence[str], columns: Sequence[int]) -> list[str]:
    return [re.sub(r"[|*]", "", cell) if at in columns else cell for at, cell in enumerate(cells)]
