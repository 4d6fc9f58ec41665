"""The manager of models."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.dialogs.tables import Cells, Table
from dragoman.gui.widgets import button, field, form, label, row, tick
from dragoman.gui.wording import joined
from dragoman.library.database import Library
from dragoman.pipeline.job import Job
from dragoman_models import choice
from dragoman_models.catalogue import Kind, Model, readable_size
from dragoman_models.installed import InstalledModel
from dragoman_models.languages import language_name

_KINDS = {Kind.NMT: "NMT", Kind.LLM: "LLM", Kind.COMET: "COMET"}


class _Listed(NamedTuple):
    model: Model
    cells: Cells
    words: str  # that a search finds it by


class Models(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, job: Job | None) -> None:
        super().__init__(parent, "Models", 1060, 620)
        self._desk = desk
        self._pair = (job.source_language, job.target_language) if job else None
        self._listed: list[_Listed] = []
        self._shown: list[Model] = []
        self.search = field("Search", hint="Search by name or language, such as English Chinese")
        self.search.textChanged.connect(self._show)
        self.for_pair = tick(f"For {' → '.join(map(language_name, self._pair or ()))}, the best first", bool(job))
        self.for_pair.toggled.connect(lambda: self._read())
        widths = {"Model": 0, "Kind": 70, "State": 96, "Size": -76, "Licence": 190, "Languages": 170}
        self.table = Table("Models", widths, lambda _: self._install())
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # models differ at the end of their names
        self.device = label(role="muted", wrap=True)
        self.install, self.remove = button("Install", self._install, "primary"), button("Remove", self._remove)
        adding = button("Add a file…", self._add_file), button("Add a folder…", self._add_folder)
        foot = row(self.device, *adding, self.remove, self.install)
        foot.setStretch(0, 1)
        self.lay_out(row(self.search, self.for_pair, spacing=16), self.table, foot, leave="Close")
        self.for_pair.setVisible(bool(job))
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self._read()
        desk.jobs.start(self, "", tasks.device_in_use, self.device.setText, shown=False)

    @property
    def _chosen(self) -> Model | None:
        return next((self._shown[at] for at in self.table.selected), None)

    def _read(self) -> None:
        self._desk.reader.ask(
            self, "catalogue", partial(_listed, self._pair if self.for_pair.isChecked() else None), self._take
        )

    def _take(self, listed: list[_Listed]) -> None:
        self._listed = listed
        self._show()

    def _show(self) -> None:
        words = self.search.text().casefold().split()
        found = [each for each in self._listed if all(word in each.words for word in words)]
        self._shown = [each.model for each in found]
        self.table.fill_with([each.cells for each in found], "No model has that name or language.")
        self._enable()

    def _enable(self) -> None:
        is_there = isinstance(chosen := self._chosen, InstalledModel)
        self.remove.setEnabled(is_there)
        self.install.setEnabled(bool(chosen))
        self.install.setText("Check and repair" if is_there else "Install")

    def _install(self) -> None:
        if isinstance(model := self._chosen, InstalledModel):
            self._start(Path(model.origin) if model.origin else model.id)
        elif model:
            terms = f"It is {readable_size(model.size)}, from the Hugging Face Hub, under the licence {model.licence}"
            terms += "." if model.commercial else ", which forbids paid work."
            ask(self, f"Download {model.id}?", terms, "Download", partial(self._start, model.id))

    def _add_file(self) -> None:
        self._add(files.choose_file(self, "Add a model", "Models (*.gguf *.argosmodel *.ckpt)"))

    def _add_folder(self) -> None:
        self._add(files.choose_folder(self, "Add a Hugging Face or CTranslate2 model"))

    def _add(self, path: Path | None) -> None:
        if path and path.is_dir():
            dialog, source, target = (
                Dialog(self, f"Add {path.name}", 480),
                LanguageBox("Source language"),
                LanguageBox("Target language"),
            )

            def add() -> None:
                self._start(path, (source.tag, target.tag) if source.known or target.known else None)

            advice = label("Give its languages only if the model does not state them.", "muted")
            dialog.lay_out(advice, form(("From", source), ("Into", target)), buttons=[dialog.primary("Add", add)])
            dialog.open()
        elif path:
            self._start(path)

    def _start(self, name: str | Path, languages: tuple[str, str] | None = None) -> None:
        task = partial(tasks.install_model, name, languages)
        self._desk.jobs.start(self, "Installing", task, self.banner.say, always=self._read)

    def _remove(self) -> None:
        if model := self._chosen:
            task = tasks.Call("dragoman_models.installed:remove", name=model.id)
            remove = partial(self._desk.jobs.start, self, "Removing", task, always=self._read)
            ask(self, f"Remove {model.id}?", f"This frees {readable_size(model.size)}.", "Remove", remove)


def _listed(pair: tuple[str, str] | None, library: Library) -> list[_Listed]:
    suggested = choice.suggested_llm(*pair or ()).id
    models = choice.ranked(*pair) if pair else choice.every_model()
    names = {tag: language_name(tag) for tag in {tag for model in models for tag in (*model.sources, *model.targets)}}
    listed = []
    for model in models:
        state = "Suggested" if model.id == suggested else ""
        if isinstance(model, InstalledModel):
            state = "Damaged" if model.damage() else "Installed"
        sides = [", ".join(names[tag] for tag in tags) for tags in (model.sources, model.targets)]
        languages = f"{len(model.targets)} languages" if len(model.targets) > 6 else " → ".join(filter(None, sides))
        licence = model.licence + ", no paid work" * (not model.commercial)
        cells = (
            model.id,
            _KINDS.get(model.kind, model.kind.capitalize()),
            state,
            readable_size(model.size),
            licence,
            languages,
        )
        listed.append(_Listed(model, cells, joined(*cells, *sides).casefold()))
    return listed
