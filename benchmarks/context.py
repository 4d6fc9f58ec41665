"""What a segment's document does for its draft, with the default preset. "Alone" is the same pipeline with no context.

discourse  Bawden's English-French pairs, after the human translation of the sentence before. A draft is right if it is
           nearer by chrF to the right translation than to the wrong one, and half right if equally near. The
           contrastive score asks the model only to rank the two.
labels     The tables and headings of context_labels.txt. The settings were chosen on the first two lines of every four,
           and the others are measured. Django's labels, in the order of its catalogues, have human translations;
           the settings were chosen on three other catalogues.
documents  Whole documents. Only segments that a context can change are drafted, and the model translates the
           one before each. The settings for pronouns were chosen on these and on the discourse set.
address    CoCoA-MT's sentences, with a memory of other sentences in one form and no brief.
cost       The CPU time of all processes for 150 sentences of news, and for the tables' labels, with the models loaded.

Arguments choose parts and another model (base or gemma): python -m benchmarks.context labels address base
With `tuning` the other lines of the labels are taken, and -v prints the drafts that changed.
"""

import os
import re
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
from sacrebleu import corpus_chrf, sentence_chrf

from benchmarks.examples import cpu_seconds
from benchmarks.figures import Figure, show
from dragoman.formats.units import Unit
from dragoman.pipeline import rounds
from dragoman.pipeline.context import pronouns
from dragoman.pipeline.context.surroundings import is_label, is_speech
from dragoman.pipeline.files.file_segments import FileSegment, open_segments
from dragoman.pipeline.job import Job, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.quality.register import address_words
from dragoman.text.spans import Span
from dragoman.text.tagged import Text
from dragoman_engines.contract import SentencePair
from tests import llms
from tests.support import CACHE, MODELS, T5_SMALL, shared_rows

PARTS = "discourse", "labels", "documents", "address", "cost"


def in_document(sources):
    texts = [Text(source) for source in sources]
    segments = [
        FileSegment(at, Unit(str(at), text), Span(0, 0), text, is_speech=is_speech(text.plain))
        for at, text in enumerate(texts)
    ]
    return [segment for _, segment in open_segments(segments)]


def drafts(pipeline, segments):
    made = dict(pipeline.draft(segments))
    return [made[at].target.plain if made[at].target else "" for at in range(len(segments))]


def alone(pipeline, segments):
    return drafts(pipeline, [Segment(segment.source, is_speech=True) for segment in segments])


def percent(values):
    values = list(values)
    return 100 * sum(values) / len(values)


def chrf(outputs, wanted):
    return corpus_chrf(outputs, [wanted]).score


def compared(title, sources, plain, ours, wanted):
    changed = [each for each in zip(sources, plain, ours, wanted, strict=True) if each[1] != each[2]]
    if "-v" in sys.argv:
        print(*(" | ".join(each) for each in changed), sep="\n")
    yield Figure(f"{title}: drafts changed", len(changed))
    yield Figure(f"  chrF of the {len(ours)} alone", chrf(plain, wanted))
    yield Figure("  in context", chrf(ours, wanted))


def discourse(models):
    rows = shared_rows("discourse/en-fr.dev")
    segments = [Segment(Text(row["src"]), Text(row["src_prev"]), before_target=Text(row["ref_prev"])) for row in rows]

    def rightness(draft, row):
        right, wrong = (sentence_chrf(draft, [row[side]]).score for side in ("ref", "ref_bad"))
        return (right > wrong) + (right == wrong) / 2

    with Pipeline(Job("en", "fr", models=models)) as pipeline:
        plain, ours = alone(pipeline, segments), drafts(pipeline, segments)
        yield from compared("Discourse", [row["ref_prev"] for row in rows], plain, ours, [row["ref"] for row in rows])
        yield Figure("  drafts right alone", percent(map(rightness, plain, rows)), "%")
        yield Figure("  drafts right in context", percent(map(rightness, ours, rows)), "%", at_least=70)
        for kind in ("anaphora", "lexical"):
            of_kind = (rightness(*each) for each in zip(ours, rows, strict=True) if each[1]["kind"] == kind)
            yield Figure(f"    {kind}", percent(of_kind), "%")
        if not models[0].endswith(".gguf"):
            (translator,) = pipeline.models.nmt
            ranked = [result for _, result in rounds.run([ranked_right(translator, row) for row in rows])]
            yield Figure("  contrastive score, by likelihood", percent(each for each, _ in ranked), "%", at_least=70)
            yield Figure("  the same by the rule for pronouns", percent(each for _, each in ranked), "%")


def ranked_right(translator, row):
    """Whether the right translation is the likelier in context, and whether the rule for pronouns ends with it."""
    request, previous = translator.request(row["src"]), SentencePair(row["src_prev"], row["ref_prev"])
    both = row["ref"], row["ref_bad"]
    asked = [replace(request, prefix=text, examples=shown) for shown in ((previous,), ()) for text in both]
    right, wrong, right_alone, wrong_alone = yield from rounds.together(map(translator.score.ask, asked))
    first, second = both if right_alone > wrong_alone else both[::-1]
    gain, _ = yield from pronouns.best_rival(translator, request, previous, [first, second])
    return right > wrong, (second if gain > 0 else first) == row["ref"]


