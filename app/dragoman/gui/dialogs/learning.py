"""Learning from a memory: starting it, the offer to, and what came of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QSpinBox, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog, InputError, ask
from dragoman.gui.dialogs.choices import with_arrow
from dragoman.gui.language import tr, worded
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.widgets import ValueBox, button, form, label, row, text_box
from dragoman.learning.report import LearningOutcome, LearningReport
from dragoman.library.database import Library
from dragoman.library.policies import Policy
from dragoman.memory.learnt import LEAST_PAIRS
from dragoman.operations.learning import DEFAULT_MINUTES, LearningChoice, forget, learn, learning_choices
from dragoman.projects.project import Project
from dragoman_models.catalogue import readable_size
from dragoman_models.training_libraries import download_size


def _choices_and_download(library: Library, project: Project | None) -> tuple[list[LearningChoice], int]:
    return learning_choices(library, project) or learning_choices(library), download_size()


class LearningDialog(Dialog):
    """Offers a project's memories, or else all. The learning goes on in the main window, which shows its result."""

    def __init__(
        self, parent: QWidget, background: Background, project: Project | None = None, memory_id: int = 0
    ) -> None:
        super().__init__(parent, tr("Learn from a memory"), 560)
        self._background, self._project, self._wanted = background, project, memory_id
        self.memory = ValueBox[LearningChoice](tr("Memory"), {})
        self.memory.currentIndexChanged.connect(lambda: self._describe())
        self.minutes = QSpinBox(suffix=tr(" min"), minimum=1, maximum=600)
        self.minutes.setValue(DEFAULT_MINUTES)
        self.minutes.setAccessibleName(tr("At most"))
        purpose = tr(
            "The model is trained on this machine to word its drafts as the memory does. You can go on working "
            "meanwhile. The result is kept only if it is better, and serves only jobs that read this memory."
        )
        self.state, self._download = label(wrap=True), label(role="muted", wrap=True)
        self._forget, self._learn = button(tr("Forget…"), self._ask_to_forget), self.primary(tr("Learn"), self._start)
        fields = form(self.memory, (tr("At most"), row(self.minutes, None)))
        body = label(purpose, "muted", wrap=True), fields, self.state, self._download
        self.lay_out(*body, buttons=[self._forget, self._learn])
        self._describe()
        self._refresh()

    def _refresh(self) -> None:
        self._background.query(self, _choices_and_download, self._project).then(self._show)

    def _show(self, found: tuple[list[LearningChoice], int]) -> None:
        choices, size = found
        best = max(choices, key=lambda each: (each.memory_id == self._wanted, each.is_worth_offering), default=None)
        self.memory.offer({each: f"{each.name}, {with_arrow(each.languages)}" for each in choices}, best)
        notice = tr(
            "JAX, the library for training, will be downloaded once: {size}. No text of yours is sent.",
            size=readable_size(size),
        )
        self._download.setText(notice)
        self._download.setVisible(bool(size and choices))
        self._describe()
        if not choices:
            self.state.setText(tr("Learning needs a memory of at least {count:,} entries.", count=LEAST_PAIRS))
        if self._wanted and best and best.memory_id != self._wanted:
            self.banner.say(tr("That memory is too small: learning needs {count:,} entries", count=LEAST_PAIRS))

    def _describe(self) -> None:
        choice = self.memory.value if self.memory.count() else None
        is_closed = bool(self._project and self._project.job.policy is Policy.NO_MACHINE)
        self._learn.setEnabled(bool(choice and choice.model) and not is_closed)
        self._forget.setEnabled(bool(choice and choice.can_forget))
        self.state.setText(_state_of(choice) if choice else "")
        if is_closed:
            self.state.setText(tr("This project allows no machine translation."))

    def _start(self) -> None:
        choice, window = self.memory.value, self._background.window
        if any(job.subject is learn for job in self._background.running):
            raise InputError(tr("A memory is being learnt already"))
        options = partial(learn, model=choice.model, minutes=self.minutes.value())
        job = self._background.job(window, tr("Learning"), options, choice.memory_id, *choice.languages)
        job.then(partial(_tell, window, choice.name)).subject = learn

    def _ask_to_forget(self) -> None:
        def erase() -> None:
            self._background.job(self, tr("Deleting"), forget, choice.memory_id).always(self._refresh)

        choice = self.memory.value
        question = tr("Drafts will be as they were before. The memory itself stays.")
        ask(self, tr("Forget what was learnt from {name}?", name=choice.name), question, tr("Forget"), erase)


class LearningOffer(QWidget):
    """A line that shows only where a project has a memory that is worth learning from."""

    def __init__(self, background: Background, project: Project, leave: Callable[[], object]) -> None:
        """`leave` closes the dialog that it is in."""
        super().__init__()
        self._text = label(role="muted", wrap=True)

        def open_dialog() -> None:
            leave()
            LearningDialog(background.window, background, project).open()

        self.setLayout(row(self._text, button(tr("Learn first…"), open_dialog), stretch=[1]))
        self.hide()
        if project.job.uses_models and not any(job.subject is learn for job in background.running):
            background.query(self, learning_choices, project).then(self._show)

    def _show(self, choices: list[LearningChoice]) -> None:
        if best := max(
            (each for each in choices if each.is_worth_offering), key=lambda each: each.entries, default=None
        ):
            text = tr("For better drafts, the model can learn from {name}.", name=best.name)
            self._text.setText(f"{text} {_state_of(best)}" if best.learnt else text)
            self.show()


def _state_of(choice: LearningChoice) -> str:
    if not choice.model:
        return tr("No model is installed that translates this pair directly. See Library > Models.")
    if choice.is_stopped:
        return tr("An earlier learning was stopped, and this one goes on from there.")
    if not choice.learnt or not choice.learnt.version:
        return tr("{model} has not yet learnt from its {count:,} entries.", model=choice.model, count=choice.entries)
    return tr(
        "It was learnt on {date}, and has gained {count:# entry|# entries} since.",
        date=choice.learnt.date,
        count=choice.new_entries,
    )


def _tell(window: QWidget, name: str, report: LearningReport) -> None:
    offer = Offer(tr("Before and after"), partial(_show_report, window, name, report)) if report.held else None
    banner_of(window).say(
        tr("Learning from {name} has ended. {verdict}", name=name, verdict=worded(report.verdict)), offer
    )


def _show_report(window: QWidget, name: str, report: LearningReport) -> None:
    dialog = Dialog(window, tr("What was learnt from {name}", name=name), 820, 600)
    examples = text_box(tr("Examples"), "\n\n".join(_worded_example(*each) for each in report.examples))
    examples.setReadOnly(True)
    advice = tr("To replace the drafts that you have already, pre-translate with 'Also replace drafts'.")
    summary = label(" ".join(map(worded, report.summary)), wrap=True)
    notes = [label(advice, "muted", wrap=True)] if report.outcome is LearningOutcome.KEPT else []
    dialog.lay_out(summary, examples, *notes, leave=tr("Close"))
    dialog.open()


def _worded_example(source: str, before: str, after: str, memory: str) -> str:
    lines = {tr("Source"): source, tr("Before"): before, tr("After"): after, tr("Memory"): memory}
    return "\n".join(f"{title}\t{text}" for title, text in lines.items())
