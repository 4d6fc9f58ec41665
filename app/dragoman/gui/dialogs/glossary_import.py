"""A look at a glossary's columns and entries before it is imported."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from dragoman.glossary import store
from dragoman.glossary.columns import Column, Role
from dragoman.glossary.concepts import Concept, Status, Term
from dragoman.glossary.files import Choices, Preview
from dragoman.gui.background import tasks
from dragoman.gui.dialogs.base import Dialog, show_text
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.dialogs.shelves import Shelves
from dragoman.gui.dialogs.tables import Cells, Table
from dragoman.gui.dialogs.terms import STATUSES
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import Choice, form, label, row, tick
from dragoman.gui.wording import counted, joined, sentence
from dragoman.text.headings import SOURCE, TARGET
from dragoman_models.languages import language_name

if TYPE_CHECKING:
    from dragoman.glossary.importing import ImportReport

_ROWS_SHOWN = 4
_USUAL = (
    Column(Role.TERM, SOURCE),
    Column(Role.TERM, TARGET),
    Column(Role.TERM, TARGET, status=Status.FORBIDDEN),
    *(Column(Role.FIELD, name=name) for name in ("status", "definition", "subject", "note")),
    Column(Role.SKIP),
)


class StatusWords(QWidget):
    """A termbase's own words for statuses, each with what it is to mean."""

    def __init__(self) -> None:
        super().__init__()
        self._form = form()
        self._form.setContentsMargins(0, 0, 0, 0)
        self._choices: dict[str, Choice[Status]] = {}
        self.setLayout(self._form)

    @property
    def mapping(self) -> dict[str, Status]:
        return {word: choice.value for word, choice in self._choices.items() if choice.value is not Status.UNKNOWN}

    def offer(self, words: Counter[str]) -> None:
        for word, count in words.most_common(6):
            if word not in self._choices:
                self._choices[word] = Choice(word, STATUSES | {Status.UNKNOWN: "Offer, never enforce"}, Status.UNKNOWN)
                self._form.addRow(label(f"'{word[:40]}', of {counted(count, 'term')}, means"), self._choices[word])


