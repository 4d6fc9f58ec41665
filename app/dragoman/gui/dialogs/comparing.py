"""Comparing two states of a project."""

from PySide6.QtWidgets import QWidget

from dragoman.gui.cards import Card, CardList
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask_text
from dragoman.gui.editor.session import Session
from dragoman.gui.language import joined, past_time, tr, worded
from dragoman.gui.widgets import ValueBox, button, label, row
from dragoman.operations import revising
from dragoman.operations.editor.highlights import Line
from dragoman.operations.editor.tracked_lines import tracked_line
from dragoman.projects.review.comparing import StateComparison
from dragoman.projects.review.states import DRAFTED, NOW, RECEIVED, list_states
from dragoman.text.tagged import Text

_MOST_SHOWN = 300
_NAMES = {RECEIVED: tr("As it came"), DRAFTED: tr("As first drafted"), NOW: tr("As it is now")}


class CompareDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Compare states"), 1000, 600)
        session.end_typing()
        self._session = session
        self._found: StateComparison | None = None
        self.earlier, self.later = ValueBox(tr("From"), self._states()), ValueBox(tr("To"), self._states(), NOW)
        self.summary = label(role="strong", wrap=True)
        self.cards: CardList[None] = CardList(tr("Segments that differ"), gutter=0, side_by_side=True)
        self._save = self.primary(tr("Save…"), self._save_report, closes=False)
        choice = row(label(tr("From")), self.earlier, label(tr("To")), self.later, None)
        buttons = [button(tr("Keep the present state…"), self._keep), self._save]
        self.lay_out(choice, self.summary, self.cards, buttons=buttons, leave=tr("Close"))
        for box in (self.earlier, self.later):
            box.currentIndexChanged.connect(lambda: self._compare())
        self._compare()

    def _states(self) -> dict[str, str]:
        return {
            state.name: joined(state.name, past_time(state.created)) if state.created else _NAMES[state.name]
            for state in list_states(self._session.library, self._session.project)
        }

    def _compare(self) -> None:
        self._save.setEnabled(False)
        self.summary.setText(tr("Comparing…"))
        wanted = self._session.project, self.earlier.value, self.later.value
        self._session.background.job(self, tr("Comparing"), revising.compare_states, *wanted).then(self._show).tied_to(
            self
        )

    def _show(self, found: StateComparison) -> None:
        if (found.earlier, found.later) != (self.earlier.value, self.later.value):
            return
        self._found, (source, target) = found, self._session.project.job.languages
        cards = []
        for each in found.differences[:_MOST_SHOWN]:
            lines = [
                tracked_line(each.source, Line(Text(each.after.source), source)),
                tracked_line(each.target, Line(each.after.target, target)),
            ]
            cards.append((Card(lines, joined(tr("No. {number}", number=each.after.number), each.after.document)), None))
        self.cards.fill(cards, tr("No segment differs."))
        is_cut = len(found.differences) > _MOST_SHOWN
        more = is_cut and tr("The first {count} are shown, and the report has all", count=_MOST_SHOWN)
        self.summary.setText(joined(worded(found.summary), more))
        self._save.setEnabled(True)

    def _keep(self) -> None:
        def offer(_: None) -> None:
            for box in (self.earlier, self.later):
                box.offer(self._states(), box.value)

        def keep(name: str) -> None:
            self._session.background.job(self, tr("Saving"), revising.keep_state, self._session.project, name).then(
                offer
            )

        ask_text(self, tr("Keep the present state"), tr("Name"), tr("Keep"), keep)

    def _save_report(self) -> None:
        kinds, project = tr("Web pages (*.html);;Excel workbooks (*.xlsx)"), self._session.project
        name = tr("{project} changes", project=project.name) + ".html"
        if self._found and (path := files.choose_new_file(self, tr("Save the report"), name, kinds)):
            job = self._session.background.job(
                self, tr("Saving"), revising.save_comparison, project, self._found, path, replace=True
            )
            job.then(lambda _: self.say_saved(path))
