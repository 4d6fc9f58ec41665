"""A Trados package as a project: each of its files is a document, and they go back together."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from dragoman.formats.archive import Archive
from dragoman.formats.export import translated_bytes
from dragoman.formats.reading import file_data, naming, read_bytes
from dragoman.formats.table import format_of
from dragoman.formats.unfinished import scratch_folder
from dragoman.library.database import Library
from dragoman.projects.delivery.translations import translated
from dragoman.projects.documents import PackageMember, ProjectDocument, list_documents
from dragoman.projects.files import FileRole, delete_file, file_bytes, give_role, safe_name, store_file
from dragoman.projects.intake.adding import add_original, update_original
from dragoman.projects.intake.attaching import attach_glossary_file, attach_memory_file, attach_reference
from dragoman.projects.project import Project, get_project, save_project
from dragoman.text.tracking import ChangeAuthor
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, from_json, to_json
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

if TYPE_CHECKING:
    from dragoman.formats.xliff.trados_package import PackageContents


def is_package(path: Path) -> bool:
    """Tell whether a file is a Trados package. One that cannot be read is not, and whatever reads it next says why."""
    with suppress(DragomanError, OSError):
        return format_of(path.name, file_data(path)).name == "SDLPPX"
    return False


def package_contents(path: Path) -> "PackageContents":
    """Return a package's name, languages and instructions, to choose from before a project is made."""
    from dragoman.formats.xliff.trados_package import TradosPackage, contents_of

    with naming(path):
        return contents_of(TradosPackage(file_data(path)))


def package_languages(path: Path, source: str | None, target: str | None) -> tuple[str, str]:
    from dragoman.formats.xliff.trados_package import TradosPackage

    with naming(path):
        package = TradosPackage(file_data(path))
        package.members(target)
        source = source or package.source_language
        if not source or not package.target_language:
            raise DragomanError("projects.package-without-languages")
    return source, package.target_language


def add_package(
    library: Library,
    project: Project,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    updating: bool = False,
) -> list[ProjectDocument | DragomanError]:
    """Add a package's files in the project's target language, its memories, termbases, references and instructions.

    With `updating`, files that the project has already are taken as new versions.
    """
    from dragoman.formats.xliff.trados_package import TradosPackage, contents_of

    language = project.job.target_language
    with naming(path):
        data = file_data(path)
        package = TradosPackage(data)
        members, contents = package.members(language), contents_of(package, language)
    package_id = store_file(library, project.id, path.name, data)
    with library.transaction():
        give_role(library, package_id, FileRole.PACKAGE)
    earlier = {document.name: document for document in list_documents(library, project.id)} if updating else {}
    outcomes: list[ProjectDocument | DragomanError] = []
    for member, name in zip(members, _names(members), strict=True):
        try:
            with naming(f"{path}: {name}"):
                original = read_bytes(name, package.archive.read(member), language)
                place = PackageMember(package_id, member)
                if name in earlier:
                    document = replace(earlier[name], package=place)
                    done = update_original(library, project, document, original, progress, notify)
                    outcomes.append(done.document)
                    for lost in done.lost:
                        notify(lost.message.about(name))
                else:
                    outcomes.append(add_original(library, project, original, progress, notify, package=place))
        except DragomanError as error:
            outcomes.append(error)
    if any(isinstance(outcome, ProjectDocument) for outcome in outcomes):
        _add_resources(library, project, path.name, contents, progress, notify)
    else:
        with library.transaction():
            delete_file(library, package_id, FileRole.PACKAGE)
    return outcomes


def return_package(library: Library, project: Project, package_id: int, reviser: ChangeAuthor | None = None) -> bytes:
    """Make the package that goes back to the client. A file that is no longer in the project goes as it came."""
    members = {}
    for document in list_documents(library, project.id):
        if document.package and document.package.file_id == package_id:
            with naming(document.name):
                members[document.package.name] = translated(library, project, document, reviser)
    source, target = project.job.languages
    filled = Archive(file_bytes(library, package_id)).repacked(members)
    return translated_bytes(read_bytes("package.sdlppx", filled, target), {}, source, target)


def _names(members: Iterable[str]) -> list[str]:
    """Return the members' paths without the folders that they all lie in, such as the language's."""
    paths = [PureWindowsPath(member).parts for member in members]
    levels = zip(*(parts[:-1] for parts in paths), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return ["/".join(parts[shared:]) for parts in paths]


def _add_resources(
    library: Library, project: Project, name: str, contents: "PackageContents", progress: Progress, notify: Notify
) -> None:
    unusable = list(contents.unusable)
    importers: list[tuple[Callable[..., int], list[tuple[str, bytes]]]] = [
        (attach_memory_file, contents.memories),
        (attach_glossary_file, contents.termbases),
    ]
    references = list(contents.references)
    for attach, files in importers:
        for file_name, data in files:
            with scratch_folder() as folder:
                path = folder / safe_name(file_name)
                path.write_bytes(data)
                try:
                    attach(library, project, path, progress, lambda notice: notify(_without_folder(notice, folder)))
                except DragomanError as error:
                    unusable.append(_without_folder(error.message, folder))
                    # It may yet be imported by hand, with its statuses mapped or after conversion.
                    references.append((file_name, data))
    for file_name, data in references:
        attach_reference(library, project, file_name, data)
    lines = [Message("projects.instruction", text=text) for text in contents.instructions]
    lines += [Message("projects.not-used", cause=cause) for cause in unusable]
    for line in lines:
        notify(line.about(name))
    with library.transaction():
        stored = get_project(library, project.id)
        new = dict.fromkeys(line for line in lines if line not in stored.instructions)
        instructions = [stored.instructions, *new] if stored.instructions else list(new)
        save_project(library, replace(stored, instructions="\n".join(instructions)))


def _without_folder(message: Message, folder: Path) -> Message:
    """Take a scratch folder out of every path in a message, as the user knows the file by its name in the package."""
    escaped = json.dumps(f"{folder}{os.sep}")[1:-1]
    return from_json(json.loads(json.dumps(to_json(message)).replace(escaped, "")))
