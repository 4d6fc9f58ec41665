"""A look at a glossary's columns and entries before it is imported."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from dragoman.glossary import store
from dragoman.glossary.columns import ColumnRole, GlossaryColumn
from dragoman.glossary.concepts import Concept, Term, TermStatus
from dragoman.glossary.files import ImportChoices, Preview
from dragoman.gui.dialogs.base import Dialog, show_text
from dragoman.gui.dialogs.choices import language_boxes
from dragoman.gui.dialogs.resource_manager import ManagerDialog
from dragoman.gui.dialogs.tables import Cells, ReadOnlyTable
from dragoman.gui.dialogs.terms import FIELD_TITLES, STATUSES
from dragoman.gui.language import joined, language_name, sentence, tr, worded
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import ValueBox, check_box, form, label, row
from dragoman.operations.glossaries import import_glossary, preview_glossary
from dragoman.text.headings import SOURCE, TARGET

if TYPE_CHECKING:
    from dragoman.glossary.importing import ImportReport

_ROWS_SHOWN = 4
_SIDES = {SOURCE: tr("Source"), TARGET: tr("Target")}
_TERMS_OF = {SOURCE: tr("Source terms"), TARGET: tr("Target terms"), "": tr("Terms")}
_OTHER_ROLES = {
    ColumnRole.SKIP: tr("Leave out"),
    ColumnRole.ENTRY: tr("Entry number"),
    ColumnRole.LANGUAGE: tr("Language"),
}
_USUAL = (
    GlossaryColumn(ColumnRole.TERM, SOURCE),
    GlossaryColumn(ColumnRole.TERM, TARGET),
    GlossaryColumn(ColumnRole.TERM, TARGET, status=TermStatus.FORBIDDEN),
    *(GlossaryColumn(ColumnRole.FIELD, name=name) for name in ("status", "definition", "subject", "note")),
    GlossaryColumn(ColumnRole.SKIP),
)


class StatusWords(QWidget):
    """A termbase's own words for statuses, each with what it is to mean."""

    def __init__(self) -> None:
        super().__init__()
        self._form = form()
        self._form.setContentsMargins(0, 0, 0, 0)
        self._choices: dict[str, ValueBox[TermStatus]] = {}
        self.setLayout(self._form)

    @property
    def mapping(self) -> dict[str, TermStatus]:
        return {word: choice.value for word, choice in self._choices.items() if choice.value is not TermStatus.UNKNOWN}

    def offer(self, words: Counter[str]) -> None:
        meanings = STATUSES | {TermStatus.UNKNOWN: tr("Offer, never enforce")}
        for word, count in words.most_common(6):
            if word not in self._choices:
                self._choices[word] = ValueBox(word, meanings, TermStatus.UNKNOWN)
                caption = tr("'{word}', of {count:# term|# terms}, means", word=word[:40], count=count)
                self._form.addRow(label(caption), self._choices[word])


