"""A project's target languages: adding and removing one, and delivering them all."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from dragoman.formats.units import Status
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, InputError, ask
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.dialogs.delivery_fields import browse_for_folder, chosen_folder, offer_tracking
from dragoman.gui.dialogs.tables import Cells, ValueTable
from dragoman.gui.dialogs.templates import described
from dragoman.gui.editor.session import Session
from dragoman.gui.language import language_name, sentence, tr
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.widgets import button, check_box, field, form, label, row
from dragoman.library.database import Library
from dragoman.operations import languages as operations
from dragoman.operations.each_language import ByLanguage, merged
from dragoman.operations.projects import Added
from dragoman.projects.delivery.exporting import Exported
from dragoman.projects.delivery.problems import Problems
from dragoman.projects.documents import Tally, tally
from dragoman.projects.files import ExportKind
from dragoman.projects.languages import differences, language_folder
from dragoman.projects.project import Project, all_languages, folder_of, keep_folder
from dragoman.projects.templates import client_template
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

GoTo = Callable[[Project], object]


class LanguagesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, go_to: GoTo) -> None:
        super().__init__(parent, tr("Target languages"), 620, 440)
        self._session, self._background, self._go_to = session, session.background, go_to
        widths = {tr("Language"): 0, tr("Words"): -90, tr("Confirmed"): -110}
        self.table: ValueTable[Project] = ValueTable(tr("Target languages"), widths, self._open)
        self._tallies: dict[Project, Tally] = {}
        self.language = LanguageBox(tr("Another language"))
        self.language.currentTextChanged.connect(lambda: self._offer_template())
        self.with_template = check_box(tr("Use what this client's earlier jobs have for it"), checked=True)
        self.template = label(role="muted", wrap=True)
        self._adding = self.primary(tr("Add"), self._add, closes=False)
        adding = row(self.language, self._adding, None, button(tr("Remove the selected…"), self._ask_to_remove))
        advice = label(tr("A new language gets the same documents, without their translations."), "muted")
        self.lay_out(self.table, adding, self.with_template, self.template, advice, leave=tr("Close"))
        self._offer_template()
        self._read()
        self.language.setFocus()

    def _read(self) -> None:
        self._background.query(self, _tallies, self._session.project.id).then(self._show)

    def _show(self, tallies: dict[Project, Tally]) -> None:
        def cells(each: Project) -> Cells:
            done = tr("{score}%", score=int(100 * tallies[each].share_finished))
            return _name(each), f"{tallies[each].words.total():,}", done

        self._tallies = tallies
        self.table.offer(tallies, cells)
        self.table.select_rows([[each.id for each in tallies].index(self._session.project.id)])

    def _offer_template(self) -> None:
        project, tag, lines = self._session.project, self.language.known, ""
        if tag and project.client and tag not in project.target_languages:
            found = client_template(self._session.library, project.client, project.job.source_language, tag)
            found = found.for_further_language()
            lines = described({tag: [*found.settings, *found.resources]})
        self.template.setText(lines)
        for each in (self.template, self.with_template):
            each.setVisible(bool(lines))

    def _open(self, language: Project) -> None:
        self.accept()
        self._go_to(language)

    def _add(self) -> None:
        is_wanted = self.with_template.isVisible() and self.with_template.isChecked()
        add = partial(operations.add_language, with_template=is_wanted)
        job = self._background.job(self, tr("Importing"), add, self._session.project, self.language.tag)
        self._adding.setEnabled(False)
        job.always(lambda: self._adding.setEnabled(True)).then(self._take_added)
        self.rejected.connect(job.stop)

    def _take_added(self, outcome: tuple[Project, Added]) -> None:
        (language, added), window = outcome, self.parentWidget() or self
        self._session.catch_up()
        self._open(language)
        for failure in added.failures:
            banner_of(window).say(failure, failure=True)

    def _ask_to_remove(self) -> None:
        if not (language := self.table.chosen):
            raise InputError(tr("Choose a language"))
        if len(self.table.values) == 1:
            raise DragomanError("languages.the-last", project=language.name, tag=_name(language))
        if self._session.is_pretranslating:
            raise InputError(tr("A pre-translation is running; stop it first"))
        counts = self._tallies[language].segments
        question = tr(
            "Its {count:# translated segment goes|# translated segments go}, and this cannot be undone. "
            "Its memories and glossaries stay.",
            count=counts.total() - counts[Status.NEW],
        )
        title = tr("Remove {name}?", name=_name(language))
        ask(self, title, question, tr("Remove"), partial(self._remove, language), is_final=True)

    def _remove(self, language: Project) -> None:
        window, other = self.parentWidget() or self, next(each for each in self.table.values if each != language)
        self.accept()
        if language.id != self._session.project.id or self._go_to(other):
            job = self._background.job(window, tr("Removing"), operations.remove_language, language)
            job.then(lambda _: banner_of(window).say(tr("{name} is removed", name=_name(language)), brief=True))


class LanguagesDeliveryDialog(Dialog):
    """Says what is left to do in each language, and delivers them all. `deliver_one` opens one's own dialog."""

    def __init__(self, parent: QWidget, session: Session, deliver_one: GoTo) -> None:
        super().__init__(parent, tr("Deliver all languages"), 820, 460)
        self._session, self._background, self._deliver_one = session, session.background, deliver_one
        self._languages = all_languages(session.library, session.project.id)
        self.summary = label(tr("Checking every segment…"), "strong", wrap=True)
        self.differing = label(role="caution", wrap=True)
        self.differing.hide()
        counts = tr("Errors"), tr("Empty"), tr("Pseudo-text"), tr("Warnings"), tr("Unconfirmed")
        widths = {tr("Language"): 0} | dict.fromkeys(counts, -116)
        self.table: ValueTable[Project] = ValueTable(tr("Segments to look at"), widths, self._look_at)
        self.table.offer(self._languages, lambda each: [_name(each)])
        self.folder = field(tr("Folder"), str(_usual_folder(self._languages) or ""), tr("Choose a folder"))
        self.with_tmx = check_box(tr("A TMX of this job's confirmed segments"))
        self.replace = check_box(tr("Replace files of the same name"))
        self.tracked = check_box(tr("Track my changes"))
        saving = tr("Save in"), row(self.folder, button(tr("Browse…"), lambda: browse_for_folder(self, self.folder)))
        fields = form(saving, ("", row(self.tracked, self.with_tmx, self.replace, None, spacing=20)))
        note = tr("Each language gets a folder. Enter or a double click lists its segments, and can deliver it alone.")
        self.go = self.primary(tr("Deliver"), self._export)
        self.go.setEnabled(False)
        self.lay_out(
            self.summary, self.differing, self.table, label(note, "muted", wrap=True), fields, buttons=[self.go]
        )
        offer_tracking(self.tracked, session.library, self._languages)
        self._background.query(self, differences, self._languages).then(self._show_differences)
        job = self._background.job(self, tr("Checking"), operations.check, session.project)
        job.then(self._show).always(lambda: self.go.setEnabled(True)).tied_to(self)

    def _show_differences(self, lines: list[Message]) -> None:
        self.differing.setText("\n".join(map(sentence, lines)))
        self.differing.setVisible(bool(lines))

    def _show(self, checked: ByLanguage[Problems]) -> None:
        def cells(each: Project) -> Cells:
            found = checked.done.get(each.job.target_language)
            lists = (found.faulty, found.empty, found.pseudo, found.warned, found.unconfirmed) if found else ()
            return [_name(each), *(f"{len(ids):,}" if ids else "" for ids in lists)]

        self._session.catch_up()
        self.table.offer(self._languages, cells)
        unwritable = merged({tag: found.unwritable for tag, found in checked.done.items()})
        lines = [sentence(line) for line in (*checked.failures, *unwritable)]
        if left := [language_name(tag) for tag, found in checked.done.items() if found.ids]:
            lines.append(tr("There are segments to look at in {languages}.", languages=left))
        self.summary.setText("\n".join(lines) or tr("Every segment is confirmed, and no check objects."))
        self.go.setText(tr("Deliver anyway") if lines else tr("Deliver"))
        if first := [at for at, each in enumerate(self._languages) if _name(each) in left]:
            self.table.select_rows(first[:1])
        (self.table if lines else self.go).setFocus()

    def _look_at(self, language: Project) -> None:
        # Delivered alone, a language goes where it would go with the others.
        if (folder := Path(self.folder.text().strip()).expanduser()).is_absolute():
            keep_folder(language, language_folder(folder, language))
        self.reject()
        self._deliver_one(language)

    def _export(self) -> None:
        folder = chosen_folder(self, self.folder)
        if not self._session.save():
            raise InputError(tr("Nothing was exported, as your latest typing is not saved"))
        for each in self._languages:
            keep_folder(each, language_folder(folder, each))
        files.note_folder(folder)
        kinds = [ExportKind.DELIVERY, ExportKind.TMX] if self.with_tmx.isChecked() else [ExportKind.DELIVERY]
        window, replace, tracked = self.parentWidget() or self, self.replace.isChecked(), self.tracked.isChecked()
        _export(window, self._background, self._languages, folder, kinds, replace, tracked)


