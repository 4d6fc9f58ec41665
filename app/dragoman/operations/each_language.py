"""Running an operation in each of a project's target languages, so that no failure or stop goes unmentioned."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from dragoman.operations.context import JobContext
from dragoman.projects.project import Project
from dragoman_messages.errors import DragomanError, message_of
from dragoman_messages.message import Message, verbatim
from dragoman_models.languages import language_name

Result = TypeVar("Result")


@dataclass
class ByLanguage(Generic[Result]):
    """What came of an operation, by the tags of the target languages."""

    done: dict[str, Result] = field(default_factory=dict)
    errors: dict[str, DragomanError] = field(default_factory=dict)

    @property
    def failures(self) -> list[Message]:
        """Each failure, after the name of its language unless all the languages had it."""
        causes = {tag: [error.message] for tag, error in self.errors.items()}
        return merged({tag: [] for tag in self.done} | causes)


def in_each_language(
    context: JobContext,
    languages: Sequence[Project],
    operation: Callable[[Project], Result],
    *,
    merging_notices: bool = False,
) -> ByLanguage[Result]:
    """Run an operation for each language in turn. A failure in one does not stop the others, and is returned.

    Progress and notices name their language. With `merging_notices`, the notices wait for the end, and those that every
    language has are given once. With only one language, the operation is simply called, and its failure is raised.
    """
    if len(languages) == 1:
        return ByLanguage({languages[0].job.target_language: operation(languages[0])})
    outcome = ByLanguage[Result]()
    progress, notify = context.progress, context.notify
    notices: dict[str, list[Message]] = {}

    def run(project: Project, tag: str) -> None:
        name, waiting = language_name(tag), notices.setdefault(tag, [])
        context.progress = lambda task, done, total: progress(verbatim(task).about(name), done, total)
        context.notify = waiting.append if merging_notices else lambda notice: notify(verbatim(notice).about(name))
        try:
            outcome.done[tag] = operation(project)
        except DragomanError as error:
            outcome.errors[tag] = error
        except OSError as error:
            outcome.errors[tag] = DragomanError(message_of(error))

    try:
        for project in languages:
            run(project, project.job.target_language)
    except BaseException:
        for failure in outcome.failures:
            notify(failure)
        left = (each.job.target_language for each in languages if each.job.target_language not in outcome.done)
        notify(Message("languages.not-done", languages=list(map(language_name, left))))
        raise
    finally:
        context.progress, context.notify = progress, notify
        for notice in merged(notices):
            notify(notice)
    return outcome


def raise_failures(context: JobContext, failures: Sequence[Message]) -> None:
    """Raise the first of these failures, if there is one, and give the others as notices."""
    for failure in failures[1:]:
        context.notify(failure)
    if failures:
        raise DragomanError(failures[0])


def merged(messages: Mapping[str, Iterable[Message]]) -> list[Message]:
    """Join the languages' messages. One that they all have is given once, and any other after its language's name."""
    lists = {tag: list(map(verbatim, own)) for tag, own in messages.items()}
    joined = (
        message if all(message in other for other in lists.values()) else message.about(language_name(tag))
        for tag, own in lists.items()
        for message in own
    )
    return list(dict.fromkeys(joined))
