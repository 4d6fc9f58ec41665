"""dragoman project: how far the projects have come."""

from dataclasses import asdict
from datetime import datetime

import typer

from dragoman.cli.opening import opened_library
from dragoman.cli.options import AsJson
from dragoman.cli.project.options import Name, opened
from dragoman.cli.terminal import notify, print_json_lines, print_table
from dragoman.formats.units import Status
from dragoman.projects.documents import Tally, list_documents, tally
from dragoman.projects.languages import tally_together
from dragoman.projects.project import Project, projects_with_languages

app = typer.Typer()


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the projects, the latest first."""
    with opened_library() as library:
        groups = projects_with_languages(library)
        tallies = [(languages, tally_together(library, languages[0].id)) for languages in groups]
    if as_json:
        for (project, *others), counts in tallies:
            named = {"name": project.name, "client": project.client, **asdict(project.job)}
            named |= {"target_languages": project.target_languages} if others else {}
            print_json_lines([named | _figures(counts)])
    elif not tallies:
        notify("There are no projects yet. Start one with dragoman project new.")
    else:
        rows = []
        for languages, counts in tallies:
            project = languages[0]
            pair = project.job.source_language, ", ".join(project.target_languages)
            changed = f"{datetime.fromtimestamp(max(each.changed for each in languages)):%Y-%m-%d %H:%M}"
            rows.append((project.name, project.client, *pair, *_words_and_percent(counts), changed))
        print_table(("Project", "Client", "From", "To", "Words", "Done %", "Changed"), rows)


@app.command()
def status(name: Name, as_json: AsJson = False) -> None:
    """Show a project's settings, and how far each document has come."""
    from dragoman.cli.project.resources import show_resources

    with opened(name, writing=False) as (library, project):
        tallies = [(each, tally(library, project.id, each.id)) for each in list_documents(library, project.id)]
        if as_json:
            print_json_lines(
                {"document": each.name, **_language(project), **_figures(counts), "warnings": each.warnings}
                for each, counts in tallies
            )
            return
        job = project.job
        print(f"{project.name}: {job.source_language} to {job.target_language}")
        settings = {"client": project.client, "policy": job.policy, "engine": job.engine, "preset": job.preset}
        settings |= {"models": ", ".join(job.models), **asdict(job.brief)}
        settings |= {"typos in the source": "corrected" if job.correct_source else ""}
        print("; ".join(f"{setting}: {value}" for setting, value in settings.items() if value))
        show_resources(library, project)
        if project.instructions:
            print(f"Instructions: {project.instructions}")
    print()
    rows = []
    for document, counts in tallies:
        by_status = [counts.segments[status] for status in Status]
        rows.append((document.name, counts.segments.total(), *by_status, counts.flagged, *_words_and_percent(counts)))
    print_table(("Document", "Segments", *map(str.capitalize, Status), "Flagged", "Words", "Done %"), rows)
    for each, _ in tallies:
        for warning in each.warnings:
            notify(f"{each.name}: {warning}")


def _language(project: Project) -> dict[str, str]:
    return {"target_language": project.job.target_language} if project.has_several_languages else {}


def _words_and_percent(counts: Tally) -> tuple[int, int]:
    return counts.words.total(), int(100 * counts.share_finished)


def _figures(counts: Tally) -> dict[str, object]:
    totals = {"segments": counts.segments.total(), "words": counts.words.total(), "flagged": counts.flagged}
    return {**totals, **{status: counts.segments[status] for status in Status}}
