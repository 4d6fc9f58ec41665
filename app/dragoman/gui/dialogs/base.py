"""What every dialog has, and the small ones. None blocks the window's events, so typing is saved and jobs go on."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QPushButton, QTabWidget, QWidget

from dragoman.gui.background.jobs import JobBar
from dragoman.gui.language import tr
from dragoman.gui.messages import Banner, Offer, guarded
from dragoman.gui.widgets import Item, button, column, field, form, label, row, text_box
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import verbatim


class InputError(DragomanError):
    """Something that the user has to choose or correct first. Its text has already been through `tr`."""

    def __init__(self, text: str) -> None:
        super().__init__(verbatim(text))


class Dialog(QDialog):
    """A dialog with its own banner and progress bar. Without a height, it is as high as its content."""

    _fits_content = False

    def __init__(self, parent: QWidget, title: str, width: int, height: int = 0) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner, self.job_bar = Banner(), JobBar()
        self.banner.all_wanted.connect(lambda text: show_text(self, tr("Messages"), text))
        size = QSize(width, height).boundedTo(self.screen().availableSize() - QSize(40, 60))
        self.setMinimumWidth(min(size.width(), 640))
        self._fits_content = not height
        if height:
            self.resize(size)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        is_laid_out = event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show)
        if is_laid_out and self._fits_content and (layout := self.layout()):
            # Wrapped lines come and go, and Qt makes room only for their narrowest form.
            self.setFixedHeight(layout.totalHeightForWidth(self.width()))
        return handled

    def lay_out(self, *body: Item, buttons: Sequence[QWidget] = (), leave: str = "") -> None:
        """Place the body and the buttons. `leave` is the title of the button that closes, if that is not Cancel."""
        heading = label(self.windowTitle(), "heading", wrap=True)
        inside = column(heading, *body, margin=18, spacing=12)
        foot = row(self.job_bar, None, button(leave or tr("Cancel"), self.reject), *buttons)
        foot.setContentsMargins(18, 8, 18, 16)
        self.setLayout(column(inside, self.banner, foot, spacing=0, stretch=[1]))

    def primary(self, text: str, act: Callable[[], object], *, closes: bool = True) -> QPushButton:
        """Make the button that Enter presses. The dialog stays open if `act` fails."""

        def run() -> None:
            self.banner.clear()
            act()
            if closes:
                self.accept()

        made = button(text, run, "primary")
        made.setDefault(True)
        return made

    def say_saved(self, path: Path) -> None:
        self.banner.say(tr("Saved {path}", path=path), brief=True)


def bind_keys(widget: QWidget, action: Callable[[], object], *keys: str) -> None:
    """Have these keys run an action while the focus is in the widget."""
    for key in keys:
        QShortcut(
            QKeySequence(key), widget, guarded(widget, action), context=Qt.ShortcutContext.WidgetWithChildrenShortcut
        )


def tabs(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    made = QTabWidget()
    made.setAccessibleName(name)
    for title, page in pages.items():
        page.setContentsMargins(0, 14, 0, 0)
        made.addTab(page, title)
    return made


def ask(
    parent: QWidget,
    title: str,
    question: str,
    verb: str,
    act: Callable[[], object],
    others: Sequence[Offer] = (),
    *,
    is_final: bool = False,
) -> None:
    """Ask a question. The button `verb` runs `act`, but not on Enter if that is final. `others` are further answers."""
    dialog = Dialog(parent, title, 440)

    def answer(then: Callable[[], object]) -> None:
        dialog.accept()
        then()

    main = button(verb, partial(answer, act)) if is_final else dialog.primary(verb, partial(answer, act), closes=False)
    buttons = [button(each.title, partial(answer, each.take)) for each in others]
    dialog.lay_out(label(question, wrap=True), buttons=[*buttons, main])
    if not is_final:
        main.setFocus()
    dialog.open()


def ask_text(parent: QWidget, title: str, name: str, verb: str, act: Callable[[str], object], text: str = "") -> None:
    """Ask for one line of text, and give it to `act`."""
    dialog, typed = Dialog(parent, title, 380), field(name, text)
    dialog.lay_out(form(typed), buttons=[dialog.primary(verb, lambda: act(typed.text()))])
    typed.selectAll()
    typed.setFocus()
    dialog.open()


def show_text(parent: QWidget, title: str, text: str) -> None:
    dialog = Dialog(parent, title, 760, 480)
    shown = text_box(title, text)
    shown.setReadOnly(True)
    dialog.lay_out(shown, leave=tr("Close"))
    dialog.open()
