"""Showing what a client's earlier jobs offer to a new project, before it is taken."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from dragoman.gui.language import capitalised, tr, worded
from dragoman.gui.widgets import check_box, column, label
from dragoman.operations.each_language import merged
from dragoman.pipeline.job import Policy
from dragoman.projects.templates import ClientTemplate
from dragoman_messages.message import Message

_LONGEST_LINE = 160  # characters


class TemplateOffer(QWidget):
    """A box to tick for the client's settings, and one for their memories and glossaries, each with what it takes."""

    def __init__(self) -> None:
        super().__init__()
        self.settings, self.resources = check_box(tr("Use this client's settings"), True), check_box("", True)
        self.named_settings, self.named_resources = label(role="muted", wrap=True), label(role="muted", wrap=True)
        for names, box in ((self.named_settings, self.settings), (self.named_resources, self.resources)):
            names.setContentsMargins(24, 0, 0, 4)
            box.toggled.connect(names.setEnabled)
        self.setLayout(column(self.settings, self.named_settings, self.resources, self.named_resources, spacing=3))

    def offer(self, templates: Sequence[ClientTemplate]) -> bool:
        """Show the templates of a project's target languages, and return whether they hold anything."""
        # The policy has a field of its own, which shows it.
        by_language = {
            each.job.target_language: replace(each, job=replace(each.job, policy=Policy.LOCAL)) for each in templates
        }
        settings = described({tag: each.settings for tag, each in by_language.items()})
        resources = described({tag: each.resources for tag, each in by_language.items()})
        memories = len({memory.id for each in templates for memory in each.memories})
        if glossaries := len({glossary.id for each in templates for glossary in each.glossaries}):
            reading = tr(
                "Also read this client's {memories:# memory|# memories} and {glossaries:# glossary|# glossaries}",
                memories=memories,
                glossaries=glossaries,
            )
        else:
            reading = tr("Also read this client's {memories:# memory|# memories}", memories=memories)
        self.resources.setText(reading)
        for box, names, text in (
            (self.settings, self.named_settings, settings),
            (self.resources, self.named_resources, resources),
        ):
            names.setText(text)
            names.setVisible(bool(text))
            box.setVisible(bool(text))
        return bool(settings or resources)


def described(by_language: Mapping[str, Sequence[Message]]) -> str:
    """Return a line for each thing that a template holds, after its language unless all the languages have it."""
    lines = (capitalised(worded(line)) for line in merged(by_language))
    return "\n".join(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines)
