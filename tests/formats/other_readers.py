"""What readers other than ours see in a file: LibreOffice for Office and ODF files, and a library for the rest."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import tempfile
import zipfile
from html import escape
from pathlib import Path

import polib
import pysubs2
import pytest
from filelock import FileLock
from lxml import etree, html
from markdown_it import MarkdownIt

from dragoman.text.decoding import decode
from tests.support import CACHE

SOFFICE = shutil.which("soffice")
needs_libreoffice = pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed")

FLAT_ODF = {
    extension: flat
    for flat, extensions in {
        "fodt": ".docx .docm .dotx .dotm .odt .ott",
        "fodp": ".pptx .pptm .ppsx .potx .odp .otp",
        "fods": ".xlsx .xlsm .xltx .ods .ots",
    }.items()
    for extension in extensions.split()
}
_CONVERTED = CACHE / "libreoffice"


def convert(files):
    """Have LibreOffice save (extension, data) pairs as flat ODF. Starting it is slow, so it gets all at once."""
    _CONVERTED.mkdir(parents=True, exist_ok=True)
    with FileLock(_CONVERTED / "lock"), tempfile.TemporaryDirectory() as folder:
        batches = {}
        for extension, data in files:
            if not (result := _converted(extension, data)).exists():
                path = Path(folder, result.stem + extension)
                path.write_bytes(data)
                batches.setdefault(FLAT_ODF[extension], set()).add(path)
        profile = f"-env:UserInstallation={(_CONVERTED / 'profile').as_uri()}"
        for flat, paths in batches.items():
            command = [SOFFICE, profile, "--headless", "--convert-to", flat, "--outdir", folder, *paths]
            subprocess.run(command, capture_output=True, check=True)
            for result in Path(folder).glob(f"*.{flat}"):
                shutil.move(result, _CONVERTED)


def _converted(extension, data):
    return _CONVERTED / f"{hashlib.sha256(data).hexdigest()}.{FLAT_ODF[extension]}"


def flat_odf(extension, data):
    if not _converted(extension, data).exists():
        convert([(extension, data)])
    assert _converted(extension, data).exists(), "LibreOffice cannot open it"
    return etree.parse(_converted(extension, data), etree.XMLParser(huge_tree=True)).getroot()


def _name(element):
    return etree.QName(element).localname


def _attributes(element):
    return {etree.QName(name).localname: value for name, value in element.items()}


# What LibreOffice works out for itself or does not show: fields, deleted text, note numbers, formulas.
_COMPUTED = re.compile(
    r"tracked-changes|note-citation|math|page-(number|count|name)|sequence|sheet-name|file-name|chapter|creator.*"
    r"|.*(date|time)(-string)?|author-.*|sender-.*|initial-creator|variable-.*|user-.*|drop-down|hidden-.*"
    r"|ruby-text|bibliography-mark|binary-data|meta|settings|script|scripts|styles|automatic-styles|.*-source"
)
_FORMATTING = ("font-weight", "font-style", "text-underline-style", "text-line-through-style", "text-position",
               "color", "background-color", "font-size", "display")  # fmt: skip


def _is_furniture(element, name, attributes):
    """Values, hidden sheets, and the prompts of a slide's master."""
    is_prompt = attributes.get("class") in ("title", "outline", "notes") and [*element.iterancestors("{*}master-page")]
    is_value = attributes.get("value-type", "string") != "string" or "formula" in attributes
    hidden = "//*[@*[local-name()='name']=$name]/*[@*[local-name()='display']='false']"
    is_hidden = name == "table" and element.xpath(hidden, name=attributes.get("style-name", ""))
    return _COMPUTED.fullmatch(name) or is_prompt or is_value or is_hidden


def stretches(root):
    """(text, formatting) for all that LibreOffice shows, with a line end after each paragraph."""
    styles = {_attributes(style).get("name"): style for style in root.iter("{*}style")}

    def styled(name):
        if (style := styles.get(name)) is None:
            return {}
        parent = _attributes(style).get("parent-style-name")
        own = {key: value for each in style.iter("{*}text-properties") for key, value in _attributes(each).items()}
        return (styled(parent) if parent not in (None, name) else {}) | {k: own[k] for k in _FORMATTING if k in own}

    deletions = {_attributes(each.getparent()).get("id") for each in root.iter("{*}deletion")}
    deleting = set()

    def walk(element, formatting, is_text):
        name, attributes = _name(element), _attributes(element)
        if name in ("change-start", "change-end"):
            deleting.symmetric_difference_update({attributes["change-id"]} & deletions)
        if _is_furniture(element, name, attributes):
            return
        if name in ("p", "h", "span"):
            formatting, is_text = formatting | styled(attributes.get("style-name")), True
        elif name == "a":
            formatting = formatting | {"link": attributes.get("href")}
        elif name in ("s", "tab", "line-break"):
            yield " ", formatting
        if formatting.pop("display", None) != "none":
            if is_text and element.text and not deleting:
                yield element.text, formatting
            for child in element.iterchildren("{*}*"):
                yield from walk(child, formatting, is_text)
                if is_text and child.tail and not deleting:
                    yield child.tail, formatting
        if name in ("p", "h"):
            yield "\n", {}

    return list(walk(root, {}, False))


