"""Spelling dictionaries, and the translator's own words."""

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import ask
from dragoman.gui.dialogs.tables import ValueTable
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
        widths = {tr("Language"): 0, tr("Dictionary"): 170}
        self.table: ValueTable[Dictionary | Download] = ValueTable(tr("Dictionaries"), widths, self._download)
        self.table.choice_changed.connect(self._choose)
        self.words, self._heading = text_box(tr("My words, one to a line")), label(role="strong")
        self._get = button(tr("Download…"), lambda: self._download(self.table.chosen))
        self._remove = button(tr("Remove"), self._remove_chosen)
        left = column(self.table, row(self._get, button(tr("Add a file…"), self._add), self._remove, None))
        right = column(self._heading, self.words, label(tr("One to a line"), "muted"))
        self.setLayout(row(left, right, spacing=14, stretch=[2, 1]))
        self._read()

    def save(self) -> None:
        if self.words.document().isModified():
            set_personal_words(self._language, self.words.toPlainText().split())

    def _read(self) -> None:
        present, wanted = {each.language: each for each in list_dictionaries()}, self._language
        listed: list[Dictionary | Download] = [each for each in list_downloads() if each.language not in present]
        listed += present.values()
        listed.sort(key=lambda each: (isinstance(each, Download), language_name(each.language)))
        self.table.offer(listed, lambda each: (language_name(each.language), _state(each)))
        tags = [each.language for each in listed]
        if wanted and (nearest := nearest_spelling(wanted, list(present)) or nearest_spelling(wanted, tags)):
            self.table.selectRow(tags.index(nearest))

    def _choose(self) -> None:
        if chosen := self.table.chosen:
            self.save()
            self._language = chosen.language
            self.words.setPlainText("\n".join(personal_words(chosen.language)))
            language = language_name(chosen.language.partition("-")[0])
            self._heading.setText(tr("My {language} words", language=language))
            self._get.setEnabled(isinstance(chosen, Download))
            self._remove.setEnabled(isinstance(chosen, Dictionary) and chosen.is_own)

    def _download(self, chosen: Dictionary | Download | None) -> None:
        if not isinstance(chosen, Download):
            return

        def download() -> None:
            self._background.job(self, tr("Downloading"), install_dictionary, chosen).always(self._read)

        title = tr("Download the dictionary for {language}?", language=language_name(chosen.language))
        size = readable_size(chosen.size)
        terms = tr("It is {size}, from LibreOffice, under the licence {licence}.", size=size, licence=chosen.licence)
        ask(self, title, terms, tr("Download"), download)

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
