"""Trados Studio packages: a project package (SDLPPX) comes in, and a return package (SDLRPX) goes back."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from urllib.parse import unquote

from dragoman.formats.xliff.dialect import now
from dragoman.formats.xliff.languages import choose_language
from dragoman.formats.xliff.packages import Package
from dragoman.formats.xliff.xml_file import XmlFile
from dragoman.text.markup import Element, remove, text_of
from dragoman_models.errors import DragomanError
from dragoman_models.languages import find_language

_MEMORIES = {".sdltm", ".tmx"}
_TERMBASES = {".tbx", ".ttb", ".sdltb"}
_UNUSABLE = {".bpm": "an AutoSuggest dictionary", ".sdlftsettings": "file type settings", ".dic": "a spelling list"}


@dataclass
class PackageContents:
    """What comes with the files to translate. Names are the package's own, and are not safe to use as paths."""

    name: str
    source_language: str | None
    target_languages: list[str]
    instructions: list[str]
    references: list[tuple[str, bytes]] = field(default_factory=list)
    memories: list[tuple[str, bytes]] = field(default_factory=list)
    termbases: list[tuple[str, bytes]] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)  # each names a thing and says why


def describe_package(data: bytes, target_language: str | None = None) -> PackageContents:
    """With a target language, what lies in the other languages' folders is left out."""
    return TradosPackage(data).contents(target_language)


