"""Small real projects for tests."""

from dataclasses import dataclass
from pathlib import Path

from dragoman.formats.units import Origin
from dragoman.library.database import Library
from dragoman.memory.store import browse, read_entries
from dragoman.pipeline.job import Draft, Job
from dragoman.projects.delivery.translations import translated
from dragoman.projects.documents import list_documents
from dragoman.projects.drafts import pretranslation
from dragoman.projects.edits import editing
from dragoman.projects.filtering import segment_ids
from dragoman.projects.intake.adding import add_file
from dragoman.projects.project import Project, create_project
from dragoman.projects.resources import attached_memories
from dragoman.projects.segments import rows


@dataclass
class Work:
    library: Library
    project: Project
    folder: Path

    @classmethod
    def start(cls, library, folder, content, *, name="job", file="a.txt", job=None, **options):
        work = cls(library, create_project(library, name, job or Job("en", "de"), **options), folder)
        add_file(library, work.project, work.file(file, content))
        return work

    def file(self, name, content):
        """A list is of paragraphs."""
        path = self.folder / name
        path.write_text(content if isinstance(content, str) else "\n\n".join(content) + "\n", encoding="utf-8")
        return path

    @property
    def ids(self):
        return segment_ids(self.library, self.project.id)

    @property
    def rows(self):
        return list(rows(self.library, self.ids))

    @property
    def sources(self):
        return [str(row.source) for row in self.rows]

    @property
    def targets(self):
        return [str(row.target) for row in self.rows]

    @property
    def statuses(self):
        return [row.status for row in self.rows]

    @property
    def document(self):
        return list_documents(self.library, self.project.id)[0]

    @property
    def delivered(self):
        return translated(self.library, self.project, self.document).decode()

    @property
    def remembered(self):
        memory = attached_memories(self.library, self.project.id)[0]
        entries = read_entries(self.library, browse(self.library, memory.id))
        return sorted((str(entry.source), str(entry.target)) for entry in entries)

    def stand(self, drafts):
        """Give the first segments these drafts, as if a model had made them."""
        made = [
            (row, Draft(row.parse(text), Origin.NMT, "no match")) for row, text in zip(self.rows, drafts, strict=False)
        ]
        pretranslation._save(self.library, self.project, made, pretranslation.Drafted())

    def type(self, at, target):
        row = self.rows[at]
        return editing.save_target(self.library, row.id, row.parse(target))

    def confirm(self, at, target=None, **options):
        row = self.rows[at]
        return editing.confirm(self.library, row.id, None if target is None else row.parse(target), **options)

    def do(self, action, *places):
        ids = self.ids
        return action(self.library, self.project.id, [ids[at] for at in places] or ids)


def xliff(*units, source="en", target="de"):
    """Each unit is (attributes, source, target markup)."""
    body = "".join(
        f'<trans-unit id="{number}" {attributes}><source>{text}</source>{markup}</trans-unit>'
        for number, (attributes, text, markup) in enumerate(units, 1)
    )
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file original="a" datatype="plaintext" source-language="{source}" target-language="{target}">'
        f"<body>{body}</body></file></xliff>"
    )