class GlossaryImportDialog(Dialog):
    def __init__(self, manager: ManagerDialog, path: Path) -> None:
        super().__init__(manager, tr("Import {name}", name=path.name), 940, 640)
        self._manager, self._path = manager, path
        self._choices = ImportChoices()
        self.roles: list[ValueBox[GlossaryColumn]] = []
        self.into = ValueBox(tr("Into"), manager.destinations(tr("A new glossary, {name}", name=path.stem)))
        self.source, self.target = language_boxes()
        self.sheet: ValueBox[str | None] = ValueBox(tr("Sheet"), {None: tr("Every sheet")})
        self.header = check_box(tr("The first row is a header"))
        self.columns = QTableWidget()
        self.columns.setAccessibleName(tr("Columns"))
        self.columns.setShowGrid(False)
        self.columns.setWordWrap(False)
        self.columns.setTabKeyNavigation(False)
        self.columns.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.columns.verticalHeader().hide()
        self.columns.horizontalHeader().setDefaultSectionSize(210)
        self.columns.setFixedHeight(200)
        self.statuses, self.summary = StatusWords(), label(tr("Reading…"), "strong", wrap=True)
        self.entries = ReadOnlyTable(tr("The first entries"), manager.texts.columns)
        self.go = self.primary(tr("Import"), self._import)
        languages = row(self.source, label("→", "muted"), self.target, self.sheet, self.header, None)
        fields = form(self.into, (tr("Languages"), languages))
        self.lay_out(fields, self.columns, self.statuses, self.summary, self.entries, buttons=[self.go])
        for box in (self.source, self.target):
            box.activated.connect(lambda: self._preview(self._choices))
        self.sheet.activated.connect(lambda: self._preview(replace(self._choices, sheet=self.sheet.value, columns=())))
        self.header.clicked.connect(lambda ticked: self._preview(replace(self._choices, header=ticked, columns=())))
        self._preview(self._choices)

    @property
    def _all_choices(self) -> ImportChoices:
        source, target = self.source.known, self.target.known
        return replace(self._choices, source=source, target=target, statuses=self.statuses.mapping)

    def _preview(self, choices: ImportChoices) -> None:
        self._choices = choices
        job = self._manager.background.job(self, tr("Reading"), preview_glossary, self._path, self._all_choices)
        job.then(self._show).tied_to(self)

    def _take_roles(self) -> None:
        self._preview(replace(self._choices, columns=[each.value for each in self.roles]))

    def _show(self, preview: Preview) -> None:
        if len(preview.sheets) > 1:
            self.sheet.offer({None: tr("Every sheet")} | {table.sheet: table.sheet for table, _ in preview.sheets})
        self.sheet.setVisible(self.sheet.count() > 1)
        for widget in (self.columns, self.header):
            widget.setVisible(len(preview.sheets) == 1)
        if len(preview.sheets) == 1:
            table, columns = preview.sheets[0]
            self.header.setChecked(bool(table.header))
            self._show_columns(table.header, [each.cells for each in table.rows[:_ROWS_SHOWN]], columns)
        self.statuses.offer(preview.unknown_statuses)
        counts = joined(
            tr("{count:# entry|# entries}", count=preview.count),
            preview.skipped and tr("{count:,} skipped", count=len(preview.skipped)),
        )
        self.summary.setText(sentence(preview.problem) if preview.problem else counts)
        when_empty = tr("Say what the columns hold, and in which languages.")
        self.entries.fill_with(list(map(entry_row, preview.concepts)), when_empty)

    def _show_columns(self, header: list[str], lines: list[list[str]], columns: list[GlossaryColumn]) -> None:
        self.columns.setRowCount(len(lines) + 1)
        self.columns.setColumnCount(len(columns))
        numbered = [tr("Column {number}", number=at + 1) for at in range(len(columns))]
        self.columns.setHorizontalHeaderLabels(header or numbered)
        named = [column for column in columns if column.role is ColumnRole.TERM]
        named += [GlossaryColumn(ColumnRole.FIELD, column.language, "status") for column in named]
        self.roles = [
            ValueBox(numbered[at], {each: _role_name(each) for each in (column, *named, *_USUAL)})
            for at, column in enumerate(columns)
        ]
        for at, choice in enumerate(self.roles):
            choice.activated.connect(self._take_roles)
            self.columns.setCellWidget(0, at, choice)
            for number, cells in enumerate(lines, 1):
                self.columns.setItem(number, at, QTableWidgetItem(cells[at]))
        self.columns.setRowHeight(0, 38)

    def _import(self) -> None:
        manager = self._manager
        glossary = self.into.value or store.free_name(manager.library, self._path.stem)

        def tell(done: "ImportReport") -> None:
            details = "\n".join(map(worded, done.details))
            offer = Offer(tr("Show the changes"), lambda: show_text(manager, tr("What the import changed"), details))
            counts = [tr("{count:,} added", count=done.added), *map(worded, done.counts)]
            manager.banner.say(", ".join(counts), offer if details else None)

        job = manager.background.job(manager, tr("Importing"), import_glossary, glossary, self._path, self._all_choices)
        job.then(tell).always(lambda: manager.refresh(glossary))


def entry_row(concept: Concept) -> Cells:
    """Return an entry's row: its terms in its first language, its other terms, its subject and its definition."""

    def named(term: Term) -> str:
        text = f"{term.language}: {term.text}" if len(concept.languages) > 2 else term.text
        is_usual = term.status in (TermStatus.PREFERRED, TermStatus.ADMITTED)
        return text if is_usual else f"{text} ({STATUSES[term.status]})"

    first, terms = concept.terms[0].language, sorted(concept.terms, key=lambda term: not term.approved)
    own = ", ".join(named(term) for term in terms if term.language == first)
    others = ", ".join(named(term) for term in terms if term.language != first)
    return own, others, concept.subject, concept.definition


def _role_name(column: GlossaryColumn) -> str:
    """Say what a column holds."""
    side = column.language
    if column.role is ColumnRole.TERM:
        terms = _TERMS_OF.get(side) or tr("{language} terms", language=language_name(side))
        return f"{terms} ({STATUSES[column.status]})" if column.status else terms
    if column.role is ColumnRole.FIELD:
        title = (FIELD_TITLES | {"status": tr("Status")}).get(column.name, column.name.capitalize())
        return f"{title} ({_SIDES.get(side) or language_name(side)})" if side else title
    return _OTHER_ROLES[column.role]
