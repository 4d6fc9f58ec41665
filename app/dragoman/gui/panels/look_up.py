"""Looking the selected words up in the user's dictionaries, or at one of their addresses on the web."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QWidget

from dragoman.glossary.dictionaries.collection import Article, added_dictionaries
from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.dialogs.base import ask
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr, worded
from dragoman.gui.messages import Offer
from dragoman.gui.panels.docks import hide_panel, raise_panel
from dragoman.gui.theme import theme
from dragoman.gui.widgets import Entry, button, column, field, pop_up, row, text_box
from dragoman.library.user_data import ALLOWED_SITES
from dragoman.operations.editor.lookups import LookupService
from dragoman.projects.web_lookup import allow_site, forget_allowed_sites, look_up_addresses, web_look_up
from dragoman.text.words import word_at
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


class LookUpPanel(QWidget):
    def __init__(self, grid: Grid, lookups: ServiceProcess[LookupService], keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session, self._lookups = grid, grid.session, lookups
        self._in_target = False
        keymap.handle(ActionScope.SEGMENT, look_up=self.search_selection, look_up_on_web=self._selection_on_web)
        self.words = field(tr("Words to look up"), hint=tr("A word or phrase"))
        self.words.returnPressed.connect(self.search)
        self._web = button(tr("On the web…"), self._field_on_web)
        self.articles = text_box(tr("Articles"))
        self.articles.setReadOnly(True)
        selecting = Qt.TextInteractionFlag.TextSelectableByKeyboard | Qt.TextInteractionFlag.TextSelectableByMouse
        self.articles.setTextInteractionFlags(selecting)
        self.setLayout(column(row(self.words, self._web), self.articles, margin=6, spacing=6))
        self.setFocusProxy(self.words)

    def search_selection(self) -> None:
        """Look up the selection, or the word at the cursor. From the panel's own field, go back to the grid."""
        if self.words.hasFocus():
            hide_panel(self)
            self._grid.setFocus()
            return
        words, self._in_target = self._selected(), self._grid.cell is self._grid.target
        raise_panel(self, focus=not words)
        self.words.setText(words)
        self.search()

    def search(self) -> None:
        self._lookups.forget(self, LookupService.articles)
        if not added_dictionaries():
            self._say(worded(Message("lookup.no-dictionary")))
        elif words := self.words.text().strip():
            self._say(tr("Searching…"))
            self._lookups.query(self, LookupService.articles, words, self._in_target).then(self._show)

    def _selected(self) -> str:
        cell = self._grid.cell
        word = word_at(cell.text.plain, cell.offset)
        return cell.selection.spaced().strip() or (word.text if word else "")

    def _say(self, text: str) -> None:
        self.articles.clear()
        self.articles.setPlaceholderText(text)

    def _show(self, articles: list[Article]) -> None:
        self._say(tr("Your dictionaries do not have it."))
        plain, strong, muted = QTextCharFormat(), QTextCharFormat(), QTextCharFormat()
        strong.setFontWeight(QFont.Weight.DemiBold)
        muted.setForeground(theme.colour("muted"))
        cursor = QTextCursor(self.articles.document())
        for dictionary, headword, text in articles:
            cursor.insertText(headword, strong)
            cursor.insertText(f"   {dictionary}", muted)
            cursor.insertText(f"\n{text}\n\n", plain)
        self.articles.moveCursor(QTextCursor.MoveOperation.Start)

    def _selection_on_web(self) -> None:
        cell = self._grid.cell
        if self.isAncestorOf(self.window().focusWidget() or self._grid):
            self._field_on_web()
        else:
            pop_up(cell, cell.under_cursor, *self._sites(self._selected(), cell is self._grid.target))

    def _field_on_web(self) -> None:
        place = self._web.mapToGlobal(self._web.rect().bottomLeft())
        pop_up(self, place, *self._sites(self.words.text(), self._in_target))

    def _sites(self, words: str, in_target: bool) -> list[list[Entry]]:
        """Return a menu of the user's addresses."""
        project, sites = self._session.project, list[Entry]()
        for address in look_up_addresses():
            site = web_look_up(project, address, words, in_target=in_target).site
            is_ambiguous = sum(site in other for other in look_up_addresses()) > 1
            sites.append((address if is_ambiguous else site, partial(self._ask, address, words, in_target)))
        if not sites:
            raise DragomanError("lookup.no-address")
        asking = tr("Ask me again before words are sent"), partial(forget_allowed_sites, project)
        return [sites, [asking]] if ALLOWED_SITES.get(project.uid) else [sites]

    def _ask(self, address: str, words: str, in_target: bool) -> None:
        def send(*, from_now_on: bool = False) -> None:
            # The policy may have been changed while the question stood.
            site, url, _ = web_look_up(self._session.project, address, words, in_target=in_target)
            if from_now_on:
                allow_site(self._session.project, site)
            if not QDesktopServices.openUrl(QUrl.fromEncoded(QByteArray(url.encode()))):
                raise DragomanError("lookup.no-browser")

        site, _, is_allowed = web_look_up(self._session.project, address, words, in_target=in_target)
        if is_allowed:
            send()
            return
        question = tr("These words will leave this machine, and stay in your browser's history: {words}", words=words)
        always = Offer(tr("Always, in this project"), partial(send, from_now_on=True))
        ask(self._grid, tr("Send them to {site}?", site=site), question, tr("Send"), send, [always])
