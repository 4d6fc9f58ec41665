"""dragoman quality."""

from typing import Annotated

import typer

from dragoman.cli.check import print_findings
from dragoman.cli.opening import job_context
from dragoman.cli.options import language
from dragoman.cli.project.options import Name
from dragoman.cli.terminal import counted, notify, print_json_lines, print_table, some_ids
from dragoman.projects.filtering import segment_ids
from dragoman.projects.project import find_languages, find_project
from dragoman.projects.segments import rows
from dragoman.quality import flagging, patterns
from dragoman.quality.checks import CheckScope, all_checks, plug_ins
from dragoman.quality.findings import Severity
from dragoman.quality.profiles import FIXED_CHECKS, CheckLevel

app = typer.Typer(add_completion=False, no_args_is_help=True)

Target = Annotated[str | None, language("--to", "The target language, in a project with several.")]


@app.command()
def checks() -> None:
    """List the rule checks."""
    rules = [row for row in all_checks() if row.scope is not CheckScope.MODEL]
    print_table(("Check", "Finds"), [(row.name, row.summary) for row in rules])
    for failure in plug_ins().failures:
        notify(failure)


@app.command()
def check(
    name: Name,
    rescore: Annotated[bool, typer.Option("--rescore", help="Estimate every risk anew.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every segment, as JSON Lines.")] = False,
    target: Target = None,
) -> None:
    """Run every check on a project, and list what is found. Exits 3 if segments are empty or have errors."""
    from dragoman.operations.delivery import check_project

    with job_context(writing=True) as context:
        library, project = context.library, find_project(context.library, name, target)
        found = check_project(context, project, rescore=rescore)
        segments = [segment.as_checked() for segment in rows(library, segment_ids(library, project.id))]
    for cause in found.unwritable:
        notify(cause)
    if as_json:
        print_json_lines(segment.record() for segment in segments)
    else:
        for segment in segments:
            print_findings(segment.id, segment.source, segment.target, segment.findings)
    with_findings = sum(bool(segment.findings) for segment in segments)
    notify(f"{counted(len(segments), 'segment')} checked, {with_findings or 'none'} with findings")
    raise typer.Exit(0 if found.is_fit_to_deliver else 3)


@app.command()
def profile(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A project, which stands for its client if it has one.")],
    settings: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CHECK=LEVEL]...", help="A level is off, note, warning, error or default."),
    ] = None,
    client: Annotated[bool, typer.Option("--client", help="NAME is a client's.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Put all other checks back to their defaults.")] = False,
    target: Target = None,
) -> None:
    """Show a client's profile of checks, or turn checks off and change their severity, as in: quotes=off."""
    from dragoman.operations.quality import change_check_profile
    from dragoman.projects.checks.profiles import read_profile

    changes = dict(map(_check_and_level, settings or ()))
    with job_context(writing=bool(changes or reset)) as context:
        clients_name = name if client else find_languages(context.library, name)[0].client
        owner = clients_name if client or clients_name else find_project(context.library, name, target)
        if changes or reset:
            change_check_profile(context, owner, changes, reset=reset)
        found = read_profile(context.library, owner)
    listed = [
        (it.name, "always on" if it.name in FIXED_CHECKS else found.levels.get(it.name, ""), it.summary)
        for it in all_checks()
    ]
    print_table(("Check", "Level", "Finds"), listed)
    whose = owner if isinstance(owner, str) else owner.client
    notify(f"This holds for all projects of {whose}." if whose else "The project has no client, so this is its own.")


@app.command("patterns")
def list_patterns() -> None:
    """List your own patterns."""
    listed = [
        (it.message, it.severity, it.language, it.source, "must have" if it.required else "must not have", it.target)
        for it in patterns.saved_patterns()
    ]
    print_table(("Message", "Severity", "Language", "Source", "Target", ""), listed)


@app.command()
def add_pattern(
    message: Annotated[str, typer.Argument(help="What the finding says. It replaces a pattern that says the same.")],
    pattern: Annotated[str, typer.Argument(help="A regular expression that the target must not match.")],
    source: Annotated[
        str, typer.Option(metavar="PATTERN", help="Only where this matches; $1 is its first group.")
    ] = "",
    required: Annotated[bool, typer.Option("--required", help="The target must match.")] = False,
    severity: Annotated[Severity, typer.Option(help="An error flags the segment.")] = Severity.WARNING,
    target: Annotated[str | None, language("--to", "Only in this language.")] = None,
) -> None:
    """Add a check of your own."""
    patterns.save_pattern(patterns.Pattern(message, pattern, source, required, severity, target or ""))


@app.command()
def remove_pattern(message: Annotated[str, typer.Argument(help="As quality patterns lists it.")]) -> None:
    """Remove a check of your own."""
    patterns.remove_pattern(message)


@app.command()
def scorer(name: Annotated[str | None, typer.Argument(metavar="[ID|built-in]")] = None) -> None:
    """Show or choose what estimates risk: the built-in model, or an installed COMET model."""
    if name and (model := flagging.choose_scorer(name)) and not model.commercial:
        notify(f"Its licence, {model.licence}, forbids paid work.")
    print(flagging.scorer_name())


@app.command()
def missed(share: Annotated[str | None, typer.Argument(metavar="[PERCENT|default]")] = None) -> None:
    """Show or choose the share of seriously wrong drafts that may go unflagged."""
    if share:
        try:
            flagging.set_missed_share(None if share == "default" else float(share.rstrip("% ").replace(",", ".")) / 100)
        except ValueError as error:
            raise typer.BadParameter("give a percentage, such as 20, or: default") from error
    print(_percent(flagging.missed_share()))
    notify("To see the reading that it costs, and to flag a project's drafts anew: dragoman quality flags PROJECT")


@app.command()
def flags(name: Name, target: Target = None) -> None:
    """Learn from the sample, flag a project's drafts anew, and show the reading that each missed share costs."""
    from dragoman.operations import quality

    with job_context(writing=True) as context:
        project = find_project(context.library, name, target)
        quality.adapt_flags(context, project)
        costs, chosen, calibration = quality.flag_choices(context.library, project)
    listed = [
        (_percent(cost.missed), cost.flagged, f"{cost.share:.0%}", cost.words, "chosen" if at == chosen else "")
        for at, cost in enumerate(costs)
    ]
    print_table(("May be missed", "Drafts flagged", "Share", "Words", ""), listed)
    notify(calibration.summary)


@app.command()
def sample(
    name: Name, size: Annotated[int, typer.Option(min=1, help="How many it should hold.")] = 50, target: Target = None
) -> None:
    """Draw drafts at random for you to read closely. What you edit in them sets the threshold."""
    from dragoman.operations import quality

    with job_context(writing=True) as context:
        ids = quality.draw_sample(context, find_project(context.library, name, target), size)
    print(*ids, sep="\n")
    notify(f"Read closely, correct and confirm {counted(len(ids), 'segment')}: {some_ids(ids)}")


def _check_and_level(setting: str) -> tuple[str, CheckLevel]:
    check, _, level = setting.lower().partition("=")
    try:
        return check.strip(), CheckLevel(level.strip())
    except ValueError as error:
        raise typer.BadParameter(f"'{setting}' should be CHECK=LEVEL, with one of {', '.join(CheckLevel)}") from error


def _percent(share: float | None) -> str:
    return "default" if share is None else f"{100 * share:g}%"
