"""All the wording of workbooks, decks and OpenDocument files is offered, or reported as skipped.

After a pseudo-translation, any plain words that are left in a file's XML must be of a kind that is listed here.
"""

import re

from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.text.markup import local
from dragoman.text.placeholders import find_placeholders
from tests.formats.test_contract import FILES, each, opened, pseudo_translated

WORDS = re.compile(r"(^| )[A-Z]?[a-z]{2,}[,.]? [A-Za-z]{2,}|^[A-Z][a-z]{2,}$")
UNSEEN_PARTS = re.compile(r"theme|Content_Types|settings|META-INF|customXml|docProps|diagrams/(layout|colors|quick)")
# A place is element@attribute. These hold names that only programs and authors see, and the names of people.
UNSEEN = re.compile(
    r"(?!sheet@)[\w-]+@(name|displayName|styleName|[\w-]+-name)|.*([Ff]ont|typeface).*|name@val"
    r"|.*@(href|locNote|appName|refreshedBy|ObjectType|marker-start|marker-end|text-emphasize)"
    r"|(author|creator|initial-creator|user-defined|AutoFill)@"
)
# Places whose words may be left, each with what the report must then say.
REPORTED = {
    "sheet@name": "sheet",
    "(t|p|span|v)@": "hidden|depend|deleted|not to be translated|formula",
    "variable-set@": "stored text",
    "formatCode@|numFmt@formatCode": "number format",
}


def is_prompt(element):
    """PowerPoint's own "Click to add title", which no slide shows."""
    placeholders = element.xpath("ancestor::*[local-name()='sp']//*[local-name()='ph'][not(@hasCustomPrompt)]")
    return placeholders and local(element.getroottree().getroot().tag).endswith(("Master", "Layout"))


def words_left(data):
    archive = Archive(data)
    for name in archive.names:
        if name.endswith((".xml", ".vml")) and not UNSEEN_PARTS.search(name) and (part := archive.read(name)):
            root = etree.fromstring(part, etree.XMLParser(recover=True))
            # A shared string may be used by no cell, so test_contract.py has LibreOffice look at those.
            for element in root.iter("{*}*") if local(root.tag) != "sst" else ():
                for attribute, text in [("", element.text or ""), *element.items()]:
                    text = re.sub('&"[^"]*"', "", text)  # a page header's font
                    place = f"{local(element.tag)}@{local(attribute)}"
                    if (
                        WORDS.search(text)
                        and text != "General"
                        and not find_placeholders(text)
                        and not is_prompt(element)
                    ):
                        yield place, text


@each([path for path in FILES if path.suffix in (".xlsx", ".pptx", ".odt", ".ods", ".odp")])
def test_words_that_are_left_are_unseen_or_reported(path):
    report = "; ".join(opened(path).skipped)
    excused = "|".join([UNSEEN.pattern, *(places for places, words in REPORTED.items() if re.search(words, report))])
    assert [found for found in words_left(pseudo_translated(path).data) if not re.fullmatch(excused, found[0])] == []