def label_lines():
    text = Path(__file__).with_name("context_labels.txt").read_text(encoding="utf-8")
    return [line.split(" ; ") for line in text.splitlines() if not line.startswith("#")]


def labels(models):
    lines = [line for at, line in enumerate(label_lines()) if (at % 4 < 2) == ("tuning" in sys.argv)]
    for column, language in enumerate(("de", "fr"), 1):
        with Pipeline(Job("en", language, models=models)) as pipeline:
            segments, ours = [], []
            for line in lines:
                cells = line[0].split(" | ")
                segments.append(in_document([cell.lstrip("*") for cell in cells])[[c[0] for c in cells].index("*")])
                ours += drafts(pipeline, segments[-1:])
            plain = alone(pipeline, segments)
            if "-v" in sys.argv:
                print([(old, new) for old, new in zip(plain, ours, strict=True)])
            for title, made in ((f"Labels into {language}, {len(lines)}: right alone", plain), ("  in context", ours)):
                right = (bool(re.search(line[column], draft.lower())) for line, draft in zip(lines, made, strict=True))
                yield Figure(title, percent(right), "%")
            if (wheel := next(CACHE.glob("django-*.whl"), None)) and "tuning" not in sys.argv:
                yield from django_labels(pipeline, wheel, language)


def django_labels(pipeline, wheel, language):
    segments, wanted = [], []
    with zipfile.ZipFile(wheel) as archive:
        for name in (f"contrib/{app}/locale/{language}/LC_MESSAGES/django.po" for app in ("auth", "gis", "sites")):
            entries = [entry for entry in polib.pofile(archive.read(f"django/{name}").decode()) if entry.msgstr]
            for segment, entry in zip(in_document([entry.msgid for entry in entries]), entries, strict=True):
                if segment.neighbours:
                    segments.append(segment)
                    wanted.append(entry.msgstr)
    sources = [segment.source.plain for segment in segments]
    yield from compared("Django's labels", sources, alone(pipeline, segments), drafts(pipeline, segments), wanted)


def documents(models):
    for name in ("ntrex/en-de", "ntrex/en-fr", "tico19/en-fr", "wmt24-chat/en-de", "wmt24-chat/en-fr"):
        rows = [row for row in shared_rows(f"{name}.dev") if row["lp"] == name[-5:]]
        segments = [
            segment
            for _, document in groupby(rows, lambda row: row["doc"])
            for segment in in_document([row["src"] for row in document])
        ]
        due = [
            at
            for at, each in enumerate(segments)
            if is_label(each.source) or pronouns.refers_back(each.source.plain, "en")
        ]
        chosen = [segments[at] for at in due]
        with Pipeline(Job("en", name[-2:], models=models)) as pipeline:
            ours, plain = drafts(pipeline, chosen), alone(pipeline, chosen)
        sources = [f"{each.before.plain[-60:] if each.before else ''} > {each.source.plain}" for each in chosen]
        yield from compared(f"{name}, {len(rows)} segments", sources, plain, ours, [rows[at]["ref"] for at in due])


def address(models):
    for language in ("de", "fr"):
        rows = shared_rows(f"formality/en-{language}.train")
        due = [row for row in rows[1::2] if len(row["src"].split()) <= 16][::2][:40]
        segments, job = in_document([row["src"] for row in due]), Job("en", language, models=models)
        with TemporaryDirectory() as folder:
            memory = Path(folder, "memory.tsv")
            pairs = [("en", language), *((row["src"], row["ref_informal"]) for row in rows[::2])]
            memory.write_text("\n".join(map("\t".join, pairs)).replace('"', ""), encoding="utf-8")
            with references([str(memory)], [], job.languages) as (found, _), Pipeline(job, found) as pipeline:
                plain, ours = alone(pipeline, segments), drafts(pipeline, segments)
        wanted = [row["ref_informal"] for row in due]
        yield from compared(f"An informal memory, {language}", [row["src"] for row in due], plain, ours, wanted)
        for title, made in (("  drafts with a formal word alone", plain), ("  in context", ours)):
            yield Figure(title, percent("formal" in address_words("", draft, *job.languages) for draft in made), "%")


def cost(models):
    news = [row["src"] for row in shared_rows("ntrex/en-de.dev")[300:450]]
    cells = [cell.lstrip("*") for line in label_lines()[:24] for cell in line[0].split(" | ")]
    for title, sources in (("News", news), ("Tables", cells)):
        seconds = []
        for draft in (alone, drafts):
            with Pipeline(Job("en", "de", models=models)) as pipeline:
                alone(pipeline, in_document(["The models are now loaded."]))
                started = cpu_seconds()
                draft(pipeline, in_document(sources))
                seconds.append(cpu_seconds() - started)
        yield Figure(f"{title}: time in context over that alone", seconds[1] / seconds[0], "times")


def measure(*arguments) -> Iterator[Figure]:
    os.environ |= {"DRAGOMAN_HOME": str(CACHE / "adaptation"), "DRAGOMAN_MODELS": str(MODELS)}
    model = str(llms.gemma()) if "gemma" in arguments else "google-t5/t5-base" if "base" in arguments else T5_SMALL
    for part in [part for part in PARTS if part in arguments] or PARTS:
        yield from globals()[part]((model,))


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
