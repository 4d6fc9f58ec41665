"""What comes in a Trados package beside the files to translate."""

from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from urllib.parse import unquote

from dragoman.formats.archive import Archive
from dragoman.formats.xliff.document import choose_language
from dragoman.formats.xliff.trados_package import TradosPackage
from dragoman.text.markup import Element, text_of
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_MEMORIES = {".sdltm", ".tmx"}
_TERMBASES = {".tbx", ".ttb", ".sdltb"}
_UNUSABLE = {".bpm": "xliff.autosuggest", ".sdlftsettings": "xliff.file-type-settings", ".dic": "xliff.spelling-list"}


@dataclass
class PackageContents:
    """What a package holds. Its files' names are the package's own, and are not safe to use as paths."""

    name: str
    source_language: str | None
    target_languages: list[str]
    instructions: list[str]
    references: list[tuple[str, bytes]] = field(default_factory=list)
    memories: list[tuple[str, bytes]] = field(default_factory=list)
    termbases: list[tuple[str, bytes]] = field(default_factory=list)
    unusable: list[Message] = field(default_factory=list)  # each names a thing and says why


def contents_of(package: TradosPackage, target_language: str | None = None) -> PackageContents:
    """Sort out what a package holds. With a target language, the other languages' folders are left out."""
    root = package.root
    information = root.find("GeneralProjectInfo")
    name = PureWindowsPath(package.project_name).stem
    name = name if information is None else information.get("Name", name)
    contents = PackageContents(name, package.source_language, list(package.files), _instructions(root))
    chosen = choose_language(package.files, target_language) if target_language else None
    work = {
        PureWindowsPath(name).parts[len(package.top.parts) + 1 :] for names in package.files.values() for name in names
    }
    for member in package.archive.names:
        path, language = PureWindowsPath(member), package.language_of(member)
        inside = path.parts[len(package.top.parts) :]
        is_for_others = chosen and language in package.files and language != chosen
        if member.endswith(("/", "\\")) or member == package.project_name or is_for_others or inside[1:] in work:
            continue
        _sort_into(contents, package.archive, member)
    contents.unusable += [Message("xliff.not-prepared").about(name) for name in package.unprepared()]
    contents.unusable += _unreachable(root, {PureWindowsPath(name).name.lower() for name in package.archive.names})
    return contents


def _sort_into(contents: PackageContents, archive: Archive, member: str) -> None:
    path = PureWindowsPath(member)
    extension = path.suffix.lower()
    if extension in _UNUSABLE:
        contents.unusable.append(Message(_UNUSABLE[extension]).about(path.name))
        return
    try:
        found = path.name, archive.read(member)
    except DragomanError as error:
        contents.unusable.append(error.message.about(path.name))
        return
    is_termbase = extension in _TERMBASES or (extension == ".xml" and b"<mtf" in found[1][:500].replace(b"\0", b""))
    kind = contents.termbases if is_termbase else contents.references
    if extension in _MEMORIES:
        kind = contents.memories
    # A reference file is repeated in each language's folder.
    if found not in kind:
        kind.append(found)


def _instructions(root: Element) -> list[str]:
    holders = [root, *root.iter("GeneralProjectInfo", "ManualTask")]
    lines = [holder.get(name, "").strip() for holder in holders for name in ("Comment", "Description")]
    dues = [due for holder in holders if (due := holder.get("DueDate", "")[:16]) and due[:4] not in ("0001", "9999")]
    return list(dict.fromkeys(filter(None, [*lines, *(f"Due {due.replace('T', ' ')} UTC" for due in dues[-1:])])))


def _unreachable(root: Element, present: set[str]) -> list[Message]:
    """List the memories, engines and termbases that the project uses and the package does not hold."""
    lines = []
    for provider in root.iterfind(".//*[@Uri]"):
        scheme, _, address = provider.get("Uri", "").partition(":")
        name = PureWindowsPath(unquote(address.partition("?")[0])).name
        # The address of a server is not shown, as it may hold a key.
        if scheme != "sdltm.file":
            lines.append(Message("xliff.on-a-server").about(scheme))
        elif name.lower() not in present:
            lines.append(Message("xliff.memory-missing").about(name))
    stems = {PureWindowsPath(name).stem for name in present}
    names = map(text_of, root.iterfind("TermbaseConfiguration/Termbases/Name"))
    lines += [Message("xliff.termbase-missing").about(name) for name in names if name.lower() not in stems]
    return list(dict.fromkeys(lines))