def _export(
    window: QWidget,
    background: Background,
    languages: Sequence[Project],
    folder: Path,
    kinds: Sequence[ExportKind],
    replace: bool,
    tracked: bool,
) -> None:
    """Export every language. The window tells the outcome, even if the project has been closed by then."""
    banner = banner_of(window)

    def tell(outcome: ByLanguage[Exported]) -> None:
        saved = [_saved(tag, exported) for tag, exported in outcome.done.items()]
        if any(saved):
            told = tr("Saved in {folder}: {languages:; }", folder=folder, languages=list(filter(None, saved)))
            banner.say(
                told, Offer(tr("Show the folder"), partial(QDesktopServices.openUrl, QUrl.fromLocalFile(folder)))
            )
        again = Offer(tr("Replace them"), partial(_export, window, background, languages, folder, kinds, True, tracked))
        refusals = {
            tag: [each.message for each in exported.outcomes if isinstance(each, DragomanError)]
            for tag, exported in outcome.done.items()
        }
        for failure in (*outcome.failures, *merged(refusals)):
            banner.say(failure, again if failure.code == "formats.output-exists" else None, failure=True)

    banner.clear()
    write = partial(operations.export, replace=replace, tracked=tracked)
    background.job(window, tr("Exporting"), write, languages, folder, kinds).then(tell)


def _saved(tag: str, exported: Exported) -> str:
    """Say how many files were written for a language, and how many segments in them should not reach the client."""
    if not (count := sum(isinstance(outcome, Path) for outcome in exported.outcomes)):
        return ""
    found, values = exported.problems, {"language": language_name(tag), "count": count}
    if found and (unfit := len({*found.empty, *found.pseudo, *found.faulty})):
        return tr(
            "{language}, {count:# file|# files} with {unfit:# segment|# segments} empty, pseudo-text or in error",
            unfit=unfit,
            **values,
        )
    return tr("{language}, {count:# file|# files}", **values)


def _usual_folder(languages: Sequence[Project]) -> Path | None:
    for each in languages:
        if folder := folder_of(each):
            return folder.parent if folder.name == each.job.target_language else folder
    return None


def _name(project: Project) -> str:
    return language_name(project.job.target_language)


def _tallies(library: Library, project_id: int) -> dict[Project, Tally]:
    return {each: tally(library, each.id) for each in all_languages(library, project_id)}
