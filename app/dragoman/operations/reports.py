"""Figures for a quote or an invoice, and saving them."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from dragoman.operations.context import JobContext
from dragoman.operations.files import read_rules
from dragoman.projects.project import Project, all_languages
from dragoman.projects.reports import analysis, effort, tables
from dragoman.projects.reports.bands import Price, Rates


def analyse_files(
    context: JobContext,
    paths: Sequence[Path],
    source: str | None,
    target: str | None,
    memories: Sequence[str] = (),
    rules: Path | None = None,
) -> list[analysis.Analysis]:
    """Count the words of files and folders by match band, with no project."""
    from dragoman.formats.folders import documents_in

    files = [path for path, _ in documents_in(paths, context.notify)]
    return analysis.analyse_files(files, source, target, memories, context.progress, context.notify, read_rules(rules))


def analyse_project(context: JobContext, project: Project, *, for_all: bool = True) -> list[analysis.Analysis]:
    """Count each document's words by match band, against the project's memories as they are now.

    With `for_all`, each of the project's target languages is counted, against its own memories.
    """
    library, analyses = context.library, []
    for each in all_languages(library, project.id) if for_all else [project]:
        language = each.job.target_language if each.has_several_languages else ""
        counted = analysis.analyse_project(library, each, context.progress)
        analyses += [dataclasses.replace(document, language=language) for document in counted]
    return analyses


def measure_effort(context: JobContext, project: Project, document_id: int | None = None) -> list[effort.Effort]:
    """Measure how much of the confirmed text was edited, by where its draft came from."""
    return effort.measure_effort(context.library, project, context.progress, document_id)


def save_analysis(
    context: JobContext,
    analyses: Sequence[analysis.Analysis],
    rates: Rates,
    price: Price | None,
    path: Path,
    *,
    replace: bool = False,
) -> None:
    analysis.save_analysis(analyses, rates, path, price=price, replace=replace)


def save_report(context: JobContext, report: tables.Report, path: Path, *, replace: bool = False) -> None:
    tables.save_report(report, path, replace=replace)
