"""Checks on what a program fills in: the variables of a message, their order, and its choices between wordings."""

from collections import Counter
from collections.abc import Iterator

import regex

from dragoman.quality.comparison import Comparison, Side, is_plural_form
from dragoman.quality.findings import Finding, Severity
from dragoman.text.choices import PLURAL_FORMS, MessageChoice, MessageChoices, counts_by_form, read_choices
from dragoman.text.placeholders import Placeholder, PlaceholderKind
from dragoman.text.variables import (
    COUNT,
    date_parts,
    is_date_format,
    is_printf,
    may_be_wording,
    numbered,
    takes_next_argument,
)
from dragoman_messages.message import Message
from dragoman_models.languages import language_name

_PERCENTAGE = regex.compile(r"(?<![\d.,])(\d{1,2})\s?(?:%|per ?cent)")


def check_variables(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source.text.plain, comparison.target.text.plain
    wanted, found = _variables(comparison.source, target), _variables(comparison.target, source)
    if (choices := read_choices(source)).found:
        yield from _check_choices(comparison, choices)
        # Languages differ in their number of branches, and so in how often a variable comes.
        wanted, found = (list({each.text: each for each in side}.values()) for side in (wanted, found))
    if not wanted and not found:
        return
    if is_date_format([each.text for each in wanted]):
        yield from _check_date(wanted, found)
        return
    is_by_order = any(each.text.startswith("{") and takes_next_argument(each.text) for each in wanted)
    missing, surplus = _lacking(wanted, found, is_by_order), _lacking(found, wanted, is_by_order)

    def severity(variable: Placeholder) -> Severity:
        """Return how grave a variable's loss is. 'One file' may be '%d Datei', and a dual form may need no number."""
        is_count = variable.text == "#" or (is_plural_form(comparison.key) and COUNT.fullmatch(variable.text))
        return Severity.WARNING if is_count or may_be_wording(variable.text) else Severity.ERROR

    # A wiki's link keeps its page, and shows other words after a bar.
    missing = [each for each in missing if not (each.text[:2] == "[[" and f"{each.text[:-2]}|" in target)]
    # Words between such signs may be translated into what looks like a name.
    worded = {signs for signs in ("[[", "<<") if _has_words_in(signs, source, wanted)}
    surplus = [each for each in surplus if each.text[:2] not in worded or each.text in source]
    for variable in missing:
        yield _missing(variable, severity(variable))
    for variable in surplus:
        yield _surplus(variable, severity(variable))
    if not surplus and all(severity(variable) is Severity.WARNING for variable in missing):
        yield from _check_order(wanted, found, is_whole=not missing)


def _has_words_in(signs: str, source: str, variables: list[Placeholder]) -> bool:
    names = sum(each.text.startswith(signs) and not may_be_wording(each.text) for each in variables)
    return source.count(signs) > names


def _missing(variable: Placeholder, severity: Severity) -> Finding:
    message = Message("placeholders.missing", text=variable.text)
    return Finding.of(message, severity, source_span=variable[:2], about=variable.text)


def _surplus(variable: Placeholder, severity: Severity) -> Finding:
    return Finding.of(Message("placeholders.added", text=variable.text), severity, variable[:2], about=variable.text)


def _variables(side: Side, other: str) -> list[Placeholder]:
    """Return a side's variables. Turkish writes 5% as %5, which is no variable of Qt's."""
    found = [each for each in side.placeholders if each.kind is PlaceholderKind.VARIABLE]
    percentages = {f"%{number}" for number in _PERCENTAGE.findall(other) if f"%{number}" not in other} if found else ()
    return [each for each in found if each.text not in percentages]


def _lacking(variables: list[Placeholder], others: list[Placeholder], is_by_order: bool) -> list[Placeholder]:
    """Return the variables with no partner among the others. A translation may number them, to reorder them."""

    def name(variable: str) -> str:
        if is_printf(variable):
            return regex.sub(r"^%\d+\$", "%", numbered([variable])[0])
        if variable.startswith(":"):  # Laravel fills in :Name with a capital
            return variable.lower()
        variable = regex.sub(r"(?<=^\{+) +| +(?=\}+$)", "", variable) if variable.startswith("{{") else variable
        return regex.sub(r"^\{\d+", "{", variable) if is_by_order else variable

    left = Counter(name(each.text) for each in others)
    lacking = []
    for variable in variables:
        key = name(variable.text)
        left[key] -= 1
        if left[key] < 0:
            lacking.append(variable)
    return lacking


def _check_order(wanted: list[Placeholder], found: list[Placeholder], is_whole: bool) -> Iterator[Finding]:
    """Check that each argument reaches a variable of its own type."""
    here, there = (
        [each for each in side if is_printf(each.text) or regex.match(r"\{\d*[}:!]", each.text)]
        for side in (wanted, found)
    )
    if not here or not there:
        return
    given, taken = (set(numbered([each.text for each in side])) for side in (here, there))
    is_mixed = [len({takes_next_argument(each.text) for each in side}) > 1 for side in (here, there)]
    if is_mixed == [False, True]:
        message = Message("placeholders.order.mixed")
    elif taken == given or (taken < given and not is_whole):
        return
    elif all(takes_next_argument(each.text) for each in there):
        message = Message("placeholders.order.unnumbered", example="%2$s" if here[0].text.startswith("%") else "{1}")
    else:
        message = Message("placeholders.order.renumbered", variables=sorted(given))
    yield Finding.of(message, Severity.ERROR, there[0][:2], here[0][:2])


def _check_date(wanted: list[Placeholder], found: list[Placeholder]) -> Iterator[Finding]:
    """Check a date's fields, which may be reordered and exchanged if they show the same: %I:%M %p for %H:%M."""
    shown = {part for field in found for part in date_parts(field.text)}
    for field in wanted:
        if date_parts(field.text) - shown - {""}:
            yield _missing(field, Severity.ERROR)
    for field in found:
        if not date_parts(field.text):
            yield _surplus(field, Severity.ERROR)


def _check_choices(comparison: Comparison, wanted: MessageChoices) -> Iterator[Finding]:
    found = read_choices(comparison.target.text.plain)
    if wanted.is_well_formed and not found.is_well_formed:
        yield Finding.of(Message("placeholders.syntax"), Severity.ERROR)
        return
    for choice in {(each.syntax, each.argument, each.kind): each for each in wanted.found}.values():
        partners = [
            each
            for each in found.found
            if (each.syntax, each.argument, each.kind) == (choice.syntax, choice.argument, choice.kind)
        ]
        if not partners:
            # Without plural forms, a language needs no choice between them.
            is_needed = choice.kind == "select" or len(counts_by_form(comparison.target.language)) > 1
            opening = f"{{{choice.argument}, {choice.kind}, …}}"
            severity = Severity.ERROR if is_needed else Severity.WARNING
            span = choice.start, choice.start + 1
            message = Message("placeholders.choice.named" if choice.kind else "placeholders.choice", opening=opening)
            yield Finding.of(message, severity, source_span=span, about=choice.argument)
        elif choice.kind:
            known = {name for each in wanted.found if each.argument == choice.argument for name in each.branches}
            for partner in partners:
                for severity, names, message in _branch_faults(comparison, choice, known, partner):
                    span = partner.start, partner.start + 1
                    yield Finding.of(message, severity, span, about=f"{choice.argument} {names}")


def _branch_faults(
    comparison: Comparison, wanted: MessageChoice, known: set[str], found: MessageChoice
) -> Iterator[tuple[Severity, str, Message]]:
    """Yield each fault of a choice's branches: its severity, the branches concerned, and its message."""
    if "other" not in found.branches:
        yield Severity.ERROR, "other", Message("placeholders.branch.no-other", argument=found.argument)
    for name in found.branches:
        is_form = found.kind != "select" and (name in PLURAL_FORMS or regex.fullmatch(r"=\d+", name))
        if not is_form and name not in known:
            yield Severity.ERROR, name, Message("placeholders.branch.unknown", name=name)
    if found.kind == "select":
        return
    language, ordinal = comparison.target.language, found.kind == "selectordinal"
    # What the source does without, though its own language has it, is not missed in the target.
    spared = counts_by_form(comparison.source.language, ordinal).keys() - set(wanted.branches)
    forms = counts_by_form(language, ordinal)
    general = "other" if "other" in forms else "many"
    if needed := [
        form
        for form, counts in forms.items()
        if form not in (*found.branches, *spared, general) and any(f"={n}" not in found.branches for n in counts)
    ]:
        severity = Severity.WARNING if set(needed) <= set(wanted.branches) else Severity.ERROR
        names = ", ".join(map(repr, needed))
        yield severity, names, Message("placeholders.branch.plural", language=language_name(language), forms=names)
