"""A simulated translator who starts with an empty memory: t5-small, default settings.

The job is a tm-* dev set, on which no rule was chosen, as an XLIFF file. It is pre-translated as a project. The
translator then confirms each reference in turn, and the next draft is brought up to date as the editor does it, with
no hurry. Edits are the words and signs to insert, delete or replace in the draft that is found there. They are set
against those in the pre-translation, and against those with another checkout, such as the last release.

    python -m benchmarks.post_editing [--segments N] [--against FOLDER] [SET...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, median
from xml.sax.saxutils import escape

import regex
from rapidfuzz.distance import Levenshtein

from benchmarks.figures import Figure, show
from benchmarks.learning import SETS
from dragoman.library.database import Library
from dragoman.pipeline.job import Job
from dragoman.projects.drafts import pretranslation
from dragoman.projects.drafts.refreshing import drafts_with_better_match
from dragoman.projects.edits.editing import confirm
from dragoman.projects.segments import row
from dragoman.text.tagged import Text
from tests.projects.jobs import Work
from tests.support import CACHE, MODELS, T5_SMALL, shared_rows


def as_xliff(sources, language):
    units = "".join(
        f'<trans-unit id="{at}" xml:space="preserve"><source>{escape(text)}</source></trans-unit>'
        for at, text in enumerate(sources)
    )
    file = f'<file original="a" datatype="plaintext" source-language="en" target-language="{language}">'
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">{file}<body>{units}</body></file></xliff>'
    )


def edits(drafts, wanted):
    def tokens(text):
        return regex.findall(r"\w+|[^\w\s]", text.replace("’", "'"))

    return sum(Levenshtein.distance(tokens(draft), tokens(each)) for draft, each in zip(drafts, wanted, strict=True))


def catch_up(library, project, pipeline, segment_id):
    """Do for a draft what 0.2.0 did not."""
    from dragoman.projects.drafts.upcoming import draft_upcoming

    if not draft_upcoming(library, project, pipeline, segment_id):
        pretranslation.follow_translator(library, project, pipeline, [segment_id])


def simulate(name, count):
    """Return the pre-translation, the drafts that the translator finds, and the seconds for each to catch up."""
    rows, language = shared_rows(f"{SETS[name]}.dev")[:count], SETS[name][-2:]
    job, outdated, found, seconds = Job("en", language, models=(T5_SMALL,)), set(), [], []
    with Library() as library:
        file = as_xliff([each["src"] for each in rows], language)
        work = Work.start(library, library.path.parent, file, file="a.xlf", job=job)
        project, ids = work.project, work.ids
        pretranslation.pretranslate(library, project)
        first = [each.target.plain for each in work.rows]
        with pretranslation.open_pipeline(library, project) as pipeline:
            for at, (segment_id, each) in enumerate(zip(ids, rows, strict=True)):
                started = time.perf_counter()
                if segment_id in outdated:
                    pretranslation.redraft(library, project, pipeline, [segment_id])
                elif find_spec("dragoman.projects.drafts.upcoming"):
                    catch_up(library, project, pipeline, segment_id)
                seconds.append(time.perf_counter() - started)
                found.append(row(library, segment_id).target.plain)
                confirm(library, segment_id, Text(each["ref"]))
                # The editor's refreshing leaves out the draft that the translator has come to.
                outdated |= set(drafts_with_better_match(library, project, row(library, segment_id))) - {
                    *ids[at : at + 2]
                }
    return first, found, seconds


def simulated_by(checkout, name, count):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"DRAGOMAN_HOME": home, "DRAGOMAN_MODELS": str(MODELS)}
        if checkout:
            environment["PYTHONPATH"] = os.pathsep.join(f"{checkout}/{part}" for part in ("app", "engines", "models"))
        code = f"import json, benchmarks.post_editing as it; print(json.dumps(it.simulate({name!r}, {count})))"
        return json.loads(subprocess.check_output([sys.executable, "-c", code], env=environment))


def measure(names=tuple(SETS), segments=None, against=None) -> Iterator[Figure]:
    savings = []
    for name in names:
        wanted = [each["ref"] for each in shared_rows(f"{SETS[name]}.dev")[:segments]]
        first, found, seconds = simulated_by(None, name, segments)
        changes = (f"{old}\n{new}\n{ref}\n" for old, new, ref in zip(first, found, wanted, strict=True) if old != new)
        (CACHE / f"post-editing-{name}.txt").write_text("\n".join(changes), encoding="utf-8")
        yield Figure(f"{name}: edits in {len(wanted)} segments", ours := edits(found, wanted))
        yield Figure("  fewer than in the pre-translation", 100 * (1 - ours / edits(first, wanted)), "%")
        yield Figure("  median time for a draft to catch up", median(seconds), "s")
        if against:
            savings.append(100 * (1 - ours / edits(simulated_by(against, name, segments)[1], wanted)))
            yield Figure("  fewer than with the other checkout", savings[-1], "%")
    if savings:
        yield Figure("Mean of the sets", fmean(savings), "%", at_least=10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=list(SETS))
    parser.add_argument("--segments", type=int)
    parser.add_argument("--against", type=Path)
    show(measure(**vars(parser.parse_args())))
