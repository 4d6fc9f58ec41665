"""A file just past each limit of the manual, and the usual bombs, are refused within a cap on memory and time."""

import io
import os
import struct
import sys
import zipfile

import pypdfium2
import pytest

from dragoman.formats.archive import Archive
from tests.faults.commands import refusal
from tests.formats.test_contract import SAMPLES
from tests.memory.helpers import tmx, unit
from tests.projects.jobs import xliff

resource = pytest.importorskip("resource", reason="Windows has no such limits on a process")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on a process's memory")

MEGABYTES, PROCESSOR_SECONDS = 400, 10
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
LAUGHS = '<!DOCTYPE a [<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10)) + "]>"
EXTRACT, MEMORY, GLOSSARY = "extract", "tm import a", "glossary import a"


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS,) * 2)


def sample(name, parts=()):
    return Archive(next(path for path in SAMPLES if path.name == name).read_bytes()).repacked(dict(parts))


def word(paragraph):
    document = f'<w:document xmlns:w="{WORD}"><w:body><w:p>{paragraph}</w:p></w:body></w:document>'
    return sample("manual.docx", {"word/document.xml": document.encode()})


def claiming(data, size, *names):
    """The container's directory says that these parts unpack to that size."""
    data = bytearray(data)
    for name in names:
        struct.pack_into("<I", data, data.rindex(name.encode()) - 22, size)
    return bytes(data)


def with_zeros(data, name, megabytes):
    output = io.BytesIO(Archive(data).repacked({name: None}))
    with zipfile.ZipFile(output, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as packed, packed.open(name, "w") as part:
        for _ in range(megabytes):
            part.write(bytes(1 << 20))
    return output.getvalue()


def in_part(name, part, old, new):
    data = sample(name)
    return Archive(data).repacked({part: Archive(data).read(part).replace(old.encode(), new.encode(), 1)})


def far_corner():
    row = '<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>End</t></is></c></row>'
    return in_part("prices.xlsx", "xl/worksheets/sheet1.xml", "</sheetData>", f"{row}</sheetData>")


def repeated_cells():
    cell = '<table:table-cell table:number-columns-repeated="16000" office:value-type="string"><text:p>a</text:p>'
    row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-cell></table:table-row>'
    return in_part("prices.ods", "content.xml", "</table:table>", f"{row}</table:table>")


def pdf(pages):
    output = io.BytesIO()
    with pypdfium2.PdfDocument.new() as document:
        for _ in range(pages):
            document.new_page(10, 10).close()
        document.save(output)
    return output.getvalue()


def nested(opening, closing, levels):
    return opening * levels + "Text" + closing * levels


def deep_story():
    story = next(name for name in Archive(sample("leaflet.idml")).names if name.startswith("Stories/"))
    return in_part("leaflet.idml", story, "</Story>", nested("<a>", "</a>", 257) + "</Story>")


# The command, the file's name, what makes its content or else its size, and what the refusal says.
CASES = [
    (EXTRACT, "large.txt", 501 << 20, "larger than 500 MB"),
    ("project new a --from en --to de", "large.docx", 501 << 20, "larger than 500 MB"),
    (GLOSSARY, "large.csv", 501 << 20, "larger than 500 MB"),
    (MEMORY, "large.csv", 501 << 20, "larger than 500 MB"),
    ("extract a.txt --rules", "large.srx", 501 << 20, "larger than 10 MB"),
    (EXTRACT, "parts.docx", lambda: sample("manual.docx", ((str(n), b"") for n in range(50_001))), "50,000 parts"),
    (EXTRACT, "sum.docx", lambda: claiming(word(""), 3 << 30, "word/document.xml", "word/styles.xml"), "4 GB"),
    (EXTRACT, "part.docx", lambda: claiming(word(""), 501 << 20, "word/document.xml"), "500 MB"),
    (GLOSSARY, "part.xlsx", lambda: with_zeros(sample("prices.xlsx"), "xl/sharedStrings.xml", 501), "500 MB"),
    (
        EXTRACT,
        "liar.docx",
        lambda: claiming(with_zeros(word(""), "word/document.xml", 450), 99, "word/document.xml"),
        "damaged",
    ),
    (EXTRACT, "deep.docx", lambda: word(nested("<w:ins>", "</w:ins>", 257)), "depth"),
    (EXTRACT, "fields.docx", lambda: word('<w:r><w:fldChar w:fldCharType="begin"/></w:r>' * 257), "256"),
    (EXTRACT, "deep.idml", deep_story, "depth"),
    (EXTRACT, "deep.odt", lambda: in_part("leaflet.odt", "content.xml", "</text:p>", "<a>" * 257), "depth"),
    (EXTRACT, "deep.xlf", lambda: xliff(("", nested('<g id="1">', "</g>", 257), "")), "depth"),
    (EXTRACT, "laughs.xlf", lambda: LAUGHS + xliff(('resname="&e10;"', "&e10;", "")), "entity"),
    (GLOSSARY, "laughs.tbx", lambda: f"{LAUGHS}<martif><termEntry id='&e10;'/></martif>", "entity"),
    (MEMORY, "laughs.tmx", lambda: tmx(unit("&e10;", "a")).replace("\n", LAUGHS, 1), "none of its units"),
    (EXTRACT, "deep.md", lambda: "> " * 101 + "Text", "100 levels"),
    (EXTRACT, "deep.html", lambda: nested('<i translate="no">a<i translate="yes">b', "</i></i>", 51), "50"),
    (EXTRACT, "deep.json", lambda: '{"a":' * 201 + '"Text"' + "}" * 201, "200 levels"),
    (EXTRACT, "deeper.json", lambda: "[" * 5_000_000, "200 levels"),
    (EXTRACT, "pages.pdf", lambda: pdf(5001), "5,000 pages"),
    (MEMORY, "unit.tmx", lambda: tmx(unit("a " * 20_000_000, "b")), "20,000,000 characters"),
    (GLOSSARY, "cells.xlsx", far_corner, "cells"),
    (GLOSSARY, "cells.ods", repeated_cells, "cells"),
    (GLOSSARY, "cells.csv", lambda: "en,de\n" + ("a," * 999 + "a\n") * 20_001, "cells"),
]


@pytest.mark.parametrize(("command", "name", "content", "cause"), CASES, ids=[case[1] for case in CASES])
def test_a_file_past_a_limit_is_refused_at_little_cost(tmp_path, command, name, content, cause):
    (tmp_path / "a.txt").write_text("Text", encoding="utf-8")
    with (tmp_path / name).open("wb") as file:
        if isinstance(content, int):
            file.truncate(content)
        else:
            file.write(data.encode() if isinstance(data := content(), str) else data)
    # numpy's own threads reserve memory for each core.
    said = refusal(f"{command} {name}", tmp_path, preexec_fn=capped, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    (tmp_path / name).unlink()
    assert name in said
    assert cause in said
