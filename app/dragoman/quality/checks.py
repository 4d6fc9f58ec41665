"""The table of checks, with those that other packages add. They apply to a person's translation as to a machine's.

A new check takes a function from a Comparison to Findings, a row in CHECKS, and its wordings in findings.toml.
"""

import pkgutil
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from dragoman.quality.findings import Finding, Severity
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.quality.comparison import Comparison

ENTRY_POINT_GROUP = "dragoman.checks"

Rule = Callable[["Comparison"], Iterable[Finding]]


class CheckScope(Enum):
    """What a check needs to see."""

    PAIR = auto()  # one source and its translation
    JOB = auto()  # all of a job's segments, or its file; these run last
    MODEL = auto()  # what a model did or estimates; the pipeline and the scorer make these findings


@dataclass(frozen=True)
class Check:
    """A check with all of its properties. The code of each of its findings is its name, a dot and a kind of fault."""

    name: str
    summary: str  # what it finds, in a sentence
    run: Rule | None = None  # only for the scope PAIR
    scope: CheckScope = CheckScope.PAIR
    is_slow: bool = False  # it loads a model or a dictionary, so it is not run on each candidate of a draft
    warnings_flag: bool = False  # its warnings may be right in the end, but nobody should deliver them unread
    notes_need_a_look: bool = False  # its notes are listed before delivery, as warnings are
    undismissable: tuple[str, ...] = ()  # codes; dismissing these would not put a translation into the file
    is_fixable: bool = True  # a change of the segment's own wording can mend it
    silenced_by: tuple[str, ...] = ()  # earlier checks, after an error of which this would only say the same again
    silences_all: bool = False  # after its error, no later check runs
    explained_by: tuple[str, ...] = ()  # codes of earlier checks, beside which its findings are dropped
    warnings_redraft: bool = False  # a person may have meant them, but a model has not, so it tries again
    never_redraft: tuple[str, ...] = ()  # codes that are for a person to judge, as another try may spoil a good draft
    errors_void_draft: bool = False  # a draft with its error is of no use at all


def _rule(name: str) -> Rule:
    """Return the rule "module:function" of this package. It is imported at first use, as the window runs none."""
    load: Callable[[], Rule] = cache(partial(pkgutil.resolve_name, f"dragoman.quality.{name}"))
    return lambda comparison: load()(comparison)


_FOREIGN = ("untranslated", "script", "language")

# They run in this order.
CHECKS = (
    Check("empty", "There is no translation.", _rule("completeness:check_empty"),
          undismissable=("empty.target",), is_fixable=False, silences_all=True, errors_void_draft=True),
    Check("pseudo", "It is pseudo-text from a trial.", _rule("completeness:check_pseudo"),
          undismissable=("pseudo.text",), is_fixable=False, silences_all=True),
    Check("source", "The source is in another language than the job's.", _rule("language:check_source"),
          is_slow=True, warnings_flag=True, is_fixable=False),
    Check("untranslated", "The source's words are still there.", _rule("completeness:check_untranslated"),
          explained_by=("source.translated",), warnings_redraft=True, never_redraft=("untranslated.title",),
          errors_void_draft=True),
    Check("script", "It is in another script.", _rule("language:check_script"), silenced_by=_FOREIGN),
    Check("language", "It is in another language.", _rule("language:check_language"),
          is_slow=True, silenced_by=_FOREIGN),
    Check("repetition", "A word or phrase loops.", _rule("completeness:check_repetition"), errors_void_draft=True),
    Check("length", "It is far shorter or longer than the source, or over the limit.",
          _rule("completeness:check_length"), warnings_redraft=True),
    Check("tags", "A tag is missing, surplus, badly nested or around nothing.", _rule("invariants:check_tags")),
    Check("placeholders", "A variable, address or path is missing or changed.", _rule("invariants:check_placeholders"),
          warnings_redraft=True),
    Check("codes", "A part number or other code is missing or changed.", _rule("invariants:check_codes"),
          warnings_redraft=True),
    Check("symbols", "An emoji or sign is missing, or a model left a marker.", _rule("invariants:check_symbols"),
          warnings_redraft=True),
    Check("numbers", "A number is missing, added, or reads as another value.", _rule("numbers:check_numbers"),
          warnings_redraft=True, never_redraft=("numbers.order",)),
    Check("terms", "A glossary term is missing, or a forbidden one is used.", _rule("terms:check_terms")),
    Check("formality", "The reader is addressed otherwise than the brief says.", _rule("register:check_formality"),
          warnings_flag=True),
    Check("variant", "A word belongs to another regional variant.", _rule("register:check_variant"),
          warnings_flag=True),
    Check("patterns", "One of your own patterns objects.", _rule("terms:check_patterns")),
    Check("brackets", "A bracket has no partner, or the source's are missing.", _rule("punctuation:check_brackets"),
          warnings_redraft=True),
    Check("quotes", "A quotation mark has no partner, or is not the language's.", _rule("punctuation:check_quotes")),
    Check("spacing", "A space is doubled, missing or out of place.", _rule("punctuation:check_spacing")),
    Check("punctuation", "It ends otherwise than the source, or lacks a mark.", _rule("punctuation:check_punctuation")),
    Check("doubled", "A word is there twice.", _rule("language:check_doubled"), silenced_by=("repetition",)),
    Check("spelling", "A word is not in the dictionary.", _rule("language:check_spelling"),
          is_slow=True, notes_need_a_look=True, silenced_by=_FOREIGN),
    Check("consistency", "One source has two translations, or two sources have one.", scope=CheckScope.JOB,
          is_fixable=False),
    Check("usage", "A word is translated otherwise than everywhere else in the memory or the job.",
          scope=CheckScope.JOB, warnings_flag=True),
    Check("file", "It does not fit its place in the file, or would break the file.", scope=CheckScope.JOB,
          undismissable=("file.unwritten",), is_fixable=False),
    Check("fit", "It outgrows its shape, cell or slide, and the source did not.", scope=CheckScope.JOB,
          warnings_flag=True, is_fixable=False),
    Check("meaning", "Something is left out, added, negated, exchanged or put for its opposite.",
          scope=CheckScope.MODEL, warnings_flag=True),
    Check("risk", "The scorer doubts the translation.", scope=CheckScope.MODEL, warnings_flag=True),
    Check("match", "The draft may not have adapted a match.", scope=CheckScope.MODEL, warnings_flag=True),
    Check("memory", "The memory's translation is in doubt.", scope=CheckScope.MODEL, is_fixable=False),
    Check("steering", "A term or a match has damaged the draft.", scope=CheckScope.MODEL, warnings_flag=True),
    Check("agreement", "The grammar around a term is in doubt.", scope=CheckScope.MODEL, warnings_flag=True),
    Check("drafting", "The model could not translate the sentence whole.", scope=CheckScope.MODEL),
)  # fmt: skip
_BY_NAME = {row.name: row for row in CHECKS}


