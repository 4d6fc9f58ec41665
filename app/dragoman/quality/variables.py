"""Checks on what a program fills in: the variables of a message, their order, and its choices between wordings."""

from collections import Counter
from collections.abc import Iterator

import regex

from dragoman.quality.comparison import Comparison, Side, is_plural_form
from dragoman.quality.findings import Finding, Severity
from dragoman.text.choices import PLURAL_FORMS, Choice, Choices, counts_by_form, read_choices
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
        """'One file' may be '%d Datei', and '%d files' in the dual may need no number."""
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
    message = f"{variable.text} is missing or changed"
    return Finding("placeholders.missing", severity, message, source_span=variable[:2], about=variable.text)


def _surplus(variable: Placeholder, severity: Severity) -> Finding:
    message = f"{variable.text} is not in the source"
    return Finding("placeholders.added", severity, message, variable[:2], about=variable.text)


def _variables(side: Side, other: str) -> list[Placeholder]:
    """Turkish writes 5% as %5, which is no variable of Qt's."""
    found = [each for each in side.placeholders if each.kind is PlaceholderKind.VARIABLE]
    percentages = {f"%{number}" for number in _PERCENTAGE.findall(other) if f"%{number}" not in other} if found else ()
    return [each for each in found if each.text not in percentages]


def _lacking(variables: list[Placeholder], others: list[Placeholder], is_by_order: bool) -> list[Placeholder]:
    """Those that have no partner among the others. A translation may number its arguments, to reorder them."""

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
        left[key := name(variable.text)] -= 1
        lacking += [variable] * (left[key] < 0)
    return lacking


def _check_order(wanted: list[Placeholder], found: list[Placeholder], is_whole: bool) -> Iterator[Finding]:
    """Each argument must reach a variable of its own type."""
    here, there = (
        [each for each in side if is_printf(each.text) or regex.match(r"\{\d*[}:!]", each.text)]
        for side in (wanted, found)
    )
    if not here or not there:
        return
    given, taken = (set(numbered([each.text for each in side])) for side in (here, there))
    is_mixed = [len({takes_next_argument(each.text) for each in side}) > 1 for side in (here, there)]
    if is_mixed == [False, True]:
        message = "Either all of the variables are numbered, or none"
    elif taken == given or (taken < given and not is_whole):
        return
    elif all(takes_next_argument(each.text) for each in there):
        message = "The variables are filled in order; to reorder them, number them as "
        message += "%2$s" if here[0].text.startswith("%") else "{1}"
    else:
        message = f"The variables must be numbered as in the source: {' '.join(sorted(given))}"
    yield Finding("placeholders.order", Severity.ERROR, message, there[0][:2], here[0][:2])


def _check_date(wanted: list[Placeholder], found: list[Placeholder]) -> Iterator[Finding]:
    """A date's fields may be reordered and exchanged, as %I:%M %p for %H:%M, if they show the same."""
    shown = {part for field in found for part in date_parts(field.text)}
    for field in wanted:
        if date_parts(field.text) - shown - {""}:
            yield _missing(field, Severity.ERROR)
    for field in found:
        if not date_parts(field.text):
            yield _surplus(field, Severity.ERROR)


def _check_choices(comparison: Comparison, wanted: Choices) -> Iterator[Finding]:
    found = read_choices(comparison.target.text.plain)
    if wanted.is_well_formed and not found.is_well_formed:
        yield Finding("placeholders.syntax", Severity.ERROR, "The syntax of the message's choice is broken")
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
            opening = f"{{{choice.argument}, {choice.kind}, …}}" if choice.kind else "The choice between wordings"
            severity = Severity.ERROR if is_needed else Severity.WARNING
            span = choice.start, choice.start + 1
            message = f"{opening} is missing or changed"
            yield Finding("placeholders.choice", severity, message, source_span=span, about=choice.argument)
        elif choice.kind:
            known = {name for each in wanted.found if each.argument == choice.argument for name in each.branches}
            for partner in partners:
                for severity, names, message in _branch_faults(comparison, choice, known, partner):
                    span = partner.start, partner.start + 1
                    yield Finding("placeholders.branch", severity, message, span, about=f"{choice.argument} {names}")


def _branch_faults(
    comparison: Comparison, wanted: Choice, known: set[str], found: Choice
) -> Iterator[tuple[Severity, str, str]]:
    """Each with the branches concerned, and its message."""
    if "other" not in found.branches:
        yield Severity.ERROR, "other", f"The choice for {found.argument} has no branch 'other'"
    for name in found.branches:
        is_form = found.kind != "select" and (name in PLURAL_FORMS or regex.fullmatch(r"=\d+", name))
        if not is_form and name not in known:
            yield Severity.ERROR, name, f"The branch '{name}' is not in the source; its name is not translated"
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
        yield severity, names, f"{language_name(language)} needs a branch for the plural form {names}"
