"""Trados Studio packages: a project package (SDLPPX) comes in, and a return package (SDLRPX) goes back."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from urllib.parse import unquote

from dragoman.formats.archive import Archive
from dragoman.formats.xliff.dialect import now
from dragoman.formats.xliff.document import choose_language
from dragoman.formats.xliff.packages import XliffPackage
from dragoman.formats.xliff.xml_file import XmlFile
from dragoman.text.markup import Element, remove, text_of
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.languages import find_language

_MEMORIES = {".sdltm", ".tmx"}
_TERMBASES = {".tbx", ".ttb", ".sdltb"}
_UNUSABLE = {".bpm": "xliff.autosuggest", ".sdlftsettings": "xliff.file-type-settings", ".dic": "xliff.spelling-list"}


class TradosPackage(XliffPackage):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        projects = [name for name in self.archive.names if name.lower().endswith(".sdlproj")]
        if not projects:
            raise DragomanError("xliff.no-project-file")
        self.project_name = min(projects, key=len)
        self._project = XmlFile(self.archive.read(self.project_name), Message("xliff.its-project-file"))
        self.top = PureWindowsPath(self.project_name).parent
        self.root = root = self._project.root
        sources = [root.findtext("SourceLanguageCode")]
        sources += [each.get("SourceLanguageCode") for each in self._directions()]
        self.source_language = find_language(next(filter(None, sources), ""))

        # Each language has a folder. The source's holds the same files, without targets.
        references = {
            self.top / version.get("PhysicalPath", "")
            for version in root.iterfind("ProjectFiles/ProjectFile[@Role='Reference']//FileVersion")
        }
        self.files: defaultdict[str, list[str]] = defaultdict(list)  # to translate, by language
        for name in self.archive.names:
            is_work = name.lower().endswith(".sdlxliff") and PureWindowsPath(name) not in references
            if is_work and (language := self.language_of(name)) and language != self.source_language:
                self.files[language].append(name)

    def members(self, target_language: str | None) -> list[str]:
        self.target_language = choose_language(self.files, target_language)
        if not self.target_language:
            raise DragomanError("xliff.no-bilingual-files")
        self.skipped.add(*(Message("xliff.unprepared-file", name=name) for name in self.unprepared()))
        return self.files[self.target_language]

    def changes(self, source_language: str, target_language: str) -> dict[str, bytes | None]:
        changed = super().changes(source_language, target_language)
        time = now().strftime("%Y-%m-%dT%H:%M:%S.%f0Z")
        root = self.root
        root.set("PackageType", "ReturnPackage")
        root.set("PackageCreatedAt", time)
        sizes = {PureWindowsPath(name): len(data or b"") for name, data in changed.items()}
        for version in root.iter("FileVersion"):
            if size := sizes.get(self.top / version.get("PhysicalPath", "")):
                # A newer stamp than that of the statistics has Studio count again.
                version.set("Size", str(size))
                version.set("FileTimeStamp", time)
        return changed | self._without_other_languages() | {self.project_name: self._project.to_bytes()}

    def unprepared(self) -> list[str]:
        """List the files that are meant to be translated, and that Studio did not convert."""
        files = self.root.iterfind("ProjectFiles/ProjectFile")
        names = [file.get("Name", "") for file in files if file.get("Role") in ("Translatable", "Localizable")]
        work = {PureWindowsPath(name).name.lower() for names in self.files.values() for name in names}
        return [
            name for name in names if not name.lower().endswith(".sdlxliff") and f"{name}.sdlxliff".lower() not in work
        ]

    def _without_other_languages(self) -> dict[str, bytes | None]:
        """Remove the other languages, whose untranslated files would replace other translators' work on import."""
        root = self.root
        others = self.files.keys() - {self.target_language}
        gone = [each for each in self._directions() if find_language(each.get("TargetLanguageCode", "")) in others]
        gone += [each for each in root.iter("LanguageFile") if find_language(each.get("LanguageCode", "")) in others]
        guids = {each.get("Guid") for each in gone} - {None}
        gone += [
            each
            for each in root.iter("TaskFile", "OutputFile", "Report")
            if (each.get("LanguageFileGuid") or each.get("LanguageDirectionGuid")) in guids
        ]
        reports = {self.top / each.get("PhysicalPath", "") for each in gone}
        for element in gone:
            remove(element)
        return dict.fromkeys(
            name for name in self.archive.names if self.language_of(name) in others or PureWindowsPath(name) in reports
        )

    def _directions(self) -> list[Element]:
        return self.root.findall("LanguageDirections/LanguageDirection")

    def language_of(self, member: str) -> str | None:
        folders = PureWindowsPath(member).parts[len(self.top.parts) : -1]
        if folders and folders[0].lower() == "tm":
            folders = folders[1:]
        return find_language(folders[0]) if folders and len(folders[0].partition("-")[0]) <= 3 else None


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
