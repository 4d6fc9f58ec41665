"""Comparing models on part of a memory, and scoring files of outputs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.evaluation.results import ComparisonPlan, Evaluation, Metric
from dragoman.operations.context import JobContext
from dragoman.pipeline.job import EngineChoice
from dragoman_messages.errors import DragomanError, UsageError

if TYPE_CHECKING:
    from dragoman.library.database import Library
    from dragoman.projects.changes import Changed
    from dragoman.projects.project import Project


def installed_routes(source: str, target: str) -> list[tuple[str, ...]]:
    """List each installed model for the pair, NMT first, and the two through English if a job would use those."""
    from dragoman_models.catalogue import ModelKind
    from dragoman_models.choice import installed_route
    from dragoman_models.hardware import can_run_llms
    from dragoman_models.installed import installed_models

    route = tuple(model.id for model in installed_route(source, target))
    routes = [route] if route else []
    routes += [(model.id,) for model in installed_models(ModelKind.NMT) if model.translates(source, target)]
    if can_run_llms():
        llms = installed_models(ModelKind.LLM)
        routes += [(model.id,) for model in llms if not model.targets or model.translates(source, target)]
    return list(dict.fromkeys(routes))


def memory_languages(context: JobContext, memory: str, source: str | None, target: str | None) -> tuple[str, str]:
    """Complete a pair of languages from a memory's file or name, if the memory leaves no choice."""
    from dragoman.evaluation.holdout import pairs_in_file
    from dragoman.memory import store
    from dragoman_models.languages import fitting_pairs, same_language

    if source and target:
        return source, target
    if Path(memory).is_file():
        pairs = pairs_in_file(Path(memory), source, target)
    elif stored := store.find_memory(context.library, memory):
        pairs = store.language_pairs(context.library, stored.id)
    else:
        raise DragomanError("evaluation.unknown-memory", name=memory)
    if not pairs:
        raise DragomanError("evaluation.nothing-to-hold-out", memory=memory)
    fitting = fitting_pairs(pairs, source, target)
    if not fitting or not all(all(map(same_language, pair, fitting[0])) for pair in fitting):
        raise UsageError("evaluation.memory-has-pairs", memory=memory, pairs=[">".join(pair) for pair in pairs])
    return source or fitting[0][0], target or fitting[0][1]


def compare_models(context: JobContext, plan: ComparisonPlan) -> Evaluation:
    """Have each model translate a held-out part of the memories, plainly and adapted, and rank the results."""
    from dragoman.evaluation.comparing import run_comparison
    from dragoman.projects.resources import check_open_to_models

    if stored := [name for name in plan.memories if not Path(name).is_file()]:
        check_open_to_models(context.library, stored)
    return run_comparison(plan, context.progress, context.notify)


def use_models(library: "Library", project: "Project", models: tuple[str, ...]) -> "Changed":
    """Have a project draft with these models from now on, whichever kind they are."""
    from dragoman.projects.project import save_project

    return save_project(library, replace(project, job=replace(project.job, engine=EngineChoice.AUTO, models=models)))


def score_files(
    context: JobContext,
    outputs: Sequence[Path],
    references: Sequence[Path],
    sources: Path | None = None,
    languages: tuple[str | None, str | None] = (None, None),
    glossaries: Sequence[str] = (),
    metrics: Sequence[Metric] = (),
) -> Evaluation:
    """Score files of outputs against files of references, and rank them."""
    from dragoman.evaluation import files

    progress, notify = context.progress, context.notify
    return files.score_files(outputs, references, sources, languages, glossaries, metrics, progress, notify)


def save_evaluation(context: JobContext, evaluation: Evaluation, path: Path, replace: bool = False) -> None:
    """Write an evaluation as a web page, or as JSON Lines if the path ends in .jsonl."""
    from dragoman.evaluation.report import save_report

    save_report(evaluation, path, replace)
