"""The ways in which families of LLM are asked to translate, read from styles.toml."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from dragoman_engines.contract import Request, Task, TaskRequest
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import base_language, language_name, script_of, with_region

USER = "{user}"

# A chat template comes with a downloaded file, so it runs in a sandbox.
_JINJA = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"])


@dataclass(frozen=True)
class PromptStyle:
    template: str
    frame: str = ""
    base: bool = False
    steer: bool = False
    leads: bool = False
    names: str = ""
    languages: Mapping[str, str] = field(default_factory=dict)
    tasks: Mapping[str, str] = field(default_factory=dict)

    @property
    def known_tasks(self) -> frozenset[Task]:
        return frozenset(map(Task, self.tasks))

    def render(self, request: Request) -> str:
        template, instruction = self.template, ""
        if isinstance(request, TaskRequest):
            template, instruction = self.tasks[request.task], request.instruction
        return _compiled(template).render(
            source=self.language(request.source_language),
            target=self.language(request.target_language),
            text=request.source,
            examples=request.examples[::-1],
            context=request.context,
            terms=request.terms,
            forbidden=request.forbidden,
            brief=request.brief,
            draft=request.expected,
            instruction=instruction,
        )

    def language(self, tag: str) -> str:
        base = base_language(tag)
        if with_region(base) == tag and base not in ("en", "pt"):
            tag = base  # de-DE is just German
        return self.languages.get(tag) or self.languages.get(f"{base}-{script_of(tag)}") or language_name(tag)


@cache
def _compiled(template: str) -> Template:
    return _JINJA.overlay(undefined=StrictUndefined).from_string(template)


@cache
def styles() -> dict[str, PromptStyle]:
    tables = tomllib.loads(Path(__file__).with_name("styles.toml").read_text(encoding="utf-8"))
    for name, table in tables.items():
        tables[name] = tables.get(table.pop("like", ""), {}) | {"names": ""} | table
    return {name: PromptStyle(**fields) for name, fields in tables.items()}


def choose_style(family: str, model_name: str, *, chats: bool) -> PromptStyle:
    """Return the family's style if it is known, else the one that the model's name suggests, else a generic one."""
    if family:
        if family not in styles():
            raise DragomanError("engines.unknown-style", style=family, styles=list(styles()))
        return styles()[family]
    name = re.sub(r"[ _]", "-", model_name.lower())
    suggested = (style for style in styles().values() if style.names and re.search(style.names, name))
    # Some base models carry a chat template that they were never trained on.
    chats = chats and not re.search(r"-(base|pt)\b", name)
    generic = styles()["chat" if chats else "base"]
    return next((style for style in suggested if chats or style.base or style.frame), generic)


def frame_from(chat_template: str, bos: str, eos: str) -> str:
    """Return what a chat template puts around one message, with thinking off, or nothing if the template fails."""
    try:
        frame = _JINJA.from_string(re.sub(r"{%-?\s*(end)?generation\s*-?%}", "", chat_template)).render(
            messages=[{"role": "user", "content": USER}],
            add_generation_prompt=True,
            enable_thinking=False,
            bos_token=bos,
            eos_token=eos,
            strftime_now=datetime.now().strftime,
        )
    except (TemplateError, TypeError, ValueError):
        return ""
    if frame.rstrip().endswith("<think>"):
        frame += "\n</think>\n\n"
    return frame if frame.count(USER) == 1 else ""
