"""A new term from the selection, and editing a glossary's entry."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from dragoman.glossary import store
from dragoman.glossary.concepts import Concept, Field, Place, Status, Term
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import Choice, button, field, form, label, row
from dragoman.library.database import Library
from dragoman.library.policies import NO_PROVENANCE, Provenance
from dragoman.projects.resources import written_glossary
from dragoman.projects.terms import add_project_term, project_terms
from dragoman_models.languages import language_name, same_language

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

STATUSES = {status: status.replace("-", " ").capitalize() for status in Status}
_FIELDS = ("Definition", "Subject", "Note")
_MOST_LINES = 4  # for each of those, so that the dialog fits a small screen


class EntryDialog(Dialog):
    """Whatever else the entry holds, from a termbase say, stays as it is."""

    def __init__(
        self,
        parent: QWidget,
        concept: Concept,
        save: Callable[[Concept], object],
        provenance: Provenance = NO_PROVENANCE,
    ) -> None:
        """`provenance` is for the terms that are added here."""
        super().__init__(parent, "Glossary entry" if concept.id else "New glossary entry", 640)
        self._concept, self._provenance = concept, provenance
        self.lines: list[tuple[Term, LanguageBox, QLineEdit, Choice[Status]]] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(8)
        self._grid.setColumnStretch(1, 1)
        for term in concept.terms:
            self._add_line(term)
        self.fields: dict[str, QLineEdit] = {}
        self._boxes: list[tuple[Place, Field, QLineEdit]] = []
        self._form = form()
        for name in _FIELDS:
            self._add_fields(name)
        more = button("Another term", self._add_synonym, "quiet", "plus")
        self.lay_out(
            self._grid,
            row(more, None, label("Empty a term to delete it.", "muted")),
            self._form,
            None,
            buttons=[self.primary("Save", lambda: save(self._edited()))],
        )
        next((text for _, _, text, _ in self.lines if not text.text()), self.lines[-1][2]).setFocus()

    def _add_line(self, term: Term) -> None:
        statuses = {each: name for each, name in STATUSES.items() if each is not Status.UNKNOWN or each is term.status}
        boxes = (
            LanguageBox("Language", term.language),
            field("Term", term.text),
            Choice("Status", statuses, term.status),
        )
        for at, box in enumerate(boxes):
            self._grid.addWidget(box, len(self.lines), at)
        self.lines.append((term, *boxes))

    def _add_fields(self, name: str) -> None:
        """A line for each field of that name, wherever in the entry it stands, or one for a new field."""
        concept = self._concept
        found = concept.fields_named(name) or {Place(at=len(concept.fields)): Field(name, "")}
        for place, each in list(found.items())[:_MOST_LINES]:
            owner = concept.terms[place.term].text[:24] if place.term is not None else ""
            title = f"{name} ({owner or language_name(place.language)})" if place.language else name
            box = field(title, " ".join(each.value.split()))
            box.setCursorPosition(0)
            self._form.addRow(label(title), box)
            self._boxes.append((place, Field(name.lower(), box.text()), box))
            self.fields.setdefault(name, box)

    def _add_synonym(self) -> None:
        self._add_line(Term("", self.lines[-1][1].known or "", Status.ADMITTED, provenance=self._provenance))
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


def add_selected_term(bench: "Workbench", *, asking: bool) -> None:
    """With both sides selected it takes no dialog."""
    library, project = bench.session.library, bench.session.project
    source, target = (side.selection.spaced().strip() for side in (bench.grid.source, bench.grid.target))

    def save(concept: Concept) -> None:
        take_up(bench, store.save_concept(library, written_glossary(library, project), concept))

    if asking or not (source and target):
        EntryDialog(bench, Concept(project_terms(project, source, target)), save, Provenance(project.id)).open()
        return
    concept = add_project_term(library, project, source, target)
    take_up(bench, concept)
    added = f"Added {source} → {target} to {store.get_glossary(library, concept.glossary_id).name}"
    bench.banner.say(added, Offer("Edit it", lambda: edit_found_term(bench, concept.id)), brief=True)


def edit_found_term(bench: "Workbench", concept_id: int) -> None:
    session = bench.session
    edit_entry(bench, session.library, concept_id, lambda saved: take_up(bench, saved), Provenance(session.project.id))


def edit_entry(
    parent: QWidget,
    library: Library,
    concept_id: int,
    then: Callable[[Concept], object],
    provenance: Provenance = NO_PROVENANCE,
) -> None:
    for concept in store.load_concepts(library, [concept_id]):
        EntryDialog(
            parent, concept, lambda edited: then(store.save_concept(library, edited.glossary_id, edited)), provenance
        ).open()


def take_up(bench: "Workbench", concept: Concept) -> None:
    bench.session.catch_up()
    bench.panels.look_up()
    bench.proofing.check()
    for term in concept.terms:
        if same_language(term.language, bench.session.project.job.source_language):
            bench.drafts.after_adding(term.text)
