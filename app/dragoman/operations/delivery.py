"""Drafting, checking, reviewing and delivering a project."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.library.database import Library
from dragoman.operations.context import JobContext
from dragoman.pipeline.job import EngineChoice, Job, Policy
from dragoman.projects.checks.listing import WantedFindings
from dragoman.projects.delivery import problems
from dragoman.projects.delivery.exporting import Exported, export_project
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.files import ExportKind
from dragoman.projects.project import Project
from dragoman.projects.review import accepting, reviewing, states
from dragoman.projects.review.changes import Change
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.catalogue import CatalogueEntry

if TYPE_CHECKING:
    from dragoman.projects.drafts.pretranslation import Drafted


def pretranslate(
    context: JobContext,
    project: Project,
    job: Job | None = None,
    *,
    ids: Sequence[int] | None = None,
    redo: bool = False,
    first: int | None = None,
) -> "Drafted":
    """Draft the empty segments, of these or of all, beginning at `first`. Missing models are downloaded.

    `job` chooses another engine, preset or model for this once. `redo` also replaces drafts that nobody has touched.
    """
    from dragoman.projects.drafts import pretranslation

    job = job or project.job
    if project.job.policy is Policy.NO_MACHINE and job.engine in (EngineChoice.NMT, EngineChoice.LLM):
        raise DragomanError("operations.no-machine-translation", project=project.name)
    return pretranslation.pretranslate(
        context.library, project, context.progress, context.notify, ids=ids, job=job, redo=redo, first=first
    )


def models_to_offer(library: Library, job: Job, project: Project | None = None) -> list[CatalogueEntry]:
    """Return the models that a job would download. Given a project, there are none unless it has segments to draft."""
    from dragoman.projects.drafts.preparing import missing_models

    missing = missing_models(job)
    if not (missing and project):
        return missing
    from dragoman.projects.drafts.pretranslation import open_segments

    return missing if any(open_segments(library, project, None)) else []


def pretranslate_with_consent(
    context: JobContext,
    project: Project,
    allowed: list[CatalogueEntry],
    *,
    ids: Sequence[int] | None = None,
    redo: bool = False,
    first: int | None = None,
) -> "Drafted | list[CatalogueEntry]":
    """Pre-translate, downloading no model but those allowed. If others are needed, return them and draft nothing."""
    from dragoman.projects.drafts.preparing import install_offered
    from dragoman.projects.drafts.pretranslation import Drafted, open_segments

    if not any(open_segments(context.library, project, ids, redo=redo)):
        return Drafted()
    if needed := install_offered(project.job, allowed, context.progress, context.notify):
        return needed
    context.progress(Message("operations.preparing"), 0, 0)
    return pretranslate(context, project, ids=ids, redo=redo, first=first)


def check_project(
    context: JobContext, project: Project, document_id: int | None = None, *, rescore: bool = False
) -> problems.Problems:
    """Run every check on the project or on one document. `rescore` also replaces the risks that are known."""
    return problems.problems(context.library, project, document_id, context.progress, context.notify, rescore=rescore)


def report_findings(
    context: JobContext, project: Project, path: Path, wanted: WantedFindings, *, replace: bool = False
) -> problems.Problems:
    """Run every check, so that the report is of the text as it is now, and save the findings as a page or workbook."""
    from dragoman.projects.reports.findings import findings_report
    from dragoman.projects.reports.tables import save_report

    found = check_project(context, project, wanted.document_id)
    context.progress(Message("operations.writing-report"), 0, 0)
    save_report(findings_report(context.library, project, wanted, found.unwritable), path, replace=replace)
    return found


def export(
    context: JobContext,
    project: Project,
    output: Path | None,
    kinds: Sequence[ExportKind] = (ExportKind.DELIVERY,),
    documents: Sequence[ProjectDocument] | None = None,
    *,
    replace: bool = False,
    tracked: bool = False,
) -> Exported:
    """Write the project in each of these forms. What goes to the client is checked first, and its state is kept.

    With `tracked`, the changes to what the client's files came with are tracked in the user's name.
    """
    library, progress, notify = context.library, context.progress, context.notify
    is_delivery = kinds[0] in (ExportKind.DELIVERY, ExportKind.DOCUMENTS)
    if tracked and not is_delivery:
        raise DragomanError("revising.kind-untracked")
    exports = [
        export_project(
            library, project, output, progress, notify, kind=kind, documents=documents, replace=replace, tracked=tracked
        )
        for kind in kinds
    ]
    if is_delivery and any(isinstance(outcome, Path) for outcome in exports[0].outcomes):
        try:
            states.keep_delivered_state(library, project)
        except DragomanError as error:
            notify(Message("revising.state-not-kept", error=error))
    return Exported([outcome for each in exports for outcome in each.outcomes], exports[0].problems)


def read_review(context: JobContext, project: Project, path: Path) -> reviewing.Returned:
    """List a reviewer's changes to a table or an XLIFF file that the project sent out. It changes nothing."""
    return reviewing.read_returned(context.library, project, path)


def accept_changes(
    context: JobContext, project: Project, changes: Iterable[Change], *, repeats: bool = False
) -> accepting.Accepted:
    """Confirm a reviewer's changes as one step. With `repeats`, their repeats take them too."""
    return accepting.accept(context.library, project.id, changes, repeats=repeats)


def change_repeats(context: JobContext, project: Project, leaders: Sequence[int]) -> accepting.Accepted:
    """Give the accepted targets of these segments to their repeats."""
    return accepting.change_repeats(context.library, project.id, leaders)
