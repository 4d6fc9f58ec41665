"""Turning a program's plain arguments into those of the operations."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from typing import Literal, TypedDict, TypeVar

from dragoman.operations.context import JobContext, lasting_model_name
from dragoman.operations.library import keep_up
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset
from dragoman_messages.errors import DragomanError, UsageError, message_of
from dragoman_models.languages import parse_language

StrPath = str | os.PathLike[str]
Files = StrPath | Sequence[StrPath]  # one or several
FormalityName = Literal["any", "formal", "informal"]
Choice = TypeVar("Choice", bound=StrEnum)


class JobOptions(TypedDict, total=False):
    """How to draft. The defaults are those of `dragoman translate`."""

    engine: Literal["auto", "nmt", "llm", "none", "copy", "pseudo"]
    preset: Literal["fast", "balanced", "best"]
    models: Files
    formality: FormalityName
    brief: str
    policy: Literal["no-machine", "local", "server"]


def job_of(source: str | None, target: str | None, options: JobOptions) -> Job:
    """Return the job for these arguments. A language that is not given is left empty."""
    return with_options(Job(language_of(source) or "", language_of(target) or ""), options)


def with_options(job: Job, options: JobOptions) -> Job:
    """Return the job with the settings that the options give."""
    # A misspelt policy must not pass unnoticed, and leave the default in force.
    if unknown := sorted(options.keys() - JobOptions.__optional_keys__):
        raise TypeError(f"unexpected keyword argument '{unknown[0]}'")
    formality = choice_of(Formality, options.get("formality", job.brief.formality))
    return replace(
        job,
        engine=choice_of(EngineChoice, options.get("engine", job.engine)),
        preset=choice_of(Preset, options.get("preset", job.preset)),
        models=tuple(map(lasting_model_name, names_of(options.get("models", job.models)))),
        brief=replace(job.brief, formality=formality, style=options.get("brief", job.brief.style)),
        policy=choice_of(Policy, options.get("policy", job.policy)),
    )


def language_of(given: str | None) -> str | None:
    return parse_language(given) if given else None


def choice_of(kind: type[Choice], given: str) -> Choice:
    try:
        return kind(given)
    except ValueError:
        raise UsageError("operations.not-a-choice", given=given, choices=list(kind)) from None


def names_of(given: Files) -> list[str]:
    """Return one name or path, or several, as a list."""
    return [os.fspath(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]


@contextmanager
def api_context(*, writing: bool = False) -> Iterator[JobContext]:
    """Give an operation a context whose notices go to the logger `dragoman`. For writing, a due backup comes first."""
    try:
        with JobContext(notify=logging.getLogger("dragoman").warning) as context:
            if writing:
                keep_up(context)
            yield context
    except OSError as error:
        raise DragomanError(message_of(error)) from error
