"""Choosing the models for a pair of languages. What is installed is used, and only its absence opens the network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman_messages.errors import Cancelled, DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models import hardware, identifying, installing
from dragoman_models.catalogue import CatalogueEntry, Model, ModelKind, catalogue, nearest
from dragoman_models.families import family_of
from dragoman_models.installed import InstalledModel, find_installed, installed_models
from dragoman_models.languages import base_language, language_name, pair_name
from dragoman_models.layouts import UnusableModelError
from dragoman_models.trial import Trial

_PIVOT = "en"
_USABLE_SHARE = 0.9  # of the memory that a machine or a card is sold with

_Route = tuple[Model, ...]


@dataclass(frozen=True)
class Leg:
    model: InstalledModel
    source_language: str
    target_language: str


def route(
    source: str,
    target: str,
    wanted: Sequence[str],
    trial: Trial,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    consent: Callable[[list[CatalogueEntry]], bool] = lambda entries: True,
) -> list[Leg]:
    """Return the NMT model for the pair, or two through English, installed if need be.

    Wanted models, given by ID or path, are the only ones considered; LLMs among them are left to choose_llm. Consent is
    asked before the Hub hears of any model that the user did not name, as a refusal leads on to another.
    """
    named = [name for name in wanted if kind_of(name) is ModelKind.NMT]
    if named:
        chosen = _named_route(source, target, named, trial, progress, notify)
    else:
        routes = _routes(source, target, _known(ModelKind.NMT))
        chosen = _installed_route(routes) or _install_first(routes, trial, progress, notify, consent)
        if not chosen:
            raise DragomanError("models.none-for-pair", pair=pair_name(source, target))
        if _ids(routes[0]) != _ids(chosen) and (better := _missing(routes[0])):
            names = {"used": _ids(chosen), "better": better, "ids": _ids(better)}
            notify(Message("models.better-model", pair=pair_name(source, target), **names))
    last = chosen[-1]
    if not last.honours(target):
        written, asked = map(language_name, (nearest(target, last.targets) or base_language(target), target))
        notify(Message("models.variant-unavailable", model=last.id, language=asked, tag=target, written=written))
    if len(chosen) == 1:
        return [Leg(last.checked(), source, target)]
    notify(Message("models.through-english", pair=pair_name(source, target), models=_ids(chosen)))
    return [Leg(chosen[0].checked(), source, _PIVOT), Leg(last.checked(), _PIVOT, target)]


def best_route(
    source: str, target: str, memory: int, trial: Trial, progress: Progress, notify: Notify
) -> list[InstalledModel]:
    """Install the best NMT models for a machine with so much memory, even if lesser ones are installed."""
    too_large = {entry.id for entry in catalogue() if not _fits(entry, memory)}
    models = [model for model in _known(ModelKind.NMT, memory) if model.id not in too_large]
    if chosen := _install_first(_routes(source, target, models), trial, progress, notify, lambda entries: True):
        return chosen
    raise DragomanError("models.none-for-kit", pair=pair_name(source, target))


def downloads(source: str, target: str) -> list[CatalogueEntry]:
    """Return what `route` would ask the Hub for first, which is nothing if installed models will do."""
    routes = _routes(source, target, _known(ModelKind.NMT))
    return [] if not routes or _installed_route(routes) else _missing(routes[0]) + installing.companions()


def installed_route(source: str, target: str) -> list[InstalledModel]:
    """Return the NMT models that route would use with no download, if there are any."""
    return _installed_route(_routes(source, target, _known(ModelKind.NMT)))


def every_model() -> list[Model]:
    """Return the installed models, and then the rest of the catalogue."""
    installed = {model.id: model for model in installed_models()}
    return [*installed.values(), *(entry for entry in catalogue() if entry.id not in installed)]


def ranked(source: str, target: str) -> list[Model]:
    """Return every model that could serve the pair, alone or through English: NMT and then LLMs, the better first."""
    routes = _routes(source, target, _known(ModelKind.NMT))
    direct = {route[0].id for route in routes if len(route) == 1}
    useful = [route for route in routes if len(route) == 1 or direct.isdisjoint(_ids(route))]
    llms = [model for model in _known(ModelKind.LLM) if _speaks(model, source, target)]
    return [*dict.fromkeys(model for route in useful for model in route), *llms]


def choose_llm(
    source: str,
    target: str,
    wanted: Sequence[str],
    trial: Trial,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> InstalledModel | None:
    """Return the LLM that was named, installed if need be, or else the best installed one for the pair."""
    if named := [name for name in wanted if kind_of(name) is ModelKind.LLM]:
        return obtain(named[0], (source, target), trial, progress, notify)
    usable = [model for model in _known(ModelKind.LLM) if isinstance(model, InstalledModel) and hardware.can_run_llms()]
    return next((model.checked() for model in usable if _speaks(model, source, target)), None)


def suggested_llm(source: str = _PIVOT, target: str = _PIVOT) -> CatalogueEntry:
    """Return the best LLM for paid work that runs well in this machine's memory."""
    return best_llm(source, target, hardware.memory(), hardware.graphics_memory())


