"""The commands that pre-translate the open project, and tell what came of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dragoman.formats.units import Origin
from dragoman.gui.dialogs.base import InputError
from dragoman.gui.dialogs.drafting import PretranslationDialog
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import language_name, tr
from dragoman.gui.messages import Offer, banner_of
from dragoman.operations import delivery, languages
from dragoman.operations.each_language import ByLanguage
from dragoman.pipeline.job import Job
from dragoman.projects.drafts.preparing import missing_models
from dragoman_models.catalogue import CatalogueEntry

if TYPE_CHECKING:
    from dragoman.projects.drafts.pretranslation import Drafted

_LONG_JOB = 20  # segments


class DraftingCommands:
    def __init__(
        self, parent: QWidget, grid: Grid, keymap: Keymap, tell_failures: Callable[[Sequence[str]], object]
    ) -> None:
        self._parent, self._grid, self._tell_failures = parent, grid, tell_failures
        self._session, self._background, self._banner = grid.session, grid.session.background, banner_of(parent)
        self._show_risky = Offer(tr("Show the risky ones"), keymap.actions["filter_risky"].trigger)
        keymap.handle(ActionScope.PROJECT, pretranslate=self.pretranslate, draft_again=self.draft_again)

    def pretranslate(self) -> None:
        self._check_not_drafting()
        PretranslationDialog(self._parent, self._background, self._session, self._grid, self.start_drafting).open()

    def draft_again(self) -> None:
        if missing_models(self._session.project.job):
            self.pretranslate()
        else:
            self.start_drafting([], self._grid.selected, redo=True)

    def start_drafting(
        self,
        allowed: list[CatalogueEntry],
        ids: Sequence[int] | None = None,
        *,
        redo: bool = False,
        job: Job | None = None,
    ) -> None:
        """Pre-translate, downloading only the allowed models. Any others that it needs are offered.

        Without `ids`, it drafts every target language of the project.
        """

        def tell(outcome: "Drafted | list[CatalogueEntry]") -> None:
            if isinstance(outcome, list):
                again = partial(self.start_drafting, [*allowed, *outcome], ids, redo=redo, job=job)
                told = tr("Pre-translation can go on with {models: and }", models=outcome)
                self._banner.say(told, Offer(tr("Download"), again))
            else:
                self._tell_of_drafts(outcome)

        self._check_not_drafting()
        self._session.save()
        project = replace(self._session.project, job=job or self._session.project.job)
        first = self._grid.current.id if self._grid.current else None
        if ids is None and project.has_several_languages:
            draft_all = partial(languages.pretranslate, redo=redo, first=first)
            # The window asks, so that the outcome is told whichever language is open by then.
            of_all = self._background.job(
                self._parent.window(), tr("Pre-translation"), draft_all, project, allowed, job
            )
            again = partial(self.start_drafting, redo=redo, job=job)
            self._session.follow_pretranslation(of_all.then(partial(self._tell_of_languages, allowed, again)))
            return
        draft = partial(delivery.pretranslate_with_consent, ids=ids, redo=redo, first=first)
        running = self._background.job(self._parent, tr("Pre-translation"), draft, project, allowed)
        self._session.follow_pretranslation(running.then(tell))

    def _check_not_drafting(self) -> None:
        if self._session.is_pretranslating:
            raise InputError(tr("A pre-translation is running already"))

    def _tell_of_drafts(self, drafted: "Drafted") -> None:
        filled = drafted.origins.total() - drafted.origins[Origin.NONE]
        # The translator may have been away while a long job ran.
        offer = self._show_risky if drafted.flagged else None
        self._banner.say(_drafts_summary(drafted), offer, brief=filled < _LONG_JOB)

    def _tell_of_languages(
        self,
        allowed: list[CatalogueEntry],
        again: Callable[[list[CatalogueEntry]], object],
        outcome: "ByLanguage[Drafted | list[CatalogueEntry]]",
    ) -> None:
        for tag, done in outcome.done.items():
            if not isinstance(done, list):
                self._banner.say(f"{language_name(tag)}: {_drafts_summary(done)}")
        if waiting := {tag: done for tag, done in outcome.done.items() if isinstance(done, list)}:
            needed = list(dict.fromkeys(entry for entries in waiting.values() for entry in entries))
            names = list(map(language_name, waiting))
            told = tr("Pre-translation into {names} can go on with {models: and }", names=names, models=needed)
            offer = Offer(tr("Download"), partial(again, [*allowed, *needed]))
            self._banner.say(told, offer if isValid(self._session) else None)
        self._tell_failures(outcome.failures)


def _drafts_summary(drafted: "Drafted") -> str:
    empty = drafted.origins[Origin.NONE]
    parts = [tr("{count:# segment|# segments} drafted", count=drafted.origins.total() - empty)]
    if drafted.flagged:
        parts.append(tr("{count:,} risky", count=drafted.flagged))
    if empty:
        parts.append(tr("{count:,} left", count=empty))
    return ", ".join(parts)
