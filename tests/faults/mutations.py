"""Random changes to a file that keep enough of its structure to get past the first parser and into our own code."""

import copy
import re
import sqlite3
import zlib
from contextlib import closing, suppress

from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.text.markup import text_of

VALUES = [
    "", " ", "0", "-1", "1.5", "²", "9" * 30, "9" * 5000, "1e999", "nan", "x", "true", "no", "en", "x-", "é", "../a",
    "/", "#", "%", "%00", "a b", "[", "{", "{0", "<", "&#0;", "\\", "😀", "\u202e", "\n", "A1", "ZZZZ99999999",
    "99999999T999999Z", "0000-00-00", "One. Two. Three.",
]  # fmt: skip
MARKS = [
    "\n", "\n\n", "\r", "\t", "\0", '"', "'", "\\", "\\u", "\\ud800", "\\x", "<", ">", "</", "<a>", "</p>", "<b>",
    "<!--", "<![CDATA[", "&", "&#", "&#xD800;", "&#99999999;", "{", "}", "{a, plural,", "[", "]", "](", "![", "[^1]",
    "*", "**", "`", "```", "|", "#", "> ", "- ", "    ", "---", "-->", ",", ";", ":", "=", "%", "%s", "$", ". ",
    "\ufeff", "\u2028",
]  # fmt: skip
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_PARSER = etree.XMLParser(resolve_entities=False)


def mutated(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.95:
        return _with_part_changed(data, chance)
    if data.startswith(b"SQLite format 3") and chance.random() < 0.9:
        return _with_cell_changed(data, chance)
    if data.startswith(b"%PDF") and b"endstream" in data and chance.random() < 0.9:
        return _with_stream_changed(data, chance)
    if chance.random() < 0.8:
        with suppress(etree.XMLSyntaxError):
            return _with_elements_changed(etree.fromstring(data, _PARSER), chance)
    if chance.random() < 0.05 or data.startswith(b"PK"):
        # A container's directory is at its end.
        at = chance.randint(max(0, len(data) - chance.choice([len(data), 200])), len(data))
        return data[:at] + chance.choice([b"", chance.randbytes(2) + data[at + 2 :]])
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
    with suppress(UnicodeError):
        return _with_tokens_changed(data.decode(encoding), chance).encode(encoding)
    return _with_tokens_changed(data.decode("latin-1"), chance).encode("latin-1", "replace")


def _with_part_changed(data, chance):
    archive = Archive(data)
    parts = [name for name in archive.names if not re.search(r"(/|\.(png|jpe?g|gif|bin|emf)|theme\d*\.xml)$", name)]
    # Most of the text is in a few parts, and most of our code is about those.
    weights = [len(re.findall(rb">[^<\s]", archive.read(name))) ** 0.5 + 1 for name in parts]
    (name,) = chance.choices(parts, weights)
    return archive.repacked({name: mutated(archive.read(name), chance) if chance.random() < 0.95 else None})


def _with_stream_changed(data, chance):
    """PDFium finds a stream's end, and the objects after it, although they have moved."""
    stream = chance.choice(list(re.finditer(rb"(?s)(?<!end)stream\r?\n(.*?)endstream", data)))
    try:
        changed = zlib.compress(mutated(zlib.decompress(stream[1]), chance))
    except zlib.error:
        changed = mutated(stream[1], chance)
    return data[: stream.start(1)] + changed + b"\n" + data[stream.end(1) :]


def _with_cell_changed(data, chance):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data)
        query = "SELECT m.name, c.name FROM sqlite_master AS m, pragma_table_info(m.name) AS c WHERE m.type = 'table'"
        for table, column in chance.sample(database.execute(query).fetchall(), 4):
            with suppress(sqlite3.Error, TypeError):
                (old,) = database.execute(f'SELECT CAST("{column}" AS BLOB) FROM "{table}"').fetchone()
                new = chance.choice([None, b"\xff", 7, *VALUES[:9], mutated(old or b"", chance).decode("latin-1")])
                database.execute(f'UPDATE "{table}" SET "{column}" = ?', (new,))
        database.commit()
        return database.serialize()


def _with_elements_changed(root, chance):
    for _ in range(chance.randint(1, 5)):
        elements = list(root.iter("{*}*"))
        # By kind first, so that the rare elements get their turn.
        kind = chance.choice(sorted({element.tag for element in elements}))
        element, other = chance.choice([each for each in elements if each.tag == kind]), chance.choice(elements)
        with suppress(ValueError, TypeError, IndexError, AttributeError):
            _change(element, other, chance)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)


def _change(element, other, chance):
    match chance.randrange(12):
        case 0:
            element.getparent().remove(element)
        case 1:
            element.addnext(copy.deepcopy(element))
        case 2:
            other.insert(chance.randint(0, len(other)), element)
        case 3:
            element.append(copy.deepcopy(chance.choice([element, other])))
        case 4:
            element.tag = other.tag
        case 5:
            del element.attrib[chance.choice(element.keys())]
        case 6 | 7:
            element.set(chance.choice(element.keys()), chance.choice([*VALUES, *other.values()]))
        case 8:
            element.text = chance.choice([*VALUES, _with_tokens_changed(element.text or "", chance)])
        case 9:
            element.tail = chance.choice(VALUES)
        case 10:
            element.insert(0, chance.choice([etree.Comment("a"), etree.ProcessingInstruction("a", "b")]))
        case 11:
            element[:] = chance.choice([[], element[::-1]])


def _with_tokens_changed(text, chance):
    tokens = _TOKEN.findall(text)
    for _ in range(chance.randint(1, 5)):
        at, other, length = chance.randint(0, len(tokens)), chance.randint(0, len(tokens)), chance.choice([1, 1, 3, 12])
        new = chance.choice([[], [chance.choice(VALUES)], [chance.choice(MARKS)], tokens[other : other + length]])
        tokens[at : at + chance.choice([0, length])] = new
    return "".join(tokens)


def pumped(data, chance, times):
    """With one short stretch, or one element, repeated. A reader's time should grow no faster than `times`."""
    if data.startswith(b"PK"):
        archive = Archive(data)
        name = max(archive.names, key=lambda name: len(re.findall(rb">[^<\s]", archive.read(name))) * chance.random())
        return archive.repacked({name: pumped(archive.read(name), chance, times)})
    with suppress(etree.XMLSyntaxError, IndexError):
        root = etree.fromstring(data, _PARSER)
        small = [
            each for each in root.iterdescendants("{*}*") if len(list(each.iter())) < 6 and len(text_of(each)) < 99
        ]
        kind = chance.choice(sorted({element.tag for element in small}))
        element = chance.choice([each for each in small if each.tag == kind])
        if element.text and element.text.strip() and chance.random() < 0.5:
            element.text += chance.choice([" ", "a", "1", "1,", "A. ", "{a}", "(", element.text[:9]]) * times
        else:
            for _ in range(times):
                element.addnext(copy.deepcopy(element))
        return etree.tostring(root, encoding="utf-8", xml_declaration=True)
    at = chance.randrange(len(data))
    return (
        data[:at]
        + chance.choice([chance.choice(MARKS).encode(), data[at : at + chance.randint(1, 40)]]) * times
        + data[at:]
    )
