"""Setting what a project's flags mean, and getting spelling dictionaries.

The quick steps are functions of `dragoman.quality`: see its modules `patterns`, `flagging` and `spelling`.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.library.database import Library
from dragoman.operations.context import JobContext

if TYPE_CHECKING:
    from dragoman.projects.changes import Changed
    from dragoman.projects.checks.profiles import ProfileOwner
    from dragoman.projects.checks.sampling import Calibration, ReadingCost
    from dragoman.projects.project import Project
    from dragoman.quality.dictionaries import Dictionary
    from dragoman.quality.dictionary_downloads import Download
    from dragoman.quality.profiles import CheckLevel, CheckProfile

_SHARES_OFFERED = (None, 0.05, 0.1, 0.2, 0.3, 0.5)


class FlagChoices(NamedTuple):
    """The shares of seriously wrong drafts that a user may choose to miss, and the reading that each costs."""

    costs: "list[ReadingCost]"  # the default first, then by rising share
    chosen: int  # the index of the share that is in force
    calibration: "Calibration"


def flag_choices(library: Library, project: "Project") -> FlagChoices:
    """Return what each missed share would flag among the project's untouched drafts."""
    from dragoman.projects.checks import sampling
    from dragoman.quality.flagging import missed_share

    # This comes first, as it takes in what has been read of the sample, which moves the thresholds.
    calibration = sampling.calibration_of(library, project)
    chosen = missed_share()
    shares = sorted({*_SHARES_OFFERED, chosen}, key=lambda share: share or 0)
    return FlagChoices(sampling.reading_costs(library, project, shares), shares.index(chosen), calibration)


def adapt_flags(context: JobContext, project: "Project") -> "Changed":
    """Flag the project's untouched drafts anew, after a new choice of share or more reading of the sample."""
    from dragoman.projects.checks import sampling

    return sampling.adapt_flags(context.library, project)


def draw_sample(context: JobContext, project: "Project", size: int = 50) -> list[int]:
    """Make the project's random sample up to this size, and return the ids of its unread segments."""
    from dragoman.projects.checks import sampling

    return sampling.draw_sample(context.library, project, size)


def change_check_profile(
    context: JobContext, owner: "ProfileOwner", changes: "Mapping[str, CheckLevel]", *, reset: bool = False
) -> "CheckProfile":
    """Turn checks off or change their severity, for a client or a project with none, and flag its segments anew."""
    from dragoman.projects.checks import profiles

    return profiles.change_profile(context.library, owner, changes, reset=reset)


def install_dictionary(context: JobContext, download: "Download") -> "Dictionary":
    """Download a spelling dictionary. Show its size and licence to the user first."""
    from dragoman.quality import dictionary_downloads

    return dictionary_downloads.install_dictionary(download, context.progress)


def add_dictionaries(context: JobContext, path: Path, language: str | None = None) -> "list[Dictionary]":
    """Add the spelling dictionaries that a file holds."""
    from dragoman.quality import dictionaries

    return dictionaries.add_dictionaries(path, language)