def _odf_text(extension, data):
    return "".join(text for text, _ in stretches(flat_odf(extension, data)))


def _html_text(markup):
    """LibreOffice would fetch a page's pictures, and does not tell code or translate="no" from prose."""
    page = html.document_fromstring(re.sub(r"^\s*<\?xml.*?\?>", "", markup) or "<p/>")
    unread = "script style code pre kbd samp var tt math svg template".split()
    marked = page.xpath("//comment()|//*[@translate='no' or contains(@class, 'notranslate')]|//textarea[@name]")
    for element in [*marked, *page.iter(*unread)]:
        if element.getparent() is not None:
            element.tail = f" {element.tail or ''}"
            element.drop_tree()
    return "\n".join([*page.itertext(), *page.xpath("//img/@alt|//body//@title|//@placeholder")])


def _members(data, pattern):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return [archive.read(name) for name in archive.namelist() if re.fullmatch(pattern, name)]


def _markdown_text(data):
    body = re.sub(r"(?s)\A(---|\+\+\+)\r?\n.*?\n(\1|\.\.\.)\r?\n", "", decode(data).text)
    return _html_text(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(body))


def _strings(value):
    if isinstance(value, dict | list):
        return "\n".join(map(_strings, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""


def _story_text(data):
    stories = map(etree.fromstring, _members(data, r"Stories/.*\.xml"))
    shown = "//Content[not(ancestor::Note or ancestor::HiddenText or ancestor::Change[@ChangeType='DeletedText'])]"
    return "\n".join(text for story in stories for text in story.xpath(f"{shown}/text()"))


_READERS = {
    ".txt": lambda data: decode(data).text,
    ".html .htm .xhtml": lambda data: _html_text(decode(data).text),
    ".epub": lambda data: "\n".join(_html_text(page.decode()) for page in _members(data, r".*\.x?html?")),
    ".md .markdown": _markdown_text,
    ".json": lambda data: _strings(json.loads(data)),
    ".srt .vtt": lambda data: "\n".join(cue.plaintext for cue in pysubs2.SSAFile.from_string(decode(data).text)),
    ".idml": _story_text,
}


def visible_text(extension, data):
    """All the text of a document that is in one language."""
    if extension in FLAT_ODF:
        return _odf_text(extension, data)
    return next(read for extensions, read in _READERS.items() if extension in extensions.split())(data)


def target_text(extension, data):
    """All the targets of a bilingual file."""
    if extension in (".po", ".pot"):
        entries = polib.pofile(re.sub(r"(?m)^#(?=\w)", "# ", decode(data).text))
        return "\n".join(text for entry in entries for text in (entry.msgstr, *entry.msgstr_plural.values()))
    if extension == ".xcstrings":
        return _strings(json.loads(data))
    files = _members(data, r".*\.\w*(xlf|xliff)") if zipfile.is_zipfile(io.BytesIO(data)) else [data]
    roots = [etree.fromstring(file, etree.XMLParser(huge_tree=True)) for file in files]
    return "\n".join("".join(target.itertext()) for root in roots for target in root.iter("{*}target"))


def run_macro(profile, code, name, folder, seconds=600):
    """Have LibreOffice run a Basic routine on a folder, in a profile of our own."""
    command = [SOFFICE, f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    module = profile / "user/basic/Standard/Module1.xba"
    if not module.exists():
        subprocess.run([*command, "--terminate_after_init"], capture_output=True, check=True, timeout=600)
    names = 'xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic"'
    module.write_text(f"<script:module {names}>{escape(code)}</script:module>")
    macro = f'macro:///Standard.Module1.{name}("{folder.as_uri()}")'
    subprocess.run([*command, macro], capture_output=True, check=True, timeout=seconds)