class GlossaryImport(Dialog):
    def __init__(self, manager: Shelves, path: Path) -> None:
        super().__init__(manager, f"Import {path.name}", 940, 640)
        self._manager, self._path = manager, path
        self._choices = Choices()
        self.roles: list[Choice[Column]] = []
        self.into = Choice("Into", manager.destinations(path))
        self.source, self.target = LanguageBox("Source language"), LanguageBox("Target language")
        self.sheet: Choice[str | None] = Choice("Sheet", {None: "Every sheet"})
        self.header = tick("The first row is a header")
        self.columns = QTableWidget()
        self.columns.setAccessibleName("Columns")
        self.columns.setShowGrid(False)
        self.columns.setWordWrap(False)
        self.columns.setTabKeyNavigation(False)
        self.columns.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.columns.verticalHeader().hide()
        self.columns.horizontalHeader().setDefaultSectionSize(210)
        self.columns.setFixedHeight(200)
        self.statuses, self.summary = StatusWords(), label("Reading…", "strong", wrap=True)
        self.entries = Table("The first entries", manager.columns)
        self.go = self.primary("Import", self._import)
        languages = row(self.source, label("→", "muted"), self.target, self.sheet, self.header, None)
        fields = form(("Into", self.into), ("Languages", languages))
        self.lay_out(fields, self.columns, self.statuses, self.summary, self.entries, buttons=[self.go])
        for box in (self.source, self.target):
            box.activated.connect(lambda: self._preview())
        self.sheet.activated.connect(lambda: self._preview(sheet=self.sheet.value, columns=()))
        self.header.clicked.connect(lambda: self._preview(header=self.header.isChecked(), columns=()))
        self._preview()

    @property
    def _settled(self) -> Choices:
        return replace(
            self._choices, source=self.source.known, target=self.target.known, statuses=self.statuses.mapping
        )

    def _preview(self, **changes: object) -> None:
        self._choices = replace(self._choices, **changes)  # type: ignore[arg-type]
        task = tasks.Call("dragoman.glossary.files:preview_glossary", path=self._path, choices=self._settled)
        self._manager.desk.jobs.ask(self, "Reading", task, self._show)

    def _show(self, preview: Preview) -> None:
        if len(preview.sheets) > 1:
            self.sheet.offer({None: "Every sheet"} | {table.sheet: table.sheet for table, _ in preview.sheets})
        self.sheet.setVisible(self.sheet.count() > 1)
        for widget in (self.columns, self.header):
            widget.setVisible(len(preview.sheets) == 1)
        if len(preview.sheets) == 1:
            table, columns = preview.sheets[0]
            self.header.setChecked(bool(table.header))
            self._show_columns(table.header, [each.cells for each in table.rows[:_ROWS_SHOWN]], columns)
        self.statuses.offer(preview.unknown_statuses)
        counts = joined(
            counted(preview.count, "entry", "entries"), preview.skipped and f"{len(preview.skipped):,} skipped"
        )
        self.summary.setText(sentence(preview.problem) if preview.problem else counts)
        self.entries.fill_with(
            list(map(summarised, preview.concepts)), "Say what the columns hold, and in which languages."
        )

    def _show_columns(self, header: list[str], lines: list[list[str]], columns: list[Column]) -> None:
        self.columns.setRowCount(len(lines) + 1)
        self.columns.setColumnCount(len(columns))
        self.columns.setHorizontalHeaderLabels(header or [f"Column {at + 1}" for at in range(len(columns))])
        named = [column for column in columns if column.role is Role.TERM]
        named += [Column(Role.FIELD, column.language, "status") for column in named]
        self.roles = [
            Choice(f"Column {at + 1}", {each: _role_name(each) for each in (column, *named, *_USUAL)})
            for at, column in enumerate(columns)
        ]
        for at, choice in enumerate(self.roles):
            choice.activated.connect(lambda: self._preview(columns=[each.value for each in self.roles]))
            self.columns.setCellWidget(0, at, choice)
            for number, cells in enumerate(lines, 1):
                self.columns.setItem(number, at, QTableWidgetItem(cells[at]))
        self.columns.setRowHeight(0, 38)

    def _import(self) -> None:
        manager = self._manager
        glossary_id = self.into.value or manager.add(store.free_name(manager.library, self._path.stem))

        def tell(done: "ImportReport") -> None:
            details = "\n".join(done.details)
            offer = Offer("Show the changes", lambda: show_text(manager, "What the import changed", details))
            manager.banner.say(f"{done.added:,} added{done.other_counts}", offer if details else None)

        manager.refresh(glossary_id)
        options = {"glossary_id": glossary_id, "path": self._path, "choices": self._settled}
        task = tasks.Call("dragoman.glossary.importing:import_glossary", tell_details=False, **options)
        manager.desk.jobs.start(manager, "Importing", task, tell, always=manager.refresh)


def summarised(concept: Concept) -> Cells:
    """Its terms in its first language, those in the others, its subject and its definition."""

    def named(term: Term) -> str:
        status = "" if term.status in (Status.PREFERRED, Status.ADMITTED) else f" ({STATUSES[term.status].lower()})"
        return f"{term.language}: " * (len(concept.languages) > 2) + term.text + status

    first, terms = concept.terms[0].language, sorted(concept.terms, key=lambda term: not term.approved)
    sides = (", ".join(named(term) for term in terms if (term.language == first) == own) for own in (True, False))
    return *sides, concept.subject, concept.definition


def _role_name(column: Column) -> str:
    language = (
        column.language.capitalize() if column.language in (SOURCE, TARGET, "") else language_name(column.language)
    )
    if column.role is Role.TERM:
        return f"{language} terms" + f", {column.status}" * bool(column.status)
    if column.role is Role.FIELD and column.language:
        return f"{language} {column.name.lower()}"
    return {Role.SKIP: "Leave out", Role.ENTRY: "Entry number", Role.LANGUAGE: "Language"}.get(
        column.role
    ) or column.name.capitalize()
