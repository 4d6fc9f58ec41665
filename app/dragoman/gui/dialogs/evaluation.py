"""Which engine suits this client: choosing what to compare, and acting on the answer."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from dragoman.evaluation.results import USUAL_SEED, USUAL_SIZE, Contest, Evaluation
from dragoman.glossary.store import list_glossaries
from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.dialogs.evaluation_results import Results
from dragoman.gui.widgets import Choice, button, column, label, page, row, tick
from dragoman.gui.wording import counted
from dragoman.library.database import Library
from dragoman.memory.store import get_memory, language_pairs, list_memories
from dragoman.pipeline.job import Engine, Job, Policy
from dragoman.projects.project import save_project
from dragoman.projects.resources import attached_glossaries, attached_memories, check_open_to_models
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import readable_size
from dragoman_models.languages import language_name, same_language

if TYPE_CHECKING:
    from PySide6.QtWidgets import QCheckBox

    from dragoman.gui.editor.session import Session

Names = tuple[str, ...]
_SIZES = (50, 100, USUAL_SIZE, 500, 1000)


class EvaluationDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, session: "Session | None") -> None:
        super().__init__(parent, "Which engine suits this client?", 1280, 700)
        self._desk, self._session = desk, session
        self._evaluation: Evaluation | None = None
        self.entrants: dict[Names, QCheckBox] = {}
        self.results = Results()
        self.compare = self.primary("Compare", self._compare, closes=False)
        self._score = button("Score files of outputs…", self._score_files)
        self._save, self.use = button("Save the report…", self._save_report), button("", self._use)
        self.lay_out(row(self._choices(), self.results, spacing=20), buttons=[self._save, self.use], leave="Close")
        self.results.table.selectionModel().selectionChanged.connect(self._enable)
        self.memory.currentIndexChanged.connect(self._offer_languages)
        self.languages.currentIndexChanged.connect(self._find_entrants)
        self._enable()
        self._offer_languages()

    def _choices(self) -> QWidget:
        library, project = self._desk.library, self._session and self._session.project
        memories: dict[Names, str] = {}
        glossaries: dict[Names, str] = {}
        if project and (attached := tuple(each.name for each in attached_memories(library, project.id))):
            memories[attached] = "The project's memories"
        if project and (attached := tuple(each.name for each in attached_glossaries(library, project.id))):
            glossaries[attached] = "The project's glossaries"
        memories |= {(each.name,): each.name for each in list_memories(library)}
        memories = memories or {(): "There is none yet"}
        glossaries |= {(): "None"} | {(each.name,): each.name for each in list_glossaries(library)}
        self.memory = Choice("Memory", memories)
        self.glossary = Choice("Glossary", glossaries)
        self.languages: Choice[tuple[str, str]] = Choice("Languages", {})
        self.sample = Choice("Hold out", {size: counted(size, "segment") for size in _SIZES}, USUAL_SIZE)
        self._ticks, self._no_models = column(spacing=4), label(role="muted", wrap=True)
        boxes = self.memory, self.languages, self.glossary, self.sample
        fields = [column(label(box.accessibleName(), "muted"), box, spacing=2) for box in boxes]
        models = column(label("Models", "muted"), self._ticks, self._no_models, spacing=4)
        made = page(column(*fields, models, self.compare, None, self._score, spacing=10))
        made.setFixedWidth(240)
        return made

    def _offer_languages(self) -> None:
        library = self._desk.library
        pairs = [pair for name in self.memory.value for pair in language_pairs(library, get_memory(library, name).id)]
        if self._session and pairs and not self.memory.currentIndex():
            pairs = [(self._session.project.job.source_language, self._session.project.job.target_language)]
        else:
            pairs += [(target, source) for source, target in pairs]
        self.languages.offer({pair: " → ".join(map(language_name, pair)) for pair in pairs})
        self._find_entrants()

    def _find_entrants(self) -> None:
        self._offer_entrants([], "" if self.languages.count() else "Choose a memory that has translations in it.")
        if self.languages.count():
            take = partial(self._offer_entrants, when_none="None is installed for them. See Library > Models.")
            self._desk.reader.ask(self, "entrants", partial(_entrants, self.languages.value), take)

    def _offer_entrants(self, entrants: list[Names], when_none: str) -> None:
        for box in self.entrants.values():
            box.hide()
            box.deleteLater()
        self.entrants = {}
        before: QWidget = self.sample
        for models in entrants if self.languages.count() else ():
            box = self.entrants[models] = tick(_short(models), True)
            self._ticks.addWidget(box)
            self.setTabOrder(before, box)
            before = box
        self._no_models.setText(when_none)
        self._no_models.setVisible(not self.entrants)

    def _compare(self) -> None:
        from dragoman_models.installing import companions

        if not (entrants := [models for models, box in self.entrants.items() if box.isChecked()]):
            raise DragomanError("Tick at least one model" if self.entrants else self._no_models.text())
        check_open_to_models(self._desk.library, self.memory.value)
        source, target = self.languages.value
        job = self._session.project.job if self._session else Job(source, target)
        job = replace(job, source_language=source, target_language=target)
        contest = Contest(job, self.memory.value, self.glossary.value, entrants, self.sample.value, USUAL_SEED)
        start = partial(self._start, tasks.Call("dragoman.evaluation.contest:compare_models", contest=contest))
        for encoder in companions():
            task = partial(tasks.install_model, encoder.id, None)
            download = partial(self._desk.jobs.start, self, "Installing", task, lambda _: start())
            terms = (
                f"It is needed for tags, risk and BERTScore: {readable_size(encoder.size)} from the Hugging Face Hub."
            )
            ask(self, f"Download {encoder.id}?", terms, "Download", download)
            return
        start()

    def _score_files(self) -> None:
        if (outputs := files.choose_files(self, "The outputs to score: lines, or bilingual files")) and (
            references := files.choose_files(self, "The references: the right translations")
        ):
            self.banner.clear()
            self._start(tasks.Call("dragoman.evaluation.files:score_files", outputs=outputs, references=references))

    def _start(self, task: tasks.Call) -> None:
        self._allow_starting(False)
        self._desk.jobs.ask(self, "Comparing", task, self._take, always=partial(self._allow_starting, True))

    def _allow_starting(self, allowed: bool) -> None:
        self.compare.setEnabled(allowed)
        self._score.setEnabled(allowed)

    def _take(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self.results.show_evaluation(evaluation)
        self._enable()

    @property
    def _chosen(self) -> Names:
        """The models of the chosen row, if they translate the open project's languages."""
        if not (self._evaluation and self._session and self.results.table.selected):
            return ()
        job = self._session.project.job
        fits = all(map(same_language, self._evaluation.languages, (job.source_language, job.target_language)))
        return self._evaluation.standings[self.results.table.selected[0]].system.models if fits else ()

    def _enable(self) -> None:
        self._save.setEnabled(bool(self._evaluation))
        self.use.setVisible(bool(models := self._chosen))
        self.use.setText(f"Use {_short(models)} for this project".replace("&", "&&"))

    def _use(self) -> None:
        assert self._session
        project = self._session.project
        # With a model named, that model drafts, whichever kind it is.
        job = replace(project.job, engine=Engine.AUTO, models=self._chosen)
        self._session.do(save_project, replace(project, job=job))
        forbidden = ", once its brief allows machine translation" * (job.policy is Policy.NO_MACHINE)
        self.banner.say(f"The project drafts with {' and '.join(job.models)} from now on{forbidden}")

    def _save_report(self) -> None:
        kinds = "Web pages (*.html);;JSON Lines (*.jsonl)"
        task = tasks.Call("dragoman.evaluation.report:save_report", evaluation=self._evaluation)
        files.save_as(self, self._desk.jobs, "Save the report", "Comparison.html", kinds, task)


def _short(models: Names) -> str:
    return " + ".join(model.rpartition("/")[2] for model in models)


def _entrants(languages: tuple[str, str], library: Library) -> list[Names]:
    from dragoman.evaluation.entrants import installed_entrants

    return installed_entrants(*languages)
