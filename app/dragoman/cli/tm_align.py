"""dragoman tm align."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.opening import job_context
from dragoman.cli.options import AsJson, Force, FromOption, RulesOption, check_output, language
from dragoman.cli.terminal import notify, print_json_lines


def align(
    source: Annotated[Path, typer.Argument(help="The original document.")],
    target: Annotated[Path, typer.Argument(help="Its translation, in any format.")],
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE", help="A TMX file to write.")] = None,
    memory: Annotated[
        str | None, typer.Option("--tm", metavar="NAME", help="A memory to add to, which is made if need be.")
    ] = None,
    source_language: FromOption = None,
    target_language: Annotated[str | None, language("--to", "By default, detected.")] = None,
    trust_languages: Annotated[
        bool, typer.Option("--trust-languages", help="Take --from and --to as given, whatever the texts look like.")
    ] = False,
    sure_only: Annotated[bool, typer.Option("--sure-only", help="Save no doubtful pairs.")] = False,
    rules: RulesOption = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make memory entries from a document and its past translation.

    Doubtful pairs go in a TMX file of their own. In a memory they are matches of 80% at most, and never give a draft.
    """
    from dragoman.formats.saving import free_name
    from dragoman.operations import aligning
    from dragoman.operations.files import read_rules

    if output is None and memory is None and not as_json:
        output = free_name(target.parent / f"{target.stem}.tmx")
    check_output(output, [".tmx"], force)
    # With --json, standard output holds nothing else.
    tell = notify if as_json else print
    with job_context() as context:
        languages = source_language, target_language
        bitext = aligning.align_documents(
            context, source, target, *languages, read_rules(rules), trust_languages=trust_languages
        )
    tell(bitext.summary)
    if output:
        with job_context() as context:
            saved = aligning.save_pairs_as_tmx(context, bitext, output, sure_only=sure_only, replace=force)
        tell(f"{output}: {saved.sound} written")
        if saved.doubtful_path:
            tell(f"{saved.doubtful_path}: {saved.doubtful} doubtful, to be checked before use")
    if memory is not None:
        with job_context(writing=True) as context:
            added, duplicates, _ = aligning.save_pairs_to_memory(context, bitext, memory, sure_only=sure_only)
        tell(f"{memory}: {added} added, {duplicates} already there")
    if as_json:
        print_json_lines(aligning.pair_records(bitext))