def best_llm(source: str, target: str, memory: int, graphics: int) -> CatalogueEntry:
    """Return the best LLM for paid work on a machine with so many bytes of memory, and of GPU memory."""
    llms = (entry for entry in catalogue() if entry.kind is ModelKind.LLM and entry.commercial)
    fitting = (entry for entry in llms if _fits(entry, graphics if entry.needs_gpu else memory))
    return next(entry for entry in fitting if _speaks(entry, source, target))


def kind_of(name: str) -> ModelKind:
    """Return the kind of model that an ID or a path stands for."""
    if path := _path(name):
        return identifying.identify(path).kind
    return (find_installed(name) or identifying.entry_for(name)).kind


def _known(kind: ModelKind, memory: int = 0) -> list[Model]:
    """Return the models that may be chosen unasked: the user's own, then the catalogue's, installed or not."""
    installed = {model.id: model for model in installed_models(kind)}
    memory = memory or hardware.memory()
    entries = [entry for entry in catalogue() if entry.kind is kind]
    listed = [installed.pop(entry.id, entry) for entry in entries if entry.id in installed or _fits(entry, memory)]
    return [model for model in (*installed.values(), *listed) if model.commercial]


def _fits(entry: CatalogueEntry, memory: int) -> bool:
    return (entry.memory << 30) * _USABLE_SHARE <= memory


def _speaks(llm: Model, source: str, target: str) -> bool:
    return not llm.targets or llm.translates(source, target)


def _routes(source: str, target: str, models: Sequence[Model]) -> list[_Route]:
    """Return every way from one language to the other, the better first."""
    routes: list[_Route] = [(model,) for model in models if model.translates(source, target)]
    if _PIVOT not in (base_language(source), base_language(target)):
        onward = [model for model in models if model.translates(_PIVOT, target)]
        routes += [(one, other) for one in models if one.translates(source, _PIVOT) for other in onward]

    def worse_last(route: _Route) -> tuple[bool, int, int, int, bool]:
        ranks = [family_of(model.family).rank for model in route]
        reads, writes = route[0].reads_script(source), route[-1].writes_script(target)
        return not writes, max(ranks), len(route), sum(ranks), not reads

    return sorted(routes, key=worse_last)


def _installed_route(routes: Sequence[_Route]) -> list[InstalledModel]:
    whole = next((route for route in routes if not _missing(route)), ())
    return [model for model in whole if isinstance(model, InstalledModel)]


def _install_first(
    routes: Sequence[_Route],
    trial: Trial,
    progress: Progress,
    notify: Notify,
    consent: Callable[[list[CatalogueEntry]], bool],
) -> list[InstalledModel]:
    from dragoman_models import hub

    unusable: set[str] = set()
    for candidate in routes:
        entries = [entry for entry in _missing(candidate) if not find_installed(entry.id)]
        if unusable.intersection(_ids(entries)):
            continue
        if not consent(entries + installing.companions()):
            raise Cancelled
        remotes = []
        try:
            # Both legs are asked for before either is downloaded.
            for entry in entries:
                remotes.append(hub.request(entry, progress))  # noqa: PERF401  (the handler needs the entry)
            for entry, remote in zip(entries, remotes, strict=True):  # noqa: B007
                installing.install_remote(remote, trial, progress, notify)
        except UnusableModelError as error:
            unusable.add(entry.id)
            notify(Message("models.passed-over", cause=error))
        else:
            return [installing.ensure(model.id) for model in candidate]
    return []


def _named_route(
    source: str, target: str, names: Sequence[str], trial: Trial, progress: Progress, notify: Notify
) -> list[InstalledModel]:
    listed = [find_installed(name) or identifying.entry_for(name) for name in names if not _path(name)]
    # A known mismatch is refused before anything is downloaded.
    if len(listed) < len(names) or not all(model.targets for model in listed) or _routes(source, target, listed):
        models = [obtain(name, (source, target), trial, progress, notify) for name in names]
        if chosen := _installed_route(_routes(source, target, models)):
            return chosen
    raise DragomanError("models.wrong-pair", models=list(names), pair=pair_name(source, target))


def obtain(name: str, pair: tuple[str, str], trial: Trial, progress: Progress, notify: Notify) -> InstalledModel:
    """Return the model of an ID or a path, installed if need be."""
    path = _path(name)
    if not path:
        model = installing.ensure(name, trial, progress, notify)
    elif identifying.is_gguf(path):
        model = identifying.in_place(path)
    else:
        origin = (str(path), identifying.stamp(path))
        added = [old for old in installed_models() if (old.origin, old.origin_stamp) == origin or old.folder == path]
        model = added[0].checked() if added else installing.add(path, trial, progress, notify, pair)
    if not model.commercial:
        notify(Message("models.non-commercial", model=model.id, licence=model.licence))
    return model


def _path(name: str) -> Path | None:
    path = identifying.absolute(Path(name))
    return path if name and path.exists() else None


def _missing(route: Sequence[Model]) -> list[CatalogueEntry]:
    return [model for model in dict.fromkeys(route) if isinstance(model, CatalogueEntry)]


def _ids(models: Sequence[Model]) -> list[str]:
    return [model.id for model in models]
