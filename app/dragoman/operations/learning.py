"""Teaching an NMT model what a memory holds, and making it forget."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.library.database import Library
from dragoman.memory import store
from dragoman.memory.learnt import LEAST_PAIRS, LearntModel, learnt_from, new_learnt
from dragoman.operations.context import JobContext
from dragoman.operations.memories import choose_languages
from dragoman.pipeline.job import Job, Policy
from dragoman.projects.owners import client_of_memory
from dragoman.projects.project import Project, list_projects
from dragoman.projects.resources import attached_glossaries, attached_memories
from dragoman_messages.errors import DragomanError
from dragoman_models import choice
from dragoman_models.catalogue import ModelKind
from dragoman_models.installed import InstalledModel, find_installed
from dragoman_models.languages import pair_name, same_language

if TYPE_CHECKING:
    from dragoman.learning.report import LearningReport

DEFAULT_MINUTES = 15
_WORTH_LEARNING = 1000  # entries
_WORTH_TOPPING_UP = 100


class LearningChoice(NamedTuple):
    """A memory and a direction that can be learnt."""

    memory_id: int
    name: str
    languages: tuple[str, str]
    entries: int
    model: str  # the installed one that would learn, if there is one
    learnt: LearntModel | None  # by that model
    can_forget: bool  # any model has learnt from the memory, in any direction

    @property
    def is_stopped(self) -> bool:
        return bool(self.learnt and self.learnt.checkpoint.exists())

    @property
    def new_entries(self) -> int:
        return max(0, self.entries - (self.learnt.entries if self.learnt else 0))

    @property
    def is_worth_offering(self) -> bool:
        least = _WORTH_TOPPING_UP if self.learnt else _WORTH_LEARNING
        return bool(self.model) and self.entries >= LEAST_PAIRS and (self.is_stopped or self.new_entries >= least)


def learn(
    context: JobContext,
    memory: str | int,
    source_language: str | None = None,
    target_language: str | None = None,
    *,
    model: str | None = None,
    minutes: float = DEFAULT_MINUTES,
    files: Sequence[Path] = (),
) -> "LearningReport":
    """Fine-tune the pair's NMT model on a memory, and keep the result if it is better. A stop keeps what is done.

    The time goes first to the pairs nearest to these files, and to what the memory's projects have yet to confirm.
    """
    from dragoman.glossary.matching import Terminology
    from dragoman.learning.learning import Learning
    from dragoman.memory.search import Memories
    from dragoman.operations.files import list_segments
    from dragoman.pipeline.pipeline import Pipeline
    from dragoman.projects.segments import select_in_project

    library, progress, notify = context.library, context.progress, context.notify
    stored = store.get_memory(library, memory)
    pairs = store.language_pairs(library, stored.id)
    languages = choose_languages(context, stored.name, pairs, source_language, target_language)
    if (entries := _entries(library, stored.id, languages)) < LEAST_PAIRS:
        raise DragomanError("learning.too-few", count=entries, least=LEAST_PAIRS, why=[])
    if model and choice.kind_of(model) is not ModelKind.NMT:
        raise DragomanError("learning.needs-nmt", model=model)
    projects = _projects_reading(library, stored.id, languages)
    job = [row.source.plain for path in files for row in list_segments(context, path, languages[0], None, None)]
    for project in projects:
        job += [text for (text,) in select_in_project(library, project.id, "source", "status IN ('new', 'draft')")]
    glossaries = list(dict.fromkeys(each.id for one in projects for each in attached_glossaries(library, one.id)))
    terminology = Terminology(library, glossaries, *languages) if glossaries else None
    models = (model,) if model else _models_named_by(projects)
    with Pipeline(Job(*languages, models=models), None, terminology, progress, notify, scoring=False) as pipeline:
        translator = pipeline.models.nmt[0]
        if not (engine := pipeline.models.direct_nmt):
            raise DragomanError("learning.no-direct-model", pair=pair_name(*languages))
        learnt = _learnt_by(library, stored.id, languages, engine.model)
        learnt = learnt or new_learnt(library, stored.id, languages, engine.model)
        learnt = replace(learnt, client=client_of_memory(library, stored.id), entries=entries)
        memories = Memories(library, [(stored.id, 0)], *languages)
        return Learning(learnt, memories, translator, engine, progress, notify).run(job, 60 * minutes)


def forget(context: JobContext, memory: str | int) -> None:
    """Erase all that has been learnt from a memory. The memory stays as it is."""
    stored = store.get_memory(context.library, memory)
    if not (models := learnt_from(context.library, [stored.id])):
        raise DragomanError("learning.nothing-learnt", name=stored.name)
    for learnt in models:
        learnt.erase()


def learning_choices(library: Library, project: Project | None = None) -> list[LearningChoice]:
    """Return what can be learnt or forgotten: of a project's memories in its languages, or else of all."""
    memories = attached_memories(library, project.id) if project else store.list_memories(library)
    choices = []
    for memory in memories:
        stored = [(each.source_language, each.target_language) for each in learnt_from(library, [memory.id])]
        for languages in [project.job.languages] if project else store.language_pairs(library, memory.id) or stored:
            if (entries := _entries(library, memory.id, languages)) >= LEAST_PAIRS or stored:
                projects = [project] if project else _projects_reading(library, memory.id, languages)
                route = [*filter(None, map(find_installed, _models_named_by(projects)))]
                route = route or choice.installed_route(*languages)
                model = route[0] if len(route) == 1 else None
                learnt = _learnt_by(library, memory.id, languages, model) if model else None
                choices.append(
                    LearningChoice(
                        memory.id, memory.name, languages, entries, model.id if model else "", learnt, bool(stored)
                    )
                )
    return choices


def _entries(library: Library, memory_id: int, languages: tuple[str, str]) -> int:
    sizes = store.contents(library, memory_id)
    return sum(size for pair, size in sizes.items() if _is_pair(pair, languages) or _is_pair(pair[::-1], languages))


def _is_pair(pair: tuple[str, str], languages: tuple[str, str]) -> bool:
    return all(map(same_language, pair, languages))


def _learnt_by(
    library: Library, memory_id: int, languages: tuple[str, str], model: InstalledModel
) -> LearntModel | None:
    return next((each for each in learnt_from(library, [memory_id], languages) if each.is_of(model)), None)


def _models_named_by(projects: Sequence[Project]) -> tuple[str, ...]:
    """Return the NMT models of the first of these projects that names any."""
    named = (tuple(name for name in each.job.models if choice.kind_of(name) is ModelKind.NMT) for each in projects)
    return next(filter(None, named), ())


def _projects_reading(library: Library, memory_id: int, languages: tuple[str, str]) -> list[Project]:
    """Return the projects in these languages that read the memory and allow machine translation."""
    return [
        project
        for project in list_projects(library)
        if _is_pair(project.job.languages, languages) and project.job.policy is not Policy.NO_MACHINE
        if any(memory.id == memory_id for memory in attached_memories(library, project.id))
    ]