class PlugIns(NamedTuple):
    """The checks of other packages."""

    checks: dict[str, Check]  # by name
    failures: list[Message]  # one for each that could not be loaded


@cache
def all_checks() -> tuple[Check, ...]:
    """Return our own checks, and then those of other packages."""
    return (*CHECKS, *plug_ins().checks.values())


def check_of(finding: Finding) -> Check:
    """Return the check that made a finding. A stored finding may outlast its plug-in, and gets a row of defaults."""
    name = finding.check
    return _BY_NAME.get(name) or plug_ins().checks.get(name) or Check(name, "")


def is_flagging(finding: Finding) -> bool:
    """Tell whether a finding flags its segment. This is the only rule for flags."""
    return finding.is_error or (finding.severity is Severity.WARNING and check_of(finding).warnings_flag)


def is_dismissable(finding: Finding) -> bool:
    return finding.code not in check_of(finding).undismissable


def most_worth_fixing(findings: Iterable[Finding]) -> Finding | None:
    """Return the gravest finding that a new wording can mend. Among equals, the meaning goes first."""
    order = list(Severity)
    fixable = (finding for finding in findings if check_of(finding).is_fixable)
    return min(fixable, key=lambda it: (order.index(it.severity), it.check not in ("meaning", "risk")), default=None)


def check(comparison: "Comparison", *, thorough: bool = False) -> list[Finding]:
    """Return what the quick checks of one pair find and, if `thorough`, the slow ones too."""
    source, target = comparison.source.with_tag_characters(), comparison.target.with_tag_characters()
    has_moved = bool(source.inserted or target.inserted)
    if has_moved:
        comparison = replace(comparison, source=source, target=target)
    findings: list[Finding] = []
    erring: set[str] = set()
    for row in all_checks():
        if not row.run or (row.is_slow and not thorough) or not erring.isdisjoint(row.silenced_by):
            continue
        if not (found := list(row.run(comparison))):
            continue
        erring.update(finding.check for finding in found if finding.is_error)
        if not any(finding.code in row.explained_by for finding in findings):
            findings += found
        if row.silences_all and row.name in erring:
            break
    if not has_moved:
        return findings
    return [
        replace(it, target_span=target.original_span(it.target_span), source_span=source.original_span(it.source_span))
        for it in findings
    ]


@cache
def plug_ins() -> PlugIns:
    """Load the checks that other packages offer as entry points. This waits for the first check, as it takes time."""
    from importlib.metadata import entry_points

    loaded = PlugIns({}, [])
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        plug_in = f"{entry.name} ({entry.value})"
        try:
            row = entry.load()
        except (Exception, SystemExit) as error:
            loaded.failures.append(Message("quality.plug-in-unloadable", plug_in=plug_in, cause=_cause(error)))
            continue
        if not (isinstance(row, Check) and row.run and row.scope is CheckScope.PAIR):
            loaded.failures.append(Message("quality.plug-in-not-a-check", plug_in=plug_in))
        elif not re.fullmatch("[a-z][a-z0-9-]*", str(row.name)) or row.name in {*_BY_NAME, *loaded.checks}:
            loaded.failures.append(Message("quality.plug-in-misnamed", plug_in=plug_in, name=row.name))
        else:
            loaded.checks[row.name] = replace(row, run=partial(_run_plug_in, plug_in, row.name, row.run))
    return loaded


def _run_plug_in(plug_in: str, name: str, rule: Rule, comparison: "Comparison") -> list[Finding]:
    """Run another package's rule. Its failure becomes a finding, so the job goes on and the segment does not pass."""
    try:
        found = [replace(it, severity=Severity(it.severity), about=str(it.about)) for it in rule(comparison)]
        if stray := next((finding for finding in found if not finding.code.startswith(f"{name}.")), None):
            message = Message("quality.plug-in-wrong-code", plug_in=plug_in, name=name, found=stray.code)
        else:
            return found
    except Exception as error:
        message = Message("quality.plug-in-failed", plug_in=plug_in, cause=_cause(error))
    return [Finding(f"{name}.unchecked", Severity.WARNING, message)]


def _cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
