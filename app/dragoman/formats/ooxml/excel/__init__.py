"""Excel workbooks."""

from dragoman.formats.document import Document


def open_workbook(data: bytes) -> Document:
    from dragoman.formats.ooxml.excel.workbook import Workbook

    return Workbook(data)
