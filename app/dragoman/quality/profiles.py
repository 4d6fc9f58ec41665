"""A client's profile of checks: which are off, and which have another severity.

Findings are stored as the checks gave them, and the profile is applied as they are read and counted. So a change needs
no new check, and what only a model or the making of a draft could find comes back when its check is on again.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from dragoman.library.database import Library
from dragoman.library.preferences import or_default
from dragoman.library.user_data import CHECK_PROFILE, check_profile_of
from dragoman.library.user_data_table import read_value
from dragoman.quality.checks import CHECKS
from dragoman.quality.findings import Finding, Severity

# Without these, a delivery could lack translations and still pass.
FIXED_CHECKS = frozenset(check.name for check in CHECKS if check.undismissable)


class CheckLevel(StrEnum):
    """What a profile makes of all of one check's findings."""

    DEFAULT = "default"  # each keeps the severity that the check gave it
    OFF = "off"
    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class CheckProfile:
    levels: Mapping[str, CheckLevel] = field(default_factory=dict)  # by the check's name; none is DEFAULT

    def level_of(self, check: str) -> CheckLevel:
        return self.levels.get(check, CheckLevel.DEFAULT)

    def applied(self, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        """Return the findings that this profile shows, with its severities."""
        if not self.levels:
            return tuple(findings)
        levels = ((finding, self.levels.get(finding.check)) for finding in findings)
        return tuple(
            replace(finding, severity=Severity(level.value)) if level else finding
            for finding, level in levels
            if level is not CheckLevel.OFF
        )


def profile_of(library: Library, project_id: int) -> CheckProfile:
    """Return the profile of a project's client or, if it has no client, its own."""
    found = library.connection.execute("SELECT client, uid FROM projects WHERE id = ?", (project_id,)).fetchone()
    return stored_profile(library, *found) if found else CheckProfile()


def stored_profile(library: Library, client: str, project_uid: str | None = None) -> CheckProfile:
    stored = or_default(read_value(library.connection, *profile_key(client, project_uid)), CHECK_PROFILE.default)
    known = {level.value: level for level in CheckLevel if level is not CheckLevel.DEFAULT}
    return CheckProfile({name: known[it] for name, it in stored.items() if it in known and name not in FIXED_CHECKS})


def profile_key(client: str, project_uid: str | None = None) -> tuple[str, str | None]:
    """Return the name and the project under which a profile is among the user's data."""
    return (check_profile_of(client).name, None) if client else (CHECK_PROFILE.name, project_uid)
