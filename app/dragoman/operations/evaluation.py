"""Comparing models on part of a memory, and scoring files of outputs."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.evaluation.results import Contest, Evaluation, Metric
from dragoman.operations.context import JobContext


def installed_entrants(source: str, target: str) -> list[tuple[str, ...]]:
    """List each installed model for the pair, NMT first, and the two through English if a job would use those."""
    from dragoman_models.catalogue import ModelKind
    from dragoman_models.choice import installed_route
    from dragoman_models.hardware import can_run_llms
    from dragoman_models.installed import installed_models

    route = tuple(model.id for model in installed_route(source, target))
    entrants = [route] if route else []
    entrants += [(model.id,) for model in installed_models(ModelKind.NMT) if model.translates(source, target)]
    if can_run_llms():
        llms = installed_models(ModelKind.LLM)
        entrants += [(model.id,) for model in llms if not model.targets or model.translates(source, target)]
    return list(dict.fromkeys(entrants))


def memory_languages(context: JobContext, memory: str, source: str | None, target: str | None) -> tuple[str, str]:
    """Complete a pair of languages from a memory's file or name, if the memory leaves no choice."""
    from dragoman.evaluation.holdout import languages_of

    return languages_of(memory, source, target)


def compare_models(context: JobContext, contest: Contest) -> Evaluation:
    """Have each model translate a held-out part of the memories, plainly and adapted, and rank the results."""
    from dragoman.evaluation.contest import run_contest
    from dragoman.projects.resources import check_open_to_models

    if stored := [name for name in contest.memories if not Path(name).is_file()]:
        check_open_to_models(context.library, stored)
    return run_contest(contest, context.progress, context.notify)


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
