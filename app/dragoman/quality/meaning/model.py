"""The NMT model that checks meaning where none is loaded for drafting."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dragoman_messages.message import Message
from dragoman_messages.progress import Notify
from dragoman_models.catalogue import ModelKind
from dragoman_models.choice import installed_route
from dragoman_models.closing import Closing
from dragoman_models.installed import InstalledModel, find_installed
from dragoman_models.languages import pair_name

if TYPE_CHECKING:
    from dragoman_engines.nmt.engine import NmtEngine


class CheckingModel(Closing):
    """The installed model that a job would draft with. It starts when it is first needed, and is never downloaded."""

    def __init__(
        self, languages: tuple[str, str], notify: Notify, named: Sequence[str] = (), *, is_allowed: bool = True
    ) -> None:
        self._languages, self._notify, self._named, self._is_allowed = languages, notify, named, is_allowed
        self._engine: NmtEngine | None = None
        self._has_told = False

    def engine(self) -> "NmtEngine | None":
        """Return the started model. If there is none, say so once."""
        if not self._engine and (model := self.installed()):
            from dragoman_engines.nmt.engine import NmtEngine, nmt_worker

            self._engine = NmtEngine(nmt_worker([model.checked()], self._notify), model)
        return self._engine

    def installed(self) -> InstalledModel | None:
        """Return the model without starting it. Two that translate through English cannot read a pair."""
        route = named_models(self._named, self._languages)[:1] or installed_route(*self._languages)
        if self._is_allowed and len(route) == 1:
            return route[0]
        if not self._has_told:
            self._has_told = True
            code = "quality.meaning-needs-model" if self._is_allowed else "quality.meaning-not-allowed"
            self._notify(Message(code, pair=pair_name(*self._languages)))
        return None

    def close(self) -> None:
        if self._engine:
            self._engine.worker.close()


def named_models(names: Sequence[str], languages: tuple[str, str]) -> list[InstalledModel]:
    """Return those of these models that are installed NMT models for the pair."""
    found = (model for model in map(find_installed, names) if model and model.kind is ModelKind.NMT)
    return [model for model in found if model.translates(*languages)]
