"""Removing a project, and purging a project or a client from the library, its indexes and its backups."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from dragoman.formats.unfinished import clear_abandoned
from dragoman.glossary.editing import concepts_from, forget_terms
from dragoman.glossary.store import delete_glossary
from dragoman.library import preferences
from dragoman.library.backups import backup_files, backup_folder, locking_backups
from dragoman.library.database import Library, open_backup, release_space
from dragoman.library.file import explaining_errors
from dragoman.library.names import same_name
from dragoman.library.rows import delete
from dragoman.library.user_data import check_profile_of
from dragoman.library.user_data_table import forget_reviews, read_value, write_value
from dragoman.memory.confirmations import forget_project
from dragoman.memory.index_files import discard_memory_indexes, discard_references
from dragoman.memory.learnt import erase_folder, key_of, learnt_folder, read_learnt
from dragoman.memory.store import delete_memory
from dragoman.projects import owners
from dragoman.projects.copies import erase_all_copies
from dragoman.projects.history import erase_prompts
from dragoman.projects.inventory import (
    Inventory,
    KnownProject,
    Presence,
    Resource,
    full_inventory,
    inventory_of,
    one_for_each,
)
from dragoman.projects.project import Project, all_languages, forget_retired, log_in_languages, retire_projects
from dragoman.projects.steps import erase_kept_prompts
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress


@dataclass(frozen=True)
class PurgePlan:
    """The plan of a purge, to be shown before anything goes."""

    client: str  # empty when it is one project
    projects: tuple[KnownProject, ...]
    resources: tuple[Resource, ...]
    attached: tuple[Resource, ...]  # used by no other project, but not known to be theirs; they stay
    namesakes: tuple[KnownProject, ...]  # other projects of the same name, which stay
    known: Inventory
    with_terms: tuple[Resource, ...] = ()  # the glossaries that have terms from these projects

    def with_attached(self) -> "PurgePlan":
        """Return a plan that also takes the attached memories and glossaries."""
        return replace(self, resources=self.resources + self.attached, attached=())

    def names(self, table: str) -> list[str]:
        """Return the names of the "memories" or the "glossaries" that go."""
        return [resource.name for resource in self.resources if resource.table == table]

    def summary(self, title_of_attached: str, *, with_ids: bool = True) -> list[Message]:
        """Return a line for each kind of thing that goes or stays."""
        namesakes = [
            Message("projects.with-id", project=each.label, uid=each.uid) if with_ids else each.label
            for each in self.namesakes
        ]
        losing_terms = [each.name for each in self.with_terms if each not in self.resources]
        lines = [
            Message("projects.purge-projects", names=[each.label for each in one_for_each(self.projects)]),
            Message("projects.purge-memories", names=self.names("memories")),
            Message("projects.purge-glossaries", names=self.names("glossaries")),
            Message("projects.purge-terms", names=losing_terms),
            Message("projects.purge-attached", title=title_of_attached, names=[each.name for each in self.attached]),
            Message("projects.purge-namesakes", names=namesakes),
        ]
        return [line for line in lines if line.values["names"]]

    @property
    def uids(self) -> set[str]:
        return {project.uid for project in self.projects}

    def owns(self, resource: Resource) -> bool:
        """Tell whether the resource's owner is purged. What was made for a project goes with it to another client."""
        if not resource.owner:
            return False
        client, made_for = resource.owner
        if any(project.uid == made_for for project in self.known.projects):
            return made_for in self.uids
        return bool(client and same_name(client, self.client))

    def takes(self, resource: Resource) -> bool:
        """Tell whether a memory or glossary of some file goes. That file may know it by another name or owner."""
        if any(map(resource.is_same_as, self.resources)):
            # After a restore, a backup may know of other projects that had come to use it.
            serves_others = resource.owner and not (resource.readers | resource.writers) <= self.uids
            return self.owns(resource) or not serves_others
        # A restore may also have taken back that it became theirs.
        now = next(filter(resource.is_same_as, self.known.resources), None)
        return self.owns(resource) and not (now and now.owner)


def remove_project(library: Library, project: Project) -> None:
    """Delete a project, in all its languages. Its memories and glossaries stay, with what it confirmed into them."""
    with library.transaction():
        for each in all_languages(library, project.id):
            retire_projects(library, [each.id])
            discard_references(library, each.uid)
    release_space(library)


def remove_language(library: Library, project: Project) -> None:
    """Delete one target language of a project that has others. Its memories and glossaries stay."""
    with library.transaction():
        if len(all_languages(library, project.id)) == 1:
            raise DragomanError("languages.the-last", project=project.name, tag=project.job.target_language)
        owners.pass_to_other_languages(library, project.id, project.uid)
        log_in_languages(library, project.id)
        retire_projects(library, [project.id])
        discard_references(library, project.uid)
    release_space(library)


def discard_project(library: Library, project: Project) -> None:
    """Take back a project, or one language of it, that could not be started, with what was made for it."""
    with library.transaction():
        delete(library, "projects", project.id)
        forget_retired(library, [project.id])
        discard_references(library, project.uid)
        for memory_id, glossary_id in owners.made_for(library, project.uid):
            if memory_id:
                delete_memory(library, memory_id)
            elif glossary_id:
                delete_glossary(library, glossary_id)


