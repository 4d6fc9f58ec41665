"""What an LLM may be asked besides a plain translation."""

from dataclasses import dataclass, fields
from enum import StrEnum

from dragoman_engines.contract import Request


class Task(StrEnum):
    FIX = "fix"  # mend the fault that the instruction names
    REWRITE = "rewrite"  # word the translation as the instruction asks
    EXPLAIN = "explain"  # say why the change that the instruction names was needed
    SPELL = "spell"  # write the source again without its typos
    READ = "read"  # write nothing, and give the log-probability of all of `expected` as what follows the source


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskRequest(Request):
    """A request for a task, whose `expected` is the text in question. Only an engine that lists the task takes it."""

    task: Task
    instruction: str


def as_task(request: Request, task: Task, instruction: str = "") -> TaskRequest:
    parts = {field.name: getattr(request, field.name) for field in fields(Request)}
    return TaskRequest(**parts, task=task, instruction=instruction)
