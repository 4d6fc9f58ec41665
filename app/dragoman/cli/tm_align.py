"""dragoman tm align."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.opening import opened_library
from dragoman.cli.options import AsJson, Force, FromOption, RulesOption, check_output, language, read_rules
from dragoman.cli.terminal import notify, print_json_lines, progress_display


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
    from dragoman.bitext.aligning import align_files
    from dragoman.bitext.pairs import State
    from dragoman.bitext.saving import entry_texts, save_tmx, save_to_memory
    from dragoman.formats.saving import free_name

    if output is None and memory is None and not as_json:
        output = free_name(target.parent / f"{target.stem}.tmx")
    check_output(output, [".tmx"], force)
    # With --json, standard output holds nothing else.
    tell = notify if as_json else print
    with progress_display() as progress:
        bitext = align_files(
            source,
            target,
            source_language,
            target_language,
            read_rules(rules),
            progress,
            notify,
            trust_languages=trust_languages,
        )
    tell(bitext.summary)
    if output:
        saved = save_tmx(bitext, output, sure_only=sure_only, replace=force)
        tell(f"{output}: {saved.sound} written")
        if saved.doubtful_path:
            tell(f"{saved.doubtful_path}: {saved.doubtful} doubtful, to be checked before use")
    if memory is not None:
        with opened_library(writing=True) as library:
            added, duplicates, _ = save_to_memory(library, bitext, memory, sure_only=sure_only)
        tell(f"{memory}: {added} added, {duplicates} already there")
    if as_json:
        print_json_lines(
            {
                "id": number,
                "status": pair.state,
                "source": str(texts[0]),
                "target": str(texts[1]),
                "sentences": [len(cell) for cell in pair.cells],
                "confidence": None if pair.state is State.UNPAIRED else round(pair.chance, 3),
                "doubts": pair.doubts,
            }
            for number, (pair, texts) in enumerate(zip(bitext.pairs, entry_texts(bitext), strict=True), 1)
        )
