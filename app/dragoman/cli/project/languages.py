"""dragoman project: a project's target languages, and the template that a client's earlier jobs give."""

from collections.abc import Sequence
from typing import Annotated

import typer

from dragoman.cli import options
from dragoman.cli.opening import job_context, opened_library
from dragoman.cli.project.options import Name
from dragoman.cli.terminal import counted, make_sure, notify, print_table
from dragoman.library.names import same_name
from dragoman.operations import languages as operations
from dragoman.operations.context import JobContext
from dragoman.operations.projects import Added
from dragoman.projects.documents import tally
from dragoman.projects.languages import differences, name_of
from dragoman.projects.project import Project, find_languages, find_project, get_project, list_clients
from dragoman.projects.templates import ClientTemplate, client_template
from dragoman_messages.errors import DragomanError

app = typer.Typer()

Targets = Annotated[
    list[str] | None,
    options.language("--to", "A code or a name, such as de or pt-BR. Repeatable. A bilingual file has its own."),
]
Template = Annotated[
    bool, typer.Option("--template", help="Take the settings, memories and glossaries of the client's earlier jobs.")
]


@app.command("languages")
def languages_(
    name: Name,
    add: Annotated[list[str] | None, options.language("--add", "A further target language. Repeatable.")] = None,
    remove: Annotated[list[str] | None, options.language("--remove", "Its translations are deleted.")] = None,
    template: Template = False,
    yes: options.Yes = False,
) -> None:
    """List a project's target languages, or add and remove some."""
    failures = []
    with job_context(writing=bool(add or remove)) as context:
        library = context.library
        going = [find_project(library, name, each) for each in dict.fromkeys(remove or ())]
        for language in add or ():
            model = find_languages(library, name)[0]
            offered = client_template(library, model.client, model.job.source_language, language)
            tell_of_template(model.client, [offered.for_further_language()], is_taken=template)
            failures += operations.add_language(context, model, language, with_template=template)[1].failures
        for project in going:
            remove_language(context, project, yes)
        languages = find_languages(library, name)
        tallies, differing = [tally(library, each.id) for each in languages], differences(library, languages)
    rows = [
        (each.job.target_language, name_of(each), it.segments.total(), it.words.total(), int(100 * it.share_finished))
        for each, it in zip(languages, tallies, strict=True)
    ]
    print_table(("To", "Language", "Segments", "Words", "Done %"), rows)
    for line in (*failures, *differing):
        notify(line)
    raise typer.Exit(1 if failures else 0)


@app.command("template")
def template_(
    client: Annotated[str, typer.Argument(metavar="CLIENT")],
    source: Annotated[str, options.language("--from", "The next job's source language.")],
    targets: Annotated[list[str], options.language("--to", "Its target language. Repeatable.")],
) -> None:
    """Show what project new --template would take from a client's earlier jobs."""
    with opened_library() as library:
        if not any(same_name(each, client) for each in list_clients(library)):
            raise DragomanError("projects.no-such-client", client=client)
        templates = [client_template(library, client, source, each) for each in dict.fromkeys(targets)]
    print(*_lines(templates), sep="\n")


def tell_of_template(client: str, templates: Sequence[ClientTemplate], *, is_taken: bool) -> None:
    """Show what is about to be taken from a client's earlier jobs, or what could have been."""
    if is_taken:
        notify("\n".join([f"From the earlier jobs of {client}:", *_lines(templates)]))
    elif any(each.settings or each.resources for each in templates):
        notify("\n".join([f"Not taken from the earlier jobs of {client}, but for --template:", *_lines(templates)]))


def remove_language(context: JobContext, project: Project, yes: bool) -> None:
    if get_project(context.library, project.id).has_several_languages:
        make_sure(f"Remove {name_of(project)} from '{project.name}', with its translations?", yes)
    operations.remove_language(context, project)


def print_added(added: Added) -> None:
    """Print each new document's size, and exit 1 if a file was refused."""
    with opened_library() as library:
        for document in added.documents:
            project, counts = (
                get_project(library, document.project_id),
                tally(library, document.project_id, document.id),
            )
            suffix = f" ({project.job.target_language})" if project.has_several_languages else ""
            segments, words = counted(counts.segments.total(), "segment"), counted(counts.words.total(), "word")
            print(f"{document.name}{suffix}: {segments}, {words}")
    for failure in added.failures:
        notify(failure)
    if added.failures:
        raise typer.Exit(1)


def _lines(templates: Sequence[ClientTemplate]) -> list[str]:
    lines = []
    for each in templates:
        lines.append(" to ".join(each.job.languages))
        lines += [f"  {line}" for line in (*each.settings, *each.resources)] or ["  nothing but the defaults"]
    return lines
