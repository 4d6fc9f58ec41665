"""Aids to typing a target: formatting, quotation marks, AutoCorrect, and the characters that do not show."""

from functools import partial

from PySide6.QtCore import QObject

from dragoman.formats.places import NOWHERE
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import guarded
from dragoman.library import preferences
from dragoman.operations.editor.autocorrect import autocorrect_entries, has_straight_apostrophes
from dragoman.text.as_you_type import SOFTWARE_FORMATS, autocorrected, is_code, with_typographic_marks
from dragoman.text.emphasis import Emphasis
from dragoman.text.emphasising import toggled
from dragoman_messages.errors import DragomanError


class TypingAids(QObject):
    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__(grid)
        self._grid, self._session, self._target = grid, grid.session, grid.target
        self._language = grid.session.project.job.target_language
        self._settings: tuple[bool, dict[str, str]] | None = None  # read at the first key, and not as the project opens
        self._target.letter_typed.connect(guarded(grid, self._correct))
        keymap.handle(
            ActionScope.SEGMENT,
            bold=partial(self.toggle, Emphasis.BOLD),
            italic=partial(self.toggle, Emphasis.ITALIC),
            underline=partial(self.toggle, Emphasis.UNDERLINE),
            superscript=partial(self.toggle, Emphasis.SUPERSCRIPT),
            subscript=partial(self.toggle, Emphasis.SUBSCRIPT),
            insert_left_to_right_mark=partial(self._insert_marks, "\u200e"),
            insert_right_to_left_mark=partial(self._insert_marks, "\u200f"),
            embed_left_to_right=partial(self._insert_marks, "\u202a", "\u202c"),
            embed_right_to_left=partial(self._insert_marks, "\u202b", "\u202c"),
            toggle_spaces=self.toggle_spaces,
            show_autocorrect=self.show_autocorrect,
        )

    def toggle(self, emphasis: Emphasis) -> None:
        row = self._grid.require_editable()
        if not (changed := toggled(self._target.selected, emphasis, row.source, row.place.formatting)):
            if row.place != NOWHERE:
                raise DragomanError("places.place-takes-no-formatting")
            format_name = self._session.documents[row.document_id].format
            raise DragomanError("places.format-takes-no-formatting", format=format_name)
        self._target.rewrite(changed)
        self._target.setFocus()

    def toggle_spaces(self) -> None:
        are_shown = not preferences.VISIBLE_SPACES.get()
        preferences.VISIBLE_SPACES.set(are_shown)
        self._grid.show_spaces(are_shown)
        self._session.hint(tr("Spaces and direction marks are shown") if are_shown else tr("Spaces are hidden"))

    def show_autocorrect(self) -> None:
        from dragoman.gui.dialogs.autocorrect import AutoCorrectDialog

        dialog = AutoCorrectDialog(self._grid, self._language, self._target.selection.plain)
        dialog.finished.connect(self._forget_settings)
        dialog.open()

    def _forget_settings(self) -> None:
        self._settings = None

    def _insert_marks(self, opening: str, closing: str = "") -> None:
        """Insert a direction mark before the selection, or a pair of them round it."""
        self._grid.require_editable()
        selection = self._target.selection
        self._target.put([opening, *selection.parts(), closing])
        if closing and not selection.plain:
            self._target.place_cursor(self._target.textCursor().position() - 1)
        self._target.setFocus()
        if not preferences.VISIBLE_SPACES.get():
            self._session.hint(tr("The mark is in. To see it, choose View > Show or hide spaces"))

    def _correct(self) -> None:
        if not (row := self._grid.current):
            return
        if not self._settings:
            self._settings = preferences.TYPOGRAPHIC_QUOTES.get(), autocorrect_entries(self._language)
        wants_marks, entries = self._settings
        typed = self._target.before_cursor
        corrected = autocorrected(typed, entries)
        if wants_marks and (marked := with_typographic_marks(corrected, self._language)) != corrected:
            is_software = self._session.documents[row.document_id].format in SOFTWARE_FORMATS
            is_apostrophe = marked.endswith("’") and marked[-2:-1].isalpha() and "‘" not in marked
            is_straight = is_apostrophe and has_straight_apostrophes(self._session.library, row.project_id)
            corrected = corrected if is_software or is_straight or is_code(row.source.plain) else marked
        if corrected != typed:
            self._target.correct(corrected)
