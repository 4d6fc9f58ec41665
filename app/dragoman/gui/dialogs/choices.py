"""Fields and texts that several dialogs share."""

from collections.abc import Iterable
from functools import cache

from babel import Locale
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QCompleter

from dragoman.gui.dialogs.base import InputError
from dragoman.gui.language import language_name, tr, window_language
from dragoman.library.database import Library
from dragoman.pipeline.job import Formality, Policy, Preset
from dragoman.projects.project import list_clients
from dragoman_models.catalogue import CatalogueEntry, readable_size
from dragoman_models.languages import find_language, parse_language

PRESETS = {
    Preset.FAST: tr("Fast: the first good draft"),
    Preset.BALANCED: tr("Balanced: more effort for the risky segments"),
    Preset.BEST: tr("Best: more candidates, and the LLM if there is one"),
}
POLICIES = {
    Policy.LOCAL: tr("On this machine only"),
    Policy.NO_MACHINE: tr("Not allowed"),
    Policy.SERVER: tr("Also on the model server"),
}
FORMALITIES = {
    Formality.ANY: tr("As it comes"),
    Formality.FORMAL: tr("Formal (Sie, vous, usted)"),
    Formality.INFORMAL: tr("Informal (du, tu, tú)"),
}
_VARIANTS = "de-AT de-CH en-GB en-US es-419 es-ES es-MX fr-BE fr-CA fr-CH nl-BE pt-BR pt-PT sr-Latn zh-Hans zh-Hant"


class LanguageBox(QComboBox):
    """A field that takes a language's name or code, in any usual spelling. `request` asks for it if it is empty."""

    def __init__(self, name: str, tag: str | None = None, request: str = "") -> None:
        super().__init__(editable=True, maxVisibleItems=16, minimumContentsLength=14)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setMaximumWidth(400)
        self._tags, self._request = dict(_languages()), request or tr("Choose the language")
        self.addItems(list(self._tags))
        if completer := self.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        if typed := self.lineEdit():
            typed.setPlaceholderText(name)
            typed.editingFinished.connect(self._complete)
        self.choose(tag)

    def allow_only(self, tags: Iterable[str]) -> None:
        self._tags = {language_name(tag): tag for tag in tags}
        self.clear()
        self.addItems(list(self._tags))
        self.setEditable(False)

    def choose(self, tag: str | None) -> None:
        if tag:
            self._tags[language_name(tag)] = tag
        self.setCurrentIndex(self.findText(language_name(tag)) if tag else -1)
        self.setEditText(language_name(tag) if tag else "")

    @property
    def known(self) -> str | None:
        """The language's tag, or None while the text names no language."""
        return self._tags.get(self.currentText()) or find_language(self.currentText())

    @property
    def tag(self) -> str:
        """The language's tag. Reading it fails, and puts the cursor here, if the text names no language."""
        if not self.currentText().strip():
            self.setFocus()
            raise InputError(self._request)
        self._complete()
        return self.known or parse_language(self.currentText())

    @property
    def optional_tag(self) -> str | None:
        return self.tag if self.currentText().strip() else None

    def _complete(self) -> None:
        """Complete the first letters of a name, if they fit only one language."""
        typed = self.currentText().strip().casefold()
        names = sorted(name for name in self._tags if name.casefold().startswith(typed))
        if names and not self.known and all(name.startswith(names[0]) for name in names):
            self.choose(self._tags[names[0]])


def language_boxes(target: str | None = None) -> tuple[LanguageBox, LanguageBox]:
    source_box = LanguageBox(tr("Source language"), None, tr("Choose the source language"))
    return source_box, LanguageBox(tr("Target language"), target, tr("Choose the target language"))


def with_arrow(pair: Iterable[str]) -> str:
    """Name a source and a target language."""
    return " → ".join(map(language_name, pair))


def download_notice(model: CatalogueEntry) -> str:
    return tr(
        "This needs a model of {size}, licence {licence}. It is downloaded once, and no text of yours is sent.",
        size=readable_size(model.size),
        licence=model.licence,
    )


def client_box(library: Library, client: str = "") -> QComboBox:
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.setAccessibleName(tr("Client"))
    box.addItems(list_clients(library))
    box.setCurrentIndex(-1)
    box.setEditText(client)
    if typed := box.lineEdit():
        typed.setPlaceholderText(tr("Optional; keeps clients' memories apart"))
    return box


@cache
def _languages() -> list[tuple[str, str]]:
    names = Locale.parse(window_language()).languages
    common = {name: code for code, name in names.items() if len(code) == 2}
    return sorted((common | {language_name(tag): tag for tag in _VARIANTS.split()}).items())
