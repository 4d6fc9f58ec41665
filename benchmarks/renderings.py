"""One rendering for one term: t5-small, default settings.

Each job is whole documents of a dev set, in order, on which no rule was chosen. It is pre-translated as a project with
an empty memory.

Terms that are rendered in several ways are counted by the report of inconsistent terms, which chooses its own terms and
finds their translations in its own way, though with the same encoder. Those that the professional translation also
renders in several ways are left out, as they may have two senses.

The last job has a memory, the set's train split. Name some jobs to run only those: python -m benchmarks.renderings news
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import regex
import sacrebleu

from benchmarks.figures import Figure, show
from benchmarks.post_editing import as_xliff
from benchmarks.usage import pairs_of, saved
from dragoman.glossary.extraction.corpus import Corpus, CorpusSegment
from dragoman.glossary.extraction.inconsistencies import find_inconsistencies
from dragoman.library.database import Library
from dragoman.pipeline.job import Job, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.pipeline.renderings.translations import PastTranslation, StandingDraft
from dragoman.projects.drafts import pretranslation
from dragoman.text.tagged import Text
from tests.projects.jobs import Work
from tests.support import CACHE, MODELS, T5_SMALL, shared_rows

# The set, and the rows of its documents.
JOBS = {
    "medicine": ("tico19/en-fr", 846, 971),
    "manual": ("tm-manpages/en-fr", 721, 848),
    "news": ("ntrex/en-de", 275, 380),
}
WITH_MEMORY = "tm-gnome-help/en-fr", 100
LONGEST = 70  # words


def documents(name, start, end):
    def plain(text):
        if "manpages" in name:
            text = regex.sub(r"(?:B|I|CW)<((?:E<..>|[^<>])*)>", r"\1", text).replace("E<lt>", "<").replace("E<gt>", ">")
        return " ".join(regex.sub(r"\\[&|^%]", "", text).split())

    rows = shared_rows(f"{name}.dev")[start:end]
    prose = (each for each in rows if len(each["src"].split()) <= LONGEST and "\n" not in each["src"].strip())
    return [(plain(each["src"]), plain(each["ref"])) for each in prose]


def chrf(drafts, wanted):
    return sacrebleu.corpus_chrf(drafts, [wanted]).score


def varied_terms(sources, targets, language):
    segments = [CorpusSegment(source, target) for source, target in zip(sources, targets, strict=True)]
    return {each.term: each.translations for each in find_inconsistencies(Corpus("en", language, segments))}


def unifying(name, language, sources, wanted, before, after, share_of_time):
    free, varied, left = (varied_terms(sources, targets, language).keys() for targets in (wanted, before, after))
    varied, left = varied - free, left - free
    yield Figure(f"{name}: terms rendered in several ways, at first", len(varied))
    yield Figure("  and in the end", len(left), at_most=len(varied) / 2)
    yield Figure(f"  drafts changed, of {len(after)}", sum(map(str.__ne__, before, after)))
    yield Figure("  chrF gained", chrf(after, wanted) - chrf(before, wanted), at_least=0)
    yield Figure("  time added", 100 * share_of_time, "%")
    write_changes(f"unified-{name}", sources, before, after)


def write_changes(name, sources, before, after):
    changes = (
        f"{source}\n{old}\n{new}\n" for source, old, new in zip(sources, before, after, strict=True) if old != new
    )
    (CACHE / f"renderings-{name}.txt").write_text("\n".join(changes), encoding="utf-8")


def pretranslated(name, library, folder):
    language = JOBS[name][0][-2:]
    sources, wanted = map(list, zip(*documents(*JOBS[name]), strict=True))
    job = Job("en", language, models=(T5_SMALL,))
    work = Work.start(library, folder, as_xliff(sources, language), name=name, file="a.xlf", job=job, client=name)
    project, unify, before, times = work.project, pretranslation.unified_drafts, [], []

    def watched(*arguments, **options):
        before.extend(work.targets)
        times.append(time.perf_counter())
        yield from unify(*arguments, **options)
        times.append(time.perf_counter())

    started = time.perf_counter()
    with patch.object(pretranslation, "unified_drafts", watched):
        pretranslation.pretranslate(library, project)
    added = times[1] - times[0]
    yield from unifying(
        name, language, sources, wanted, before, work.targets, added / (time.perf_counter() - started - added)
    )


def with_memory(name, count):
    language = name[-2:]
    sources, wanted = map(list, zip(*pairs_of(f"{name}.dev")[:count], strict=True))
    memory, job = saved(pairs_of(f"{name}.train"), language), Job("en", language, models=(T5_SMALL,))
    with references([memory], (), job.languages) as found, Pipeline(job, *found) as pipeline:
        segments, started = [Segment(Text(source)) for source in sources], time.perf_counter()
        drafts = dict(sorted(pipeline.draft(segments)))
        drafted, before = time.perf_counter(), [draft.target.plain for draft in drafts.values()]
        own = [at for at, draft in drafts.items() if draft.origin.is_machine]
        standing = [StandingDraft(segments[at], drafts[at], drafts[at].target) for at in own]
        changed = pipeline.follower.unified(standing, map(PastTranslation, sources, before, before))
        drafts |= {own[at]: draft for at, draft in changed}
        share = (time.perf_counter() - drafted) / (drafted - started)
    yield from unifying(
        "memory", language, sources, wanted, before, [draft.target.plain for draft in drafts.values()], share
    )


def measure(*names) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"DRAGOMAN_HOME": folder, "DRAGOMAN_MODELS": str(MODELS)}
        with Library() as library:
            for name in names or (*JOBS, "memory"):
                yield from pretranslated(name, library, Path(folder)) if name in JOBS else with_memory(*WITH_MEMORY)


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
