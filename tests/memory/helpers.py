from xml.sax.saxutils import escape

from dragoman.memory import confirmations, store
from dragoman.memory.entries import Context, LanguagePair
from dragoman.memory.importing import import_memory
from dragoman.memory.search import Memories
from dragoman.text.tagged import Text


def remember(library, memory_id, source, target, *languages, author="", project_id=None, segment_id=None, **context):
    """One confirmation. Gives its entry's id."""
    confirmation = confirmations.Confirmation(source, target, Context(**context), author, segment_id)
    confirmations.remember(library, memory_id, LanguagePair(*languages), project_id, [confirmation])
    return library.connection.execute("SELECT max(id) FROM memory_entries").fetchone()[0]


class Bench:
    """A memory in a real library, with short ways to fill and search it."""

    def __init__(self, library, folder, name="client"):
        self.library, self.folder = library, folder
        self.id = store.create_memory(library, name).id
        self.notices = []

    def add(self, source, target, languages=("en", "de"), **options):
        return remember(self.library, self.id, Text.parse(source), Text.parse(target), *languages, **options)

    def load(self, data, name="memory.tmx", **options):
        path = self.folder / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return self.load_file(path, **options)

    def load_file(self, path, **options):
        return import_memory(self.library, self.id, path, notify=self.notices.append, **options)

    def memories(self, languages=("en", "de"), penalty=0):
        return Memories(self.library, [(self.id, penalty)], *languages)

    def search(self, source, languages=("en", "de"), **options):
        return self.memories(languages).search(Text.parse(source), **options)

    def entries(self):
        return store.read_entries(self.library, store.browse(self.library, self.id)[::-1])

    def pairs(self):
        return [(str(entry.source), str(entry.target)) for entry in self.entries()]


def unit(source, target, attributes="", inside=""):
    return (
        f'<tu{attributes}>{inside}<tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{target}</seg></tuv></tu>'
    )


def tmx(*units, header='srclang="en"', encoding="UTF-8"):
    """The first unit is on line 3."""
    start = f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx version="1.4"><header {header}/><body>'
    return "\n".join([start, *units, "</body></tmx>\n"])


def many(count, word="pump"):
    return tmx(*(unit(escape(f"Check the {word} p{n} and valve v{n} now"), f"Pumpe p{n} prüfen") for n in range(count)))


def shown(matches):
    return [(match.score, str(match.target), *match.labels) for match in matches]
