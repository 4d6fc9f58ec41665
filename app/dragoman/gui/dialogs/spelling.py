"""Spelling dictionaries, and the translator's own words."""

from functools import partial

from PySide6.QtWidgets import QWidget

from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import ask
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.widgets import button, column, label, row, text_box
from dragoman.quality.dictionaries import Dictionary, list_dictionaries, nearest_spelling, remove_dictionary
from dragoman.quality.dictionary_downloads import Download, list_downloads
from dragoman.quality.spelling import forget_words, learn_words, personal_words
from dragoman_models.catalogue import readable_size
from dragoman_models.languages import language_name

_KINDS = "Hunspell dictionaries (*.dic *.aff *.oxt *.xpi)"


class Spelling(QWidget):
    def __init__(self, desk: Desk, language: str) -> None:
        super().__init__()
        self._desk, self._language = desk, language
        self._listed: list[Dictionary | Download] = []
        self.table = Table("Dictionaries", {"Language": 0, "Dictionary": 170}, lambda _: self._download())
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.words, self._heading = text_box("My words, one to a line"), label(role="strong")
        self._get, self._remove = button("Download…", self._download), button("Remove", self._remove_chosen)
        left = column(self.table, row(self._get, button("Add a file…", self._add), self._remove, None))
        layout = row(left, column(self._heading, self.words, label("One to a line", "muted")), spacing=14)
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._read()

    def save(self) -> None:
        if self.words.document().isModified():
            words = set(self.words.toPlainText().split())
            forget_words(self._language, set(personal_words(self._language)) - words)
            learn_words(self._language, words)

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
            self._heading.setText(f"My {language_name(chosen.language.partition('-')[0])} words")
            self._get.setEnabled(isinstance(chosen, Download))
            self._remove.setEnabled(isinstance(chosen, Dictionary) and chosen.is_own)

    def _download(self) -> None:
        if isinstance(chosen := self._chosen, Download):
            task = tasks.Call("dragoman.quality.dictionary_downloads:install_dictionary", download=chosen)
            terms = f"It is {readable_size(chosen.size)}, from LibreOffice, under the licence {chosen.licence}."
            start = partial(self._desk.jobs.start, self, "Downloading", task, always=self._read)
            ask(self, f"Download the dictionary for {language_name(chosen.language)}?", terms, "Download", start)

    def _add(self) -> None:
        if path := files.choose_file(self, "Add a dictionary", _KINDS):
            task = tasks.Call("dragoman.quality.dictionaries:add_dictionaries", path=path)
            self._desk.jobs.start(self, "Adding", task, always=self._read)

    def _remove_chosen(self) -> None:
        remove_dictionary(self._language)
        self._read()


def _state(listed: Dictionary | Download) -> str:
    if isinstance(listed, Download):
        return f"To download, {readable_size(listed.size)}"
    return "Installed" if listed.is_own else "The system's"
