"""Which engine suits this client: each model translates a held-out part of the memory, plainly and adapted."""

import time
from dataclasses import replace
from functools import cache
from pathlib import Path

from dragoman.evaluation.holdout import Holdout
from dragoman.evaluation.results import LONGEST_SEGMENT, ComparisonPlan, Evaluation, ReferenceSegment, System
from dragoman.evaluation.scoring import evaluate
from dragoman.glossary.matching import Terminology
from dragoman.pipeline.job import EngineChoice, Job, Policy, Segment
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.text.tagged import Text
from dragoman.text.words import find_words
from dragoman_messages.errors import Cancelled, DragomanError
from dragoman_messages.message import Message, verbatim
from dragoman_messages.progress import Notify, Progress
from dragoman_models.languages import pair_name

# Any words make the models load, whatever language they expect.
_WARM_UP = Segment(Text("Good morning"))


def run_comparison(plan: ComparisonPlan, progress: Progress, notify: Notify) -> Evaluation:
    """Hold out a sample, have each model translate it twice, and score them. One that fails is left out."""
    languages = plan.job.languages
    pair = pair_name(*languages)
    if not plan.routes:
        raise DragomanError("evaluation.no-models", pair=pair)
    # Each notice is passed on once, as every run has the same to say about the pair and the machine.
    notify = cache(notify)
    with references(plan.memories, plan.glossaries, languages, progress, notify) as (memories, terminology):
        assert memories
        holdout = Holdout(memories, plan.size, plan.seed)
        if not holdout.pairs:
            raise DragomanError("evaluation.too-little", memories=list(plan.memories), pair=pair)
        if len(holdout.pairs) < plan.size:
            notify(Message("evaluation.holding-out-fewer", count=len(holdout.pairs)))
        for part in memories.parts:
            part.prepare(progress)
        systems, failures = [], {}
        for models in dict.fromkeys(plan.routes):
            for adapted in (False, True):
                system = System(_name(models, plan), (), models, adapted)
                try:
                    systems.append(_run(system, plan.job, holdout, terminology, progress, notify))
                except Cancelled:
                    raise
                except Exception as error:  # whatever it is, the others' work is worth keeping
                    cause = error.message if isinstance(error, DragomanError) else verbatim(repr(error))
                    failures[system.label] = cause
                    notify(Message("evaluation.left-out", system=system.label, cause=cause))
                    break
        if not systems:
            raise DragomanError("evaluation.all-failed")
        texts = [(_words(source), (_words(target),)) for source, target in holdout.pairs]
        cases = [ReferenceSegment(number, *pair) for number, pair in enumerate(texts, 1)]
        evaluation = evaluate(cases, systems, languages, terminology, plan.metrics, progress, notify)
    return replace(evaluation, failures=failures)


def _run(
    system: System, job: Job, holdout: Holdout, terminology: Terminology | None, progress: Progress, notify: Notify
) -> System:
    """Have a system translate the sample, in processes of its own so that none gains from another's caches."""
    job = replace(job, engine=EngineChoice.AUTO, models=system.models, policy=Policy.LOCAL)
    memories, terminology = (holdout, terminology) if system.adapted else (None, None)
    segments = [Segment(source) for source, _ in holdout.pairs]
    stage = Message("evaluation.loading", system=system.name)

    def report(task: Message, done: int, total: int) -> None:
        progress(stage if task.code == "pipeline.translating" else task, done, total)

    started = time.perf_counter()
    with Pipeline(job, memories, terminology, report, notify, alone=True) as pipeline:
        list(pipeline.draft([_WARM_UP]))
        stage, loaded = Message("evaluation.translating", system=system.label), time.perf_counter()
        drafts = {} if pipeline.models.llm_failure else dict(pipeline.draft(segments))
        finished = time.perf_counter()
        if pipeline.models.llm_failure:
            raise DragomanError(pipeline.models.llm_failure)
    outputs = [_words(drafts[at].target or Text())[:LONGEST_SEGMENT] for at in range(len(segments))]
    speed = sum(len(find_words(segment.source.plain)) for segment in segments) / (finished - loaded)
    return replace(system, outputs=outputs, words_per_second=speed, loading_seconds=loaded - started)


def _name(models: tuple[str, ...], plan: ComparisonPlan) -> str:
    """Name the models without their publisher or folder, where the rest tells them from the others."""
    names = [Path(name).name for name in {name for route in plan.routes for name in route}]
    return " + ".join(Path(name).name if names.count(Path(name).name) == 1 else name for name in models)


def _words(text: Text) -> str:
    return " ".join(text.spaced().split())
