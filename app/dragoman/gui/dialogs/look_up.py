"""The user's dictionaries, and the addresses at which words are looked up."""

from PySide6.QtWidgets import QWidget

from dragoman.glossary.dictionaries.collection import AddedDictionary, added_dictionaries, remove_added_dictionary
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.tables import ValueTable
from dragoman.gui.language import tr, window_locale
from dragoman.gui.widgets import button, column, label, row, text_box
from dragoman.operations.dictionaries import add_look_up_dictionary
from dragoman.projects.web_lookup import look_up_addresses, save_addresses

_KINDS = tr("StarDict dictionaries (*.ifo *.zip *.tar *.tar.xz *.tar.bz2 *.tar.gz *.tgz)")
_EXAMPLE = "https://{from}.wiktionary.org/wiki/{text}"


class LookUpTab(QWidget):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        widths = {tr("Dictionary"): 0, tr("Headwords"): -110}
        self.table: ValueTable[AddedDictionary] = ValueTable(tr("Dictionaries to look words up in"), widths)
        self.addresses = text_box(tr("Web addresses, one to a line"), "\n".join(look_up_addresses()))
        self.addresses.setPlaceholderText(_EXAMPLE)
        self._removing = button(tr("Remove"), self._remove)
        advice = tr(
            "Web addresses, one to a line. Search the site for a word, copy the address, and put the marker for the "
            "words in its place: {example}. Nothing is sent until you look something up.",
            example=_EXAMPLE,
        )
        buttons = row(button(tr("Add a dictionary…"), self._add), self._removing, None)
        self.setLayout(column(self.table, buttons, label(advice, "muted", wrap=True), self.addresses))
        self._read()

    def save(self) -> None:
        if self.addresses.document().isModified():
            save_addresses(self.addresses.toPlainText().splitlines())

    def _read(self) -> None:
        advice = tr("Add a dictionary in StarDict format, to look words up without a network.")
        number = window_locale().toString
        self.table.offer(added_dictionaries(), lambda each: (each.name, number(each.headwords)), advice)
        self._removing.setEnabled(bool(self.table.values))

    def _add(self) -> None:
        if path := files.choose_file(self, tr("Add a dictionary"), _KINDS):
            self._background.job(self, tr("Adding"), add_look_up_dictionary, path).always(self._read)

    def _remove(self) -> None:
        if chosen := self.table.chosen:
            remove_added_dictionary(chosen.name)
            self._read()
