"""A new term from the selection, and editing a glossary's entry."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from dragoman.glossary import store
from dragoman.glossary.concepts import Concept, Field, Place, Term, TermStatus
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.session import Session
from dragoman.gui.language import language_name, tr
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.widgets import ValueBox, button, field, form, label, row
from dragoman.library.database import Library
from dragoman.library.policies import NO_PROVENANCE, Provenance
from dragoman.projects.resources import written_glossary
from dragoman.projects.terms import add_project_term, project_terms

STATUSES = {
    TermStatus.PREFERRED: tr("Preferred"),
    TermStatus.ADMITTED: tr("Admitted"),
    TermStatus.FORBIDDEN: tr("Forbidden"),
    TermStatus.DO_NOT_TRANSLATE: tr("Do not translate"),
    TermStatus.REPLACED: tr("Replaced"),
    TermStatus.UNAPPROVED: tr("Unapproved"),
    TermStatus.UNKNOWN: tr("Unknown"),
}
FIELD_TITLES = {"definition": tr("Definition"), "subject": tr("Subject"), "note": tr("Note")}
_MOST_LINES = 4  # for each of those, so that the dialog fits a small screen


class EntryDialog(Dialog):
    """Edits an entry's terms and usual fields. Whatever else it holds, from a termbase say, stays as it is."""

    def __init__(
        self,
        parent: QWidget,
        concept: Concept,
        save: Callable[[Concept], object],
        provenance: Provenance = NO_PROVENANCE,
    ) -> None:
        """`provenance` is for the terms that are added here."""
        super().__init__(parent, tr("Glossary entry") if concept.id else tr("New glossary entry"), 640)
        self._concept, self._provenance = concept, provenance
        self.lines: list[tuple[Term, LanguageBox, QLineEdit, ValueBox[TermStatus]]] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(8)
        self._grid.setColumnStretch(1, 1)
        for term in concept.terms:
            self._add_line(term)
        self.fields: dict[str, QLineEdit] = {}
        self._boxes: list[tuple[Place, Field, QLineEdit]] = []
        self._form = form()
        for name in FIELD_TITLES:
            self._add_fields(name)
        more = button(tr("Another term"), self._add_synonym, "quiet", "plus")
        adding = row(more, None, label(tr("Empty a term to delete it."), "muted"))
        saving = self.primary(tr("Save"), lambda: save(self._edited()))
        self.lay_out(self._grid, adding, self._form, None, buttons=[saving])
        next((text for _, _, text, _ in self.lines if not text.text()), self.lines[-1][2]).setFocus()

    def _add_line(self, term: Term) -> None:
        statuses = dict(STATUSES)
        if term.status is not TermStatus.UNKNOWN:
            del statuses[TermStatus.UNKNOWN]
        language = LanguageBox(tr("Language"), term.language)
        boxes = language, field(tr("Term"), term.text), ValueBox(tr("Status"), statuses, term.status)
        for at, box in enumerate(boxes):
            self._grid.addWidget(box, len(self.lines), at)
        self.lines.append((term, *boxes))

    def _add_fields(self, name: str) -> None:
        """Add a line for each field of that name, wherever in the entry it stands, or one for a new field."""
        concept = self._concept
        found = concept.fields_named(name) or {Place(at=len(concept.fields)): Field(name, "")}
        for place, each in list(found.items())[:_MOST_LINES]:
            owner = concept.terms[place.term].text[:24] if place.term is not None else ""
            title = FIELD_TITLES[name]
            if place.language:
                title += f" ({owner or language_name(place.language)})"
            box = field(title, " ".join(each.value.split()))
            box.setCursorPosition(0)
            self._form.addRow(label(title), box)
            self._boxes.append((place, Field(name, box.text()), box))
            self.fields.setdefault(name, box)

    def _add_synonym(self) -> None:
        self._add_line(Term("", self.lines[-1][1].known or "", TermStatus.ADMITTED, provenance=self._provenance))
        for before, box in pairwise([self.lines[-2][-1], *self.lines[-1][1:]]):
            self.setTabOrder(before, box)
            box.show()
        self.lines[-1][2].setFocus()

    def _edited(self) -> Concept:
        concept = self._concept
        changed = [(place, shown, box.text().strip()) for place, shown, box in self._boxes if box.text() != shown.value]
        # From the last to the first, as removing a field moves those after it. New ones come after them all.
        for place, shown, value in sorted(changed, key=lambda each: (not each[1].value, -each[0].at)):
            at = place if shown.value else Place(at=len(concept.fields))
            concept = concept.with_field_at(at, shown.name, value)
        known = [*concept.terms, *(term for term, *_ in self.lines[len(concept.terms) :])]
        terms = tuple(
            replace(term, text=text.text(), language=language.tag, status=status.value)
            for term, (_, language, text, status) in zip(known, self.lines, strict=True)
            if text.text().strip()
        )
        return replace(concept, terms=terms)


def add_selected_term(parent: QWidget, session: Session, grid: Grid, *, asking: bool) -> None:
    """Add the selected words to the project's glossary. A dialog opens if asked for, or if a side has no selection."""
    library, project = session.library, session.project
    source, target = (side.selection.spaced().strip() for side in (grid.source, grid.target))

    def save(concept: Concept) -> None:
        session.term_saved.emit(store.save_concept(library, written_glossary(library, project), concept))

    if asking or not (source and target):
        EntryDialog(parent, Concept(project_terms(project, source, target)), save, Provenance(project.id)).open()
        return
    concept = add_project_term(library, project, source, target)
    session.term_saved.emit(concept)
    glossary = store.get_glossary(library, concept.glossary_id).name
    added = tr("Added {source} → {target} to {glossary}", source=source, target=target, glossary=glossary)
    edit = Offer(tr("Edit it"), lambda: edit_found_term(parent, session, concept.id))
    banner_of(parent).say(added, edit, brief=True)


def edit_found_term(parent: QWidget, session: Session, concept_id: int) -> None:
    """Edit an entry, noting that any new terms came from this project."""
    edit_entry(parent, session.library, concept_id, session.term_saved.emit, Provenance(session.project.id))


def edit_entry(
    parent: QWidget,
    library: Library,
    concept_id: int,
    then: Callable[[Concept], object],
    provenance: Provenance = NO_PROVENANCE,
) -> None:
    """Open the dialog for an entry, if it still exists. `then` is given the saved entry."""

    def save(edited: Concept) -> None:
        then(store.save_concept(library, edited.glossary_id, edited))

    for concept in store.load_concepts(library, [concept_id]):
        EntryDialog(parent, concept, save, provenance).open()