def plan_project_purge(library: Library, name: str, client: str | None = None) -> PurgePlan:
    """Plan the purge of one project, given by its uid or by its latest name and, if need be, its client.

    As in every other command, a name means the present project if there is one. All its languages go, also those that
    were removed. Only the uid of a removed language of a present project means that language alone.
    """
    known = full_inventory(library)
    whole = one_for_each(known.projects)
    named = [each for each in (*known.former(), *known.projects) if each.uid == name][:1]
    named = named or [each for each in whole if same_name(each.name, name)]
    fitting = [each for each in named if client is None or same_name(each.client, client)]
    chosen = [each for each in fitting if each.presence is Presence.PRESENT] or fitting
    if not chosen:
        code = "projects.client-lacks-project" if client else "projects.no-such-project"
        raise DragomanError(code, client=client, name=name)
    if len(chosen) > 1:
        choices = [Message("projects.choice", uid=each.uid, project=each.label) for each in chosen]
        raise DragomanError("projects.several-projects", name=name, choices=choices)
    group = chosen[0].group_uid
    languages = [each for each in known.projects if each.group_uid == group]
    if chosen[0].presence is Presence.PRESENT or all(each.presence is not Presence.PRESENT for each in languages):
        chosen = languages
    namesakes = (each for each in whole if same_name(each.name, chosen[0].name) and each.group_uid != group)
    return replace(_plan(library, known, "", chosen), namesakes=tuple(namesakes))


def plan_client_purge(library: Library, client: str) -> PurgePlan:
    """Plan the purge of all that is a client's now, or was theirs when the library last knew of it."""
    known = full_inventory(library)
    theirs = {each.group_uid for each in one_for_each(known.projects) if each.client and same_name(each.client, client)}
    plan = _plan(library, known, client, [each for each in known.projects if each.group_uid in theirs])
    if not (plan.projects or plan.resources or _has_profile(library, client)):
        raise DragomanError("projects.no-such-client", client=client)
    return plan


def purge(library: Library, plan: PurgePlan, progress: Progress = no_progress) -> list[Path]:
    """Erase for good, and return the backups that could not be opened and cleaned. Cut short, it can be run again."""
    clear_abandoned()
    with locking_backups(library.folder):
        backups = backup_files(library.folder)
        unclean = sorted(backup_folder(library.folder).glob("*.damaged*"))
        # The newest files go last, so that a second run still learns from them what is whose.
        for done, path in enumerate(reversed(backups)):
            progress(Message("projects.purging"), done, len(backups) + 1)
            try:
                with open_backup(path) as backup:
                    _erase(backup, plan)
            except DragomanError:
                unclean.append(path)
        progress(Message("projects.purging"), len(backups), len(backups) + 1)
        # The folder in which file dialogs open may have the client's name.
        preferences.LAST_FOLDER.set(None)
        erase_all_copies(library)
        _erase_learnt(library, plan)
        _erase(library, plan)
    return unclean


def _plan(library: Library, known: Inventory, client: str, projects: Collection[KnownProject]) -> PurgePlan:
    plan = PurgePlan(client, tuple(projects), (), (), (), known)
    others = (each for each in known.resources if each.readers and not plan.owns(each))
    attached = (each for each in others if each.readers | each.writers <= plan.uids)
    here = inventory_of(library)
    ids = {
        each.glossary_id
        for each in concepts_from(library, [each.id for each in here.projects if each.uid in plan.uids])
    }
    with_terms = tuple(each for each in here.resources if each.table == "glossaries" and each.id in ids)
    return replace(
        plan, resources=tuple(filter(plan.owns, known.resources)), attached=tuple(attached), with_terms=with_terms
    )


def _has_profile(library: Library, client: str) -> bool:
    """Tell whether the library or a backup holds a client's profile of checks, which has the client's name."""
    return bool(client and library.version >= 3 and read_value(library.connection, check_profile_of(client).name, None))


def _erase_learnt(library: Library, plan: PurgePlan) -> None:
    """Erase each learnt model that has any of the purged text, as none can unlearn a part."""
    keys = {key_of(each.uid, each.id) for each in plan.resources if each.table == "memories"}
    for folder in learnt_folder(library).glob("*/"):
        learnt = read_learnt(folder)
        is_clients = learnt and learnt.client and same_name(learnt.client, plan.client)
        if not learnt or is_clients or learnt.memory_key in keys or plan.uids.intersection(learnt.projects):
            erase_folder(folder)


def _erase(library: Library, plan: PurgePlan) -> None:
    """Erase from the library or a backup, in any format. A file that holds nothing of it is not written to."""
    held = inventory_of(library)
    ids = [project.id for project in held.projects if project.uid in plan.uids]
    resources = list(filter(plan.takes, held.resources))
    has_profile = _has_profile(library, plan.client)
    if not (ids or resources or has_profile):
        return
    with library.transaction() as connection:
        if has_profile:
            write_value(connection, check_profile_of(plan.client).name, None, None)
        for project_id in ids:
            forget_project(library, project_id)
        for resource in resources:
            if resource.table == "memories":
                discard_memory_indexes(library, resource.id)
            delete(library, resource.table, resource.id)
        had_terms = forget_terms(library, ids)
        retire_projects(library, ids)
        for uid in plan.uids:
            discard_references(library, uid)
            if library.version >= 3:
                forget_reviews(connection, uid)
        exposed = [each for each in held.resources if each in resources or each.writers & plan.uids]
        # Where other projects could read the text, any stored prompt may quote it.
        if had_terms or not all(each.owner and each.owner.project_uid in plan.uids for each in exposed):
            erase_prompts(library)
            erase_kept_prompts(library)
    # Moving rows between pages leaves copies that even secure deletion does not reach.
    with explaining_errors(library.path):
        library.connection.execute("VACUUM")
    # Until now, a purge that was cut short could find the projects again.
    with library.transaction():
        forget_retired(library, ids)
    with explaining_errors(library.path):
        if library.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise DragomanError("projects.purge-incomplete")
