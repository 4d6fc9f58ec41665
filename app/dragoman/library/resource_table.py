"""The tables `memories` and `glossaries`, in which the user knows each row by its name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.names import same_name, tidy_name, unused_name
from dragoman.library.rows import insert, update
from dragoman_messages.errors import DragomanError


class NamedResource(NamedTuple):
    """A memory or a glossary."""

    id: int
    name: str


class ResourceTable(NamedTuple):
    table: str
    not_found: str  # this and the next two are the codes of its errors
    name_needed: str
    name_taken: str
    first_values: dict[str, str]  # of a new row's other columns

    def all(self, library: Library) -> list[NamedResource]:
        rows = library.connection.execute(f"SELECT id, name FROM {self.table} ORDER BY name")
        return list(map(NamedResource._make, rows))

    def find(self, library: Library, name_or_id: str | int) -> NamedResource | None:
        if isinstance(name_or_id, int):
            return next((each for each in self.all(library) if each.id == name_or_id), None)
        return next((each for each in self.all(library) if same_name(each.name, name_or_id)), None)

    def get(self, library: Library, name_or_id: str | int) -> NamedResource:
        if found := self.find(library, name_or_id):
            return found
        raise DragomanError(self.not_found, name=name_or_id)

    def free_name(self, library: Library, wanted: str) -> str:
        """Return the wanted name, with a number added if it is taken."""
        return unused_name(wanted, [each.name for each in self.all(library)])

    def create(self, library: Library, name: str) -> NamedResource:
        with library.transaction():
            name = self._checked_name(library, name)
            return NamedResource(insert(library, self.table, {"name": name, **self.first_values}), name)

    def rename(self, library: Library, name_or_id: str | int, name: str) -> None:
        with library.transaction():
            own_id = self.get(library, name_or_id).id
            update(library, self.table, own_id, {"name": self._checked_name(library, name, own_id)})

    @contextmanager
    def found_or_created(
        self, library: Library, name_or_id: str | int, delete_if_unused: Callable[[Library, int], None]
    ) -> Iterator[int]:
        """Give the id of a resource. A new name makes one, which does not outlast a failure that leaves it empty."""
        with library.transaction():
            existing = self.get(library, name_or_id) if isinstance(name_or_id, int) else self.find(library, name_or_id)
            resource = existing or self.create(library, str(name_or_id))
        try:
            yield resource.id
        except BaseException:
            if not existing:
                delete_if_unused(library, resource.id)
            raise

    def _checked_name(self, library: Library, name: str, own_id: int | None = None) -> str:
        if not (name := tidy_name(name)):
            raise DragomanError(self.name_needed)
        if (other := self.find(library, name)) and other.id != own_id:
            raise DragomanError(self.name_taken, name=other.name)
        return name
