"""What the pipeline is asked for, and what it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dragoman.formats.places import UnitPlace
from dragoman.formats.units import Origin, Status
from dragoman.library.policies import Policy as Policy
from dragoman.quality.findings import Finding
from dragoman.quality.verdict import Verdict
from dragoman.text.tagged import Text
from dragoman_messages.message import Message


class EngineChoice(StrEnum):
    AUTO = "auto"
    NMT = "nmt"
    LLM = "llm"
    NONE = "none"  # the memory alone
    COPY = "copy"
    PSEUDO = "pseudo"

    @property
    def is_trial(self) -> bool:
        """Whether the engine translates nothing, and only tests that a file can be read and written."""
        return self in (EngineChoice.COPY, EngineChoice.PSEUDO)


class Preset(StrEnum):
    FAST = "fast"
    BALANCED = "balanced"
    BEST = "best"


class Formality(StrEnum):
    ANY = "any"
    FORMAL = "formal"
    INFORMAL = "informal"


@dataclass(frozen=True, slots=True)
class TranslationBrief:
    """What the client asks of the translation's tone."""

    formality: Formality = Formality.ANY
    audience: str = ""
    style: str = ""

    def __str__(self) -> str:
        """Return the brief as an LLM is told it."""
        address = "" if self.formality is Formality.ANY else f"Address the reader {self.formality}ly."
        audience = f"Audience: {self.audience.rstrip('.')}." if self.audience else ""
        return " ".join(part for part in (address, audience, self.style) if part)


@dataclass(frozen=True, slots=True)
class Job:
    """What is to be translated into what, and with which engines."""

    source_language: str
    target_language: str
    engine: EngineChoice = EngineChoice.AUTO
    preset: Preset = Preset.BALANCED
    models: tuple[str, ...] = ()  # IDs or paths; with none, the catalogue chooses
    brief: TranslationBrief = TranslationBrief()
    policy: Policy = Policy.LOCAL
    correct_source: bool = False  # an LLM corrects typos in what the models read
    leave_out: tuple[str, ...] = ()  # as formats/leaving_out.py reads them

    @property
    def languages(self) -> tuple[str, str]:
        return self.source_language, self.target_language

    @property
    def uses_models(self) -> bool:
        has_engine = self.engine in (EngineChoice.AUTO, EngineChoice.NMT, EngineChoice.LLM)
        return has_engine and self.policy is not Policy.NO_MACHINE


class PreviousSegment(NamedTuple):
    """The segment before another."""

    source: Text
    target: Text | None
    is_in_same_paragraph: bool


class Neighbour(NamedTuple):
    """A segment near another, with the translation that it has already."""

    source: Text
    target: Text | None = None


@dataclass(frozen=True, slots=True)
class Segment:
    """A source to be drafted, with what its surroundings say about it."""

    source: Text
    before: Text | None = None  # the neighbours' sources, and the unit's key, make a context match
    after: Text | None = None
    key: str = ""
    before_target: Text | None = None  # the preceding segment's translation, where it has one already
    max_length: int | None = None
    continues: bool = False  # it is in the same paragraph as the segment before
    preceding: tuple[Neighbour, ...] = ()  # a label's neighbours, in reading order
    following: tuple[Neighbour, ...] = ()
    is_speech: bool = False  # its form of address is a speaker's, and not the document's
    is_software: bool = False  # a program's string, whose straight marks may be syntax

    @property
    def neighbours(self) -> tuple[Neighbour, ...]:
        return self.preceding + self.following

    @classmethod
    def in_context(
        cls, source: Text, key: str, max_length: int | None, before: PreviousSegment | None, after: Text | None
    ) -> "Segment":
        """Make a segment of a file's or a project's row. A neighbour is None at the document's edge."""
        if before is None:
            return cls(source, None, after, key, None, max_length)
        translated = None if before.target is None or before.target.is_blank else before.target
        return cls(source, before.source, after, key, translated, max_length, before.is_in_same_paragraph)


@dataclass(frozen=True, slots=True)
class Draft:
    """The pipeline's translation of one segment, with its verdict."""

    target: Text | None  # None when there is nothing to offer
    origin: Origin = Origin.NONE
    reason: str = ""  # a Message on why it came from there; a trial's draft has none
    match: int | None = None  # the best memory match's score
    verdict: Verdict = field(default_factory=Verdict)
    prompt: str = ""
    corrections: tuple[tuple[str, str], ...] = ()  # typos in the source, and what the models read instead

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.verdict.findings

    @property
    def risk(self) -> float | None:
        return self.verdict.risk

    @property
    def flagged(self) -> bool:
        return self.verdict.flagged

    @property
    def status(self) -> Status:
        """The status that the draft gives its segment. Only a faultless context match needs no second look."""
        if self.target is None:
            return Status.NEW
        trusted = self.origin is Origin.MEMORY and self.match == 101 and not self.flagged
        return Status.CONFIRMED if trusted else Status.DRAFT


def joined_reasons(*reasons: str | None) -> Message:
    """Return one reason that gives all of these, in their order."""
    return Message("pipeline.reasons", reasons=[reason for reason in reasons if reason])


def segment_record(
    number: int,
    status: Status,
    source: Text,
    target: Text | None,
    *,
    key: str,
    place: UnitPlace,
    origin: Origin,
    reason: str,
    match: int | None,
    risk: float | None,
    flagged: bool,
    findings: Iterable[Finding] | None,
) -> dict[str, object]:
    """Return a file's or a project's segment as JSON shows it. `findings` is None if it has not been checked."""
    record: dict[str, object] = {"id": number, "status": status, "source": str(source), "target": str(target or "")}
    rounded = None if risk is None else round(risk, 3)
    optional = {"key": key, "place": str(place), "origin": origin, "reason": reason, "match": match, "risk": rounded}
    record |= {name: value for name, value in optional.items() if value not in (None, "")}
    if findings is not None:
        record |= {"flagged": flagged, "findings": [finding.record() for finding in findings]}
    return record
