"""What a word processor needs to know of the target language."""

from typing import NamedTuple, Self

from dragoman_models.languages import is_right_to_left, script_of, with_region

_EAST_ASIAN = {"Hang", "Hani", "Hans", "Hant", "Jpan", "Kore"}
_COMPLEX = {"Beng", "Deva", "Gujr", "Guru", "Khmr", "Knda", "Laoo", "Mlym", "Mymr", "Orya", "Sinh", "Taml", "Telu",
            "Thai", "Tibt"}  # fmt: skip


class TargetLanguage(NamedTuple):
    tag: str  # with a region, without which Office finds no proofing tools
    is_east_asian: bool
    is_complex: bool  # Office keeps a second font, size and weight for these scripts
    is_right_to_left: bool
    changes_direction: bool  # the source runs the other way

    @classmethod
    def of(cls, source: str, target: str) -> Self:
        script, backwards = script_of(target), is_right_to_left(target)
        is_complex = backwards or script in _COMPLEX
        changes_direction = is_right_to_left(source) != backwards
        return cls(with_region(target), script in _EAST_ASIAN, is_complex, backwards, changes_direction)
