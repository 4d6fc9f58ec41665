"""A client's settings and resources, as a template for their next job. It is read from their earlier projects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dragoman.formats.leaving_out import Omission, checked_omissions
from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.library.rows import read_row
from dragoman.memory.learnt import known_projects
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset, TranslationBrief
from dragoman.projects import owners
from dragoman.projects.files import FileRole, StoredFile, files_of
from dragoman.projects.project import Project, list_projects
from dragoman.projects.resources import AttachedGlossary, AttachedMemory, attached_memories, clients_resources
from dragoman_messages.message import Message
from dragoman_models.languages import same_language


@dataclass(frozen=True)
class ClientTemplate:
    """What a client's earlier jobs offer to a job in one pair of languages."""

    job: Job
    rules: StoredFile | None = None  # for splitting
    written: AttachedMemory | None = None  # the client's own memory, if their jobs confirm into one
    memories: Sequence[AttachedMemory] = ()  # to read
    glossaries: Sequence[AttachedGlossary] = ()
    is_of_same_pair: bool = False  # the client has had a job in these languages

    @property
    def settings(self) -> list[Message]:
        """Name each setting that is not the default."""
        job, brief = self.job, self.job.brief
        left_out = [Omission.parse(each).description for each in job.leave_out]
        named = [
            job.policy is Policy.NO_MACHINE and Message("templates.no-machine"),
            job.engine is not EngineChoice.AUTO and Message("templates.engine", engine=job.engine),
            job.preset is not Preset.BALANCED and Message("templates.preset", preset=job.preset),
            job.models and Message("templates.models", models=job.models),
            brief.formality is Formality.FORMAL and Message("templates.formal"),
            brief.formality is Formality.INFORMAL and Message("templates.informal"),
            brief.audience and Message("templates.audience", audience=brief.audience),
            brief.style and Message("templates.style", style=" ".join(brief.style.split())),
            job.correct_source and Message("templates.correcting"),
            left_out and Message("templates.left-out", parts=left_out),
            self.rules and Message("templates.rules", name=self.rules.name),
            self.written and Message("templates.confirming", memory=self.written.name),
        ]
        return [each for each in named if isinstance(each, Message)]

    @property
    def resources(self) -> list[Message]:
        memories, glossaries = [each.name for each in self.memories], [each.name for each in self.glossaries]
        lines = (
            Message("templates.memories", names=memories, count=len(memories)),
            Message("templates.glossaries", names=glossaries, count=len(glossaries)),
        )
        return [line for line in lines if line.values["names"]]

    def for_further_language(self) -> "ClientTemplate":
        """Return the part that a language takes when it joins a project, which has the rest already."""
        job = replace(self.job, policy=Policy.LOCAL, leave_out=()) if self.is_of_same_pair else Job(*self.job.languages)
        return replace(self, job=job, rules=None)


def client_template(library: Library, client: str, source: str, target: str) -> ClientTemplate:
    """Return the template for a client's job. With no client, or a new one, it holds the defaults.

    The settings are those of the client's latest project in these languages. If there is none, their latest project
    gives those that suit any language.
    """
    job = Job(source, target, policy=_policy(library, client))
    theirs = [each for each in list_projects(library) if each.client and same_name(each.client, client)]
    theirs.sort(key=lambda each: each.id, reverse=True)
    alike = [each for each in theirs if all(map(same_language, each.job.languages, job.languages))]
    alike.sort(key=lambda each: each.job.target_language != target)
    if earlier := next(iter(alike or theirs), None):
        job = _job_like(earlier.job, job, same_pair=bool(alike))
    if theirs:
        # Columns are those of one job's workbooks: in the next, the same letters may hold the text to translate.
        job = replace(job, leave_out=tuple(it for it in theirs[0].job.leave_out if not Omission.parse(it).columns))
    same_source = next((each for each in theirs if same_language(each.job.source_language, source)), None)
    memories, glossaries = clients_resources(library, client, job) if client.strip() else ({}, [])
    return ClientTemplate(
        job,
        next(iter(files_of(library, same_source.id, FileRole.RULES)), None) if same_source else None,
        lasting_memory(library, alike[0]) if alike else None,
        [AttachedMemory(each, _name(library, "memories", each), penalty, False) for each, penalty in memories.items()],
        [AttachedGlossary(each, _name(library, "glossaries", each)) for each in glossaries],
        bool(alike),
    )


def with_omissions(job: Job, given: Sequence[str] | None) -> Job:
    """Return a job that leaves out what the user has named, or else what its template does. They may name "nothing"."""
    return job if given is None else replace(job, leave_out=checked_omissions(it for it in given if it != "nothing"))


def lasting_memory(library: Library, project: Project) -> AttachedMemory | None:
    """Return the memory that a project confirms into, if the user made it and it serves no other client."""
    written = next((each for each in attached_memories(library, project.id) if each.written), None)
    if not written or owners.is_made_for_a_project(library, written.id):
        return None
    return written if owners.client_of_memory(library, written.id) == project.client else None


def _policy(library: Library, client: str) -> Policy:
    """Return the policy of the client's latest job, even a removed one. Leave to use a server is never passed on."""
    theirs = [each for each in known_projects(library) if each.client and same_name(each.client, client)]
    is_forbidden = theirs and max(theirs, key=lambda each: each.id).policy == Policy.NO_MACHINE
    return Policy.NO_MACHINE if is_forbidden else Policy.LOCAL


def _job_like(earlier: Job, job: Job, *, same_pair: bool) -> Job:
    # A trial is no choice of engine, and one that was chosen for a server might mean a large download here.
    if not (earlier.engine.is_trial or earlier.policy is Policy.SERVER or job.policy is Policy.NO_MACHINE):
        job = replace(job, engine=earlier.engine, models=earlier.models if same_pair else ())
    brief = earlier.brief if same_pair else TranslationBrief(audience=earlier.brief.audience)
    return replace(job, preset=earlier.preset, brief=brief, correct_source=earlier.correct_source)


def _name(library: Library, table: str, row_id: int) -> str:
    return str((read_row(library, table, row_id) or {}).get("name", ""))
