"""LibreOffice Calc as the judge of what a workbook computes."""

import hashlib
import io
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock
from lxml import etree

from tests.formats.other_readers import SOFFICE
from tests.support import CACHE

_FOLDER = CACHE / "calc"
_ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
  <prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
  <prop oor:name="ODFRecalcMode"><value>0</value></prop></item>
</oor:items>"""


def saved_as(extension, files):
    """Each workbook as Calc saves it after a hard recalculation. Starting Calc is slow, so it gets all at once."""
    (_FOLDER / "profile/user").mkdir(parents=True, exist_ok=True)
    results = [_FOLDER / f"{_digest(data)}.{extension}" for data in files]
    with FileLock(_FOLDER / "lock"), tempfile.TemporaryDirectory() as folder:
        (_FOLDER / "profile/user/registrymodifications.xcu").write_text(_ALWAYS_RECALCULATE)
        missing = {
            Path(folder, path.stem): data for path, data in zip(results, files, strict=True) if not path.exists()
        }
        for path, data in missing.items():
            path.write_bytes(data)
        if missing:
            profile = f"-env:UserInstallation={(_FOLDER / 'profile').as_uri()}"
            command = [SOFFICE, profile, "--headless", "--convert-to", extension, "--outdir", folder, *missing]
            subprocess.run(command, capture_output=True, check=True)
            for result in Path(folder).glob(f"*.{extension}"):
                shutil.move(result, _FOLDER)
    return [path.read_bytes() for path in results]


def _digest(data):
    """Of the parts alone, without the times at which they were written."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    return hashlib.sha256(b"".join(archive.read(name) for name in archive.namelist() if "core" not in name)).hexdigest()


def recalculated(files):
    """For each workbook, its cells by sheet, row and column. Text is a string, and all else is (kind, value)."""
    return [dict(_cells(etree.fromstring(data, etree.XMLParser(huge_tree=True)))) for data in saved_as("fods", files)]


def numbers(cells):
    """Numbers, dates, truth values and errors."""
    return {place: value for place, value in cells.items() if not isinstance(value, str)}


def _cells(root):
    office, table, calc = (f"{{{root.nsmap[prefix]}}}" for prefix in ("office", "table", "calcext"))
    for sheet in root.iterfind(f"{office}body/*/{table}table"):
        top = 1
        for row in sheet.xpath("table:table-row|table:*/table:table-row", namespaces={"table": table[1:-1]}):
            left, height = 1, int(row.get(f"{table}number-rows-repeated", 1))
            for cell in row:
                width = int(cell.get(f"{table}number-columns-repeated", 1))
                if kind := cell.get(f"{calc}value-type"):
                    text = "\n".join("".join(each.itertext()) for each in cell.iterchildren("{*}p"))
                    values = [value for name, value in cell.items() if name.endswith("value") and "string" not in name]
                    for place in ((top + down, left + across) for down in range(height) for across in range(width)):
                        yield (sheet.get(f"{table}name"), *place), text if kind == "string" else (kind, *values)
                left += width
            top += height