class TradosPackage(Package):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        projects = [name for name in self.archive.names if name.lower().endswith(".sdlproj")]
        if not projects:
            raise DragomanError("it is not a Trados package, as it holds no project file")
        self._project_name = min(projects, key=len)
        self._project = XmlFile(self.archive.read(self._project_name), "its project file")
        self._top = PureWindowsPath(self._project_name).parent
        root = self._project.root
        sources = [
            root.findtext("SourceLanguageCode"),
            *(each.get("SourceLanguageCode") for each in self._directions()),
        ]
        self.source_language = find_language(next(filter(None, sources), ""))

        # Each language has a folder. The source's holds the same files, without targets.
        references = {
            self._top / version.get("PhysicalPath", "")
            for version in root.iterfind("ProjectFiles/ProjectFile[@Role='Reference']//FileVersion")
        }
        self._work: defaultdict[str, list[str]] = defaultdict(list)
        for name in self.archive.names:
            language, is_reference = self._language_of(name), PureWindowsPath(name) in references
            if (
                name.lower().endswith(".sdlxliff")
                and language
                and language != self.source_language
                and not is_reference
            ):
                self._work[language].append(name)

    def members(self, target_language: str | None) -> list[str]:
        self.target_language = choose_language(self._work, target_language)
        if not self.target_language:
            raise DragomanError("it holds no bilingual files to translate; ask for a package with prepared files")
        self.skipped.name(*(f"{name}, which has no bilingual file" for name in self._unprepared()))
        return self._work[self.target_language]

    def changes(self, source_language: str, target_language: str) -> dict[str, bytes | None]:
        changed = super().changes(source_language, target_language)
        time = now().strftime("%Y-%m-%dT%H:%M:%S.%f0Z")
        root = self._project.root
        root.set("PackageType", "ReturnPackage")
        root.set("PackageCreatedAt", time)
        sizes = {PureWindowsPath(name): len(data or b"") for name, data in changed.items()}
        for version in root.iter("FileVersion"):
            if size := sizes.get(self._top / version.get("PhysicalPath", "")):
                # A newer stamp than that of the statistics has Studio count again.
                version.set("Size", str(size))
                version.set("FileTimeStamp", time)
        return changed | self._without_other_languages() | {self._project_name: self._project.to_bytes()}

    def contents(self, target_language: str | None) -> PackageContents:
        root = self._project.root
        information = root.find("GeneralProjectInfo")
        name = PureWindowsPath(self._project_name).stem
        name = name if information is None else information.get("Name", name)
        contents = PackageContents(name, self.source_language, list(self._work), self._instructions())
        chosen = choose_language(self._work, target_language) if target_language else None
        work = {
            PureWindowsPath(name).parts[len(self._top.parts) + 1 :] for names in self._work.values() for name in names
        }
        for member in self.archive.names:
            path, language = PureWindowsPath(member), self._language_of(member)
            inside = path.parts[len(self._top.parts) :]
            is_for_others = chosen and language in self._work and language != chosen
            if member.endswith(("/", "\\")) or member == self._project_name or is_for_others or inside[1:] in work:
                continue
            self._sort_into(contents, member)
        contents.unusable += [f"{name}: it has no bilingual file" for name in self._unprepared()]
        contents.unusable += self._unreachable({PureWindowsPath(name).name.lower() for name in self.archive.names})
        return contents

    def _sort_into(self, contents: PackageContents, member: str) -> None:
        path = PureWindowsPath(member)
        extension = path.suffix.lower()
        if extension in _UNUSABLE:
            contents.unusable.append(f"{path.name}: it is {_UNUSABLE[extension]}, which only Trados reads")
            return
        try:
            found = path.name, self.archive.read(member)
        except DragomanError as error:
            contents.unusable.append(f"{path.name}: {error}")
            return
        is_termbase = extension in _TERMBASES or (extension == ".xml" and b"<mtf" in found[1][:500].replace(b"\0", b""))
        kind = (
            contents.memories if extension in _MEMORIES else contents.termbases if is_termbase else contents.references
        )
        # A reference file is repeated in each language's folder.
        if found not in kind:
            kind.append(found)

    def _instructions(self) -> list[str]:
        root = self._project.root
        holders = [root, *root.iter("GeneralProjectInfo", "ManualTask")]
        lines = [holder.get(name, "").strip() for holder in holders for name in ("Comment", "Description")]
        dues = [
            due for holder in holders if (due := holder.get("DueDate", "")[:16]) and due[:4] not in ("0001", "9999")
        ]
        return list(dict.fromkeys(filter(None, [*lines, *(f"Due {due.replace('T', ' ')} UTC" for due in dues[-1:])])))

    def _unprepared(self) -> list[str]:
        """Files that are meant to be translated, and that Studio did not convert."""
        files = self._project.root.iterfind("ProjectFiles/ProjectFile")
        names = [file.get("Name", "") for file in files if file.get("Role") in ("Translatable", "Localizable")]
        work = {PureWindowsPath(name).name.lower() for names in self._work.values() for name in names}
        return [
            name for name in names if not name.lower().endswith(".sdlxliff") and f"{name}.sdlxliff".lower() not in work
        ]

    def _unreachable(self, present: set[str]) -> list[str]:
        """Memories, engines and termbases that the project uses and the package does not hold."""
        lines = []
        for provider in self._project.root.iterfind(".//*[@Uri]"):
            scheme, _, address = provider.get("Uri", "").partition(":")
            name = PureWindowsPath(unquote(address.partition("?")[0])).name
            # The address of a server is not shown, as it may hold a key.
            if scheme != "sdltm.file":
                lines.append(f"{scheme}: it is a memory or an engine on a server")
            elif name.lower() not in present:
                lines.append(f"{name}: this memory is not in the package")
        stems = {PureWindowsPath(name).stem for name in present}
        names = map(text_of, self._project.root.iterfind("TermbaseConfiguration/Termbases/Name"))
        lines += [f"{name}: this termbase is not in the package" for name in names if name.lower() not in stems]
        return list(dict.fromkeys(lines))

    def _without_other_languages(self) -> dict[str, bytes | None]:
        """Their untranslated files would replace other translators' work when the package is imported."""
        root = self._project.root
        others = self._work.keys() - {self.target_language}
        gone = [each for each in self._directions() if find_language(each.get("TargetLanguageCode", "")) in others]
        gone += [each for each in root.iter("LanguageFile") if find_language(each.get("LanguageCode", "")) in others]
        guids = {each.get("Guid") for each in gone} - {None}
        gone += [
            each
            for each in root.iter("TaskFile", "OutputFile", "Report")
            if (each.get("LanguageFileGuid") or each.get("LanguageDirectionGuid")) in guids
        ]
        reports = {self._top / each.get("PhysicalPath", "") for each in gone}
        for element in gone:
            remove(element)
        return dict.fromkeys(
            name for name in self.archive.names if self._language_of(name) in others or PureWindowsPath(name) in reports
        )

    def _directions(self) -> list[Element]:
        return self._project.root.findall("LanguageDirections/LanguageDirection")

    def _language_of(self, member: str) -> str | None:
        folders = PureWindowsPath(member).parts[len(self._top.parts) : -1]
        if folders and folders[0].lower() == "tm":
            folders = folders[1:]
        return find_language(folders[0]) if folders and len(folders[0].partition("-")[0]) <= 3 else None
