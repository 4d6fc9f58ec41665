"""Changing a profile of checks, with the flags of every project to which it applies."""

from collections.abc import Mapping

from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.library.user_data_table import write_value
from dragoman.projects.changes import log_change
from dragoman.projects.checks.counts import recount
from dragoman.projects.project import Project, get_project, list_clients, list_projects
from dragoman.quality.checks import all_checks
from dragoman.quality.profiles import FIXED_CHECKS, CheckLevel, CheckProfile, profile_key, stored_profile
from dragoman_messages.errors import DragomanError

ProfileOwner = Project | str  # a project stands for its client, if it has one; a string is a client's name


def read_profile(library: Library, owner: ProfileOwner) -> CheckProfile:
    return stored_profile(library, *_client_and_uid(library, owner))


def change_profile(
    library: Library, owner: ProfileOwner, changes: Mapping[str, CheckLevel], *, reset: bool = False
) -> CheckProfile:
    """Set these checks' levels. The others stay as they are or, with `reset`, go back to their defaults."""
    with library.transaction() as connection:
        client, uid = _client_and_uid(library, owner)
        old = stored_profile(library, client, uid)
        # A profile may name a plug-in that has since been removed.
        known = [*(check.name for check in all_checks()), *old.levels]
        for name, level in changes.items():
            if name not in known:
                raise DragomanError("quality.no-such-check", name=name, names=list(dict.fromkeys(known)))
            if name in FIXED_CHECKS and level is not CheckLevel.DEFAULT:
                raise DragomanError("quality.check-fixed", name=name)
        levels = {**({} if reset else old.levels), **changes}
        new = CheckProfile({name: level for name, level in levels.items() if level is not CheckLevel.DEFAULT})
        if new != old:
            name, project_uid = profile_key(client, uid)
            write_value(connection, name, new.levels or None, project_uid)
            for project in list_projects(library):
                if same_name(project.client, client) if client else project.uid == uid:
                    recount(library, project.id)
                    log_change(library, project.id, layout=True)
    return new


def _client_and_uid(library: Library, owner: ProfileOwner) -> tuple[str, str | None]:
    if isinstance(owner, Project):
        return get_project(library, owner.id).client, owner.uid
    if not any(same_name(client, owner) for client in list_clients(library)):
        raise DragomanError("projects.no-such-client", client=owner)
    return owner, None
