"""Which engine suits this client: choosing what to compare, and acting on the answer."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from dragoman.evaluation.results import DEFAULT_SEED, DEFAULT_SIZE, ComparisonPlan, Evaluation
from dragoman.glossary.store import list_glossaries
from dragoman.gui.background.jobs import BackgroundJob
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, InputError, ask
from dragoman.gui.dialogs.choices import with_arrow
from dragoman.gui.dialogs.evaluation_results import EvaluationResults
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr
from dragoman.gui.widgets import ValueBox, button, check_box, column, label, page, row
from dragoman.memory.store import get_memory, language_pairs, list_memories
from dragoman.operations.evaluation import compare_models, installed_routes, save_evaluation, score_files, use_models
from dragoman.operations.models import install_model, missing_companions
from dragoman.pipeline.job import Job, Policy
from dragoman.projects.resources import attached_glossaries, attached_memories, check_open_to_models
from dragoman_models.catalogue import readable_size
from dragoman_models.languages import same_language

Names = tuple[str, ...]
_SIZES = (50, 100, DEFAULT_SIZE, 500, 1000)


class EvaluationDialog(Dialog):
    def __init__(self, parent: QWidget, background: Background, session: Session | None) -> None:
        super().__init__(parent, tr("Which engine suits this client?"), 1280, 700)
        self._background, self._session = background, session
        self.routes: dict[Names, QCheckBox] = {}
        self.results = EvaluationResults()
        self.compare = self.primary(tr("Compare"), self._compare, closes=False)
        self._score = button(tr("Score files of outputs…"), self._score_files)
        self._save, self.use = button(tr("Save the report…"), self._save_report), button("", self._use)
        self.lay_out(row(self._choices(), self.results, spacing=20), buttons=[self._save, self.use], leave=tr("Close"))
        self.results.table.choice_changed.connect(self._enable)
        self.memory.currentIndexChanged.connect(self._offer_languages)
        self.languages.currentIndexChanged.connect(self._find_routes)
        self._enable()
        self._offer_languages()

    def _choices(self) -> QWidget:
        library, project = self._background.library, self._session.project if self._session else None
        memories: dict[Names, str] = {}
        glossaries: dict[Names, str] = {}
        if project and (attached := tuple(each.name for each in attached_memories(library, project.id))):
            memories[attached] = tr("The project's memories")
        if project and (attached := tuple(each.name for each in attached_glossaries(library, project.id))):
            glossaries[attached] = tr("The project's glossaries")
        memories |= {(each.name,): each.name for each in list_memories(library)}
        memories = memories or {(): tr("There is none yet")}
        glossaries |= {(): tr("None")} | {(each.name,): each.name for each in list_glossaries(library)}
        self.memory = ValueBox(tr("Memory"), memories)
        self.glossary = ValueBox(tr("Glossary"), glossaries)
        self.languages: ValueBox[tuple[str, str]] = ValueBox(tr("Languages"), {})
        sizes = {size: tr("{count:# segment|# segments}", count=size) for size in _SIZES}
        self.sample = ValueBox(tr("Hold out"), sizes, DEFAULT_SIZE)
        self._ticks, self._no_models = column(spacing=4), label(role="muted", wrap=True)
        boxes = self.memory, self.languages, self.glossary, self.sample
        fields = [column(label(box.accessibleName(), "muted"), box, spacing=2) for box in boxes]
        models = column(label(tr("Models"), "muted"), self._ticks, self._no_models, spacing=4)
        made = page(column(*fields, models, self.compare, None, self._score, spacing=10))
        made.setFixedWidth(240)
        return made

    def _offer_languages(self) -> None:
        library = self._background.library
        pairs = [pair for name in self.memory.value for pair in language_pairs(library, get_memory(library, name).id)]
        if self._session and pairs and not self.memory.currentIndex():
            pairs = [self._session.project.job.languages]
        else:
            pairs += [(target, source) for source, target in pairs]
        self.languages.offer({pair: with_arrow(pair) for pair in pairs})
        self._find_routes()

    def _find_routes(self) -> None:
        self._offer_routes([], "" if self.languages.count() else tr("Choose a memory that has translations in it."))
        if self.languages.count():
            take = partial(self._offer_routes, when_none=tr("None is installed for them. See Library > Models."))
            pair = self.languages.value
            self._background.query(self, lambda _: installed_routes(*pair)).then(take, topic=installed_routes)

    def _offer_routes(self, routes: list[Names], when_none: str) -> None:
        for box in self.routes.values():
            box.hide()
            box.deleteLater()
        self.routes = {}
        before: QWidget = self.sample
        for models in routes if self.languages.count() else ():
            box = self.routes[models] = check_box(_short(models), True)
            self._ticks.addWidget(box)
            self.setTabOrder(before, box)
            before = box
        self._no_models.setText(when_none)
        self._no_models.setVisible(not self.routes)

    def _compare(self) -> None:
        routes = [models for models, box in self.routes.items() if box.isChecked()]
        if not routes:
            raise InputError(tr("Tick at least one model") if self.routes else self._no_models.text())
        # The comparison checks this too, but the user should hear of it before being offered a download.
        check_open_to_models(self._background.library, self.memory.value)
        source, target = self.languages.value
        job = self._session.project.job if self._session else Job(source, target)
        job = replace(job, source_language=source, target_language=target)
        plan = ComparisonPlan(job, self.memory.value, self.glossary.value, routes, self.sample.value, DEFAULT_SEED)

        def start() -> None:
            self._follow(self._background.job(self, tr("Comparing"), compare_models, plan))

        def download() -> None:
            self._background.job(self, tr("Installing"), install_model, missing[0].id).then(lambda _: start())

        if missing := missing_companions():
            size = readable_size(missing[0].size)
            terms = tr("It is needed for tags, risk and BERTScore: {size} from the Hugging Face Hub.", size=size)
            ask(self, tr("Download {model}?", model=missing[0].id), terms, tr("Download"), download)
        else:
            start()

    def _score_files(self) -> None:
        outputs = files.choose_files(self, tr("The outputs to score: lines, or bilingual files"))
        references = files.choose_files(self, tr("The references: the right translations")) if outputs else []
        if references:
            self.banner.clear()
            self._follow(self._background.job(self, tr("Comparing"), score_files, outputs, references))

    def _follow(self, job: BackgroundJob[Evaluation]) -> None:
        self._allow_starting(False)
        job.then(self._take).always(partial(self._allow_starting, True)).tied_to(self)

    def _allow_starting(self, allowed: bool) -> None:
        self.compare.setEnabled(allowed)
        self._score.setEnabled(allowed)

    def _take(self, evaluation: Evaluation) -> None:
        self.results.show_evaluation(evaluation)
        self._enable()

    @property
    def _chosen(self) -> Names:
        """The models of the chosen row, if they translate the open project's languages."""
        evaluation, chosen = self.results.evaluation, self.results.table.chosen
        if not (evaluation and chosen and self._session):
            return ()
        fits = all(map(same_language, evaluation.languages, self._session.project.job.languages))
        return chosen.system.models if fits else ()

    def _enable(self) -> None:
        self._save.setEnabled(bool(self.results.evaluation))
        models = self._chosen
        self.use.setVisible(bool(models))
        self.use.setText(tr("Use {models} for this project", models=_short(models)).replace("&", "&&"))

    def _use(self) -> None:
        assert self._session
        project, models = self._session.project, self._chosen
        self._session.do(use_models, project, models)
        if project.job.policy is Policy.NO_MACHINE:
            told = tr(
                "The project drafts with {models: and } from now on, once its brief allows machine translation",
                models=models,
            )
        else:
            told = tr("The project drafts with {models: and } from now on", models=models)
        self.banner.say(told)

    def _save_report(self) -> None:
        name, kinds = tr("Comparison") + ".html", tr("Web pages (*.html);;JSON Lines (*.jsonl)")
        evaluation = self.results.evaluation
        if evaluation and (path := files.choose_new_file(self, tr("Save the report"), name, kinds)):
            job = self._background.job(self, tr("Saving"), save_evaluation, evaluation, path, replace=True)
            job.then(lambda _: self.say_saved(path))


def _short(models: Names) -> str:
    return " + ".join(model.rpartition("/")[2] for model in models)
