"""Spelling dictionaries, and the translator's own words."""

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import ask
from dragoman.gui.dialogs.tables import ReadOnlyTable
from dragoman.gui.language import language_name, tr
from dragoman.gui.widgets import button, column, label, row, text_box
from dragoman.operations.quality import add_dictionaries, install_dictionary
from dragoman.quality.dictionaries import Dictionary, list_dictionaries, nearest_spelling, remove_dictionary
from dragoman.quality.dictionary_downloads import Download, list_downloads
from dragoman.quality.spelling import personal_words, set_personal_words
from dragoman_models.catalogue import readable_size

_KINDS = tr("Hunspell dictionaries (*.dic *.aff *.oxt *.xpi)")


class SpellingTab(QWidget):
    def __init__(self, background: Background, language: str) -> None:
        super().__init__()
        self._background, self._language = background, language
        self._listed: list[Dictionary | Download] = []
        self.table = ReadOnlyTable(
            tr("Dictionaries"), {tr("Language"): 0, tr("Dictionary"): 170}, lambda _: self._download()
        )
        self.table.setSelectionMode(ReadOnlyTable.SelectionMode.SingleSelection)
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.words, self._heading = text_box(tr("My words, one to a line")), label(role="strong")
        self._get, self._remove = button(tr("Download…"), self._download), button(tr("Remove"), self._remove_chosen)
        left = column(self.table, row(self._get, button(tr("Add a file…"), self._add), self._remove, None))
        layout = row(left, column(self._heading, self.words, label(tr("One to a line"), "muted")), spacing=14)
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._read()

    def save(self) -> None:
        if self.words.document().isModified():
            set_personal_words(self._language, self.words.toPlainText().split())

    @property
    def _chosen(self) -> Dictionary | Download | None:
        return next((self._listed[at] for at in self.table.selected), None)

    def _read(self) -> None:
        present, wanted = {each.language: each for each in list_dictionaries()}, self._language
        self._listed = [*present.values(), *(each for each in list_downloads() if each.language not in present)]
        self._listed.sort(key=lambda each: (isinstance(each, Download), language_name(each.language)))
        self.table.fill_with([(language_name(each.language), _state(each)) for each in self._listed])
        tags = [each.language for each in self._listed]
        if wanted and (nearest := nearest_spelling(wanted, list(present)) or nearest_spelling(wanted, tags)):
            self.table.selectRow(tags.index(nearest))

    def _choose(self) -> None:
        if chosen := self._chosen:
            self.save()
            self._language = chosen.language
            self.words.setPlainText("\n".join(personal_words(chosen.language)))
            language = language_name(chosen.language.partition("-")[0])
            self._heading.setText(tr("My {language} words", language=language))
            self._get.setEnabled(isinstance(chosen, Download))
            self._remove.setEnabled(isinstance(chosen, Dictionary) and chosen.is_own)

    def _download(self) -> None:
        chosen = self._chosen
        if isinstance(chosen, Download):
            title = tr("Download the dictionary for {language}?", language=language_name(chosen.language))
            size = readable_size(chosen.size)
            terms = tr(
                "It is {size}, from LibreOffice, under the licence {licence}.", size=size, licence=chosen.licence
            )
            ask(
                self,
                title,
                terms,
                tr("Download"),
                lambda: self._background.job(self, tr("Downloading"), install_dictionary, chosen).always(self._read),
            )

    def _add(self) -> None:
        if path := files.choose_file(self, tr("Add a dictionary"), _KINDS):
            self._background.job(self, tr("Adding"), add_dictionaries, path).always(self._read)

    def _remove_chosen(self) -> None:
        remove_dictionary(self._language)
        self._read()


def _state(listed: Dictionary | Download) -> str:
    if isinstance(listed, Download):
        return tr("To download, {size}", size=readable_size(listed.size))
    return tr("Installed") if listed.is_own else tr("The system's")
