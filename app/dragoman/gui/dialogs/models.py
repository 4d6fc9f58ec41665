"""The manager of models."""

from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.dialogs.choices import language_boxes, with_arrow
from dragoman.gui.dialogs.tables import Cells, ValueTable
from dragoman.gui.language import joined, language_name, tr, worded
from dragoman.gui.widgets import button, check_box, field, form, label, row
from dragoman.library.database import Library
from dragoman.operations.models import ModelState, describe_hardware, install_and_check_model, list_models, remove_model
from dragoman.pipeline.job import Job
from dragoman_models.catalogue import Model, ModelKind, readable_size
from dragoman_models.installed import InstalledModel

_KINDS = {
    ModelKind.NMT: tr("NMT"),
    ModelKind.LLM: tr("LLM"),
    ModelKind.ENCODER: tr("Encoder"),
    ModelKind.COMET: tr("COMET"),
    ModelKind.SIMILARITY: tr("Risk"),
}
_STATES = {
    ModelState.INSTALLED: tr("Installed"),
    ModelState.DAMAGED: tr("Damaged"),
    ModelState.SUGGESTED: tr("Suggested"),
}


class _Listed(NamedTuple):
    model: Model
    cells: Cells
    words: str  # that a search finds it by


class ModelsDialog(Dialog):
    def __init__(self, parent: QWidget, background: Background, job: Job | None) -> None:
        super().__init__(parent, tr("Models"), 1060, 620)
        self._background = background
        self._pair = job.languages if job else None
        self._listed: list[_Listed] = []
        self.search = field(tr("Search"), hint=tr("Search by name or language, such as English Chinese"))
        self.search.textChanged.connect(self._show)
        languages = with_arrow(self._pair or ())
        self.for_pair = check_box(tr("For {languages}, the best first", languages=languages), bool(job))
        self.for_pair.toggled.connect(lambda: self._read())
        widths = {tr("Model"): 0, tr("Kind"): 70, tr("State"): 96, tr("Size"): -76}
        widths |= {tr("Licence"): 190, tr("Languages"): 170}
        self.table: ValueTable[_Listed] = ValueTable(tr("Models"), widths, lambda _: self._install())
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # models differ at the end of their names
        self.device = label(role="muted", wrap=True)
        self.install, self.remove = button(tr("Install"), self._install, "primary"), button(tr("Remove"), self._remove)
        adding = button(tr("Add a file…"), self._add_file), button(tr("Add a folder…"), self._add_folder)
        foot = row(self.device, *adding, self.remove, self.install, stretch=[1])
        self.lay_out(row(self.search, self.for_pair, spacing=16), self.table, foot, leave=tr("Close"))
        self.for_pair.setVisible(bool(job))
        self.table.choice_changed.connect(self._enable)
        self._read()
        background.job(self, "", describe_hardware).then(lambda hardware: self.device.setText(worded(hardware)))

    @property
    def _chosen(self) -> Model | None:
        return self.table.chosen.model if self.table.chosen else None

    def _read(self) -> None:
        self._background.query(self, _listed, self._pair if self.for_pair.isChecked() else None).then(self._take)

    def _take(self, listed: list[_Listed]) -> None:
        self._listed = listed
        self._show()

    def _show(self) -> None:
        words = self.search.text().casefold().split()
        found = [each for each in self._listed if all(word in each.words for word in words)]
        self.table.offer(found, lambda each: each.cells, tr("No model has that name or language."))
        self._enable()

    def _enable(self) -> None:
        is_there = isinstance(self._chosen, InstalledModel)
        self.remove.setEnabled(is_there)
        self.install.setEnabled(bool(self._chosen))
        self.install.setText(tr("Check and repair") if is_there else tr("Install"))

    def _install(self) -> None:
        model = self._chosen
        if isinstance(model, InstalledModel):
            self._start(Path(model.origin) if model.origin else model.id)
        elif model:
            values = {"size": readable_size(model.size), "licence": model.licence}
            if model.commercial:
                terms = tr("It is {size}, from the Hugging Face Hub, under the licence {licence}.", **values)
            else:
                terms = tr(
                    "It is {size}, from the Hugging Face Hub, under the licence {licence}, which forbids paid work.",
                    **values,
                )
            ask(self, tr("Download {model}?", model=model.id), terms, tr("Download"), partial(self._start, model.id))

    def _add_file(self) -> None:
        if path := files.choose_file(self, tr("Add a model"), tr("Models (*.gguf *.argosmodel *.ckpt)")):
            self._start(path)

    def _add_folder(self) -> None:
        if not (folder := files.choose_folder(self, tr("Add a Hugging Face or CTranslate2 model"))):
            return
        dialog, (source, target) = Dialog(self, tr("Add {name}", name=folder.name), 480), language_boxes()

        def add() -> None:
            self._start(folder, (source.tag, target.tag) if source.known or target.known else None)

        advice = label(tr("Give its languages only if the model does not state them."), "muted")
        fields = form((tr("From"), source), (tr("Into"), target))
        dialog.lay_out(advice, fields, buttons=[dialog.primary(tr("Add"), add)])
        dialog.open()

    def _start(self, name: str | Path, languages: tuple[str, str] | None = None) -> None:
        job = self._background.job(self, tr("Installing"), install_and_check_model, name, languages)
        job.then(self.banner.say).always(self._read)

    def _remove(self) -> None:
        def remove(model_id: str) -> None:
            self._background.job(self, tr("Removing"), remove_model, model_id).always(self._read)

        if model := self._chosen:
            question = tr("This frees {size}.", size=readable_size(model.size))
            ask(self, tr("Remove {name}?", name=model.id), question, tr("Remove"), partial(remove, model.id))


def _listed(library: Library, pair: tuple[str, str] | None) -> list[_Listed]:
    name_of, listed = cache(language_name), []
    for model, state, _ in list_models(pair):
        sides = [", ".join(map(name_of, tags)) for tags in (model.sources, model.targets) if tags]
        count = len(model.targets)
        languages = tr("{count:# language|# languages}", count=count) if count > 6 else " → ".join(sides)
        licence = model.licence if model.commercial else tr("{licence}, no paid work", licence=model.licence)
        cells = model.id, _KINDS[model.kind], _STATES.get(state, ""), readable_size(model.size), licence, languages
        listed.append(_Listed(model, cells, joined(*cells, *sides).casefold()))
    return listed
