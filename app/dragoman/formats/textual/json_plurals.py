"""Plural forms that have a key each: i18next's files_one and files_other, or "one" and "other" in an object."""

import re
from collections.abc import Mapping

from dragoman.formats.textual.json_members import Path
from dragoman.text.choices import PLURAL_FORMS, all_plural_forms, counts_by_form
from dragoman.text.variables import COUNT

_FORM = re.compile(rf"(?P<stem>|.*_)(?P<form>{'|'.join(PLURAL_FORMS)})", re.DOTALL)


def general_form(path: Path) -> Path:
    """Return the path of the form "other" that belongs to this one."""
    found = _FORM.fullmatch(path[-1])
    return (*path[:-1], f"{found['stem']}other") if found else path


def keys_to_add(path: Path, strings: Mapping[Path, str], language: str) -> list[Path]:
    """Return the forms that the language has beside this general one. Without them a program shows the source."""
    if path and path[-1].endswith("_plural") and (*path[:-1], name := path[-1].removesuffix("_plural")) in strings:
        # Before version 21, i18next numbers the forms of a language that has more or fewer than two.
        forms = len(counts_by_form(language))
        return [(*path[:-1], f"{name}_{number}") for number in range(forms if forms != 2 else 0)]
    if (stem := _stem(path, strings)) is None or general_form(path) != path:
        return []
    ordinal = stem.endswith("_ordinal_")
    forms_needed = all_plural_forms(language, ordinal) if stem else counts_by_form(language)
    return [(*path[:-1], stem + form) for form in forms_needed if form != "other"]


def counts_of(path: Path, strings: Mapping[Path, str], language: str) -> list[int]:
    """Return the numbers for which this string is shown; none if it is no plural form."""
    if (stem := _stem(path, strings)) is None:
        return []
    return counts_by_form(language, stem.endswith("_ordinal_")).get(path[-1].removeprefix(stem), [])


def _stem(path: Path, strings: Mapping[Path, str]) -> str | None:
    """Return a plural key without its form, or None: gender_other has neither a form for one nor a count."""
    found = _FORM.fullmatch(path[-1]) if path else None
    if not found or (general := strings.get(general_form(path))) is None:
        return None
    return found["stem"] if (*path[:-1], f"{found['stem']}one") in strings or COUNT.search(general) else None
