"""OpenDocument, InDesign, EPUB, PDF and web pages."""

import re

from dragoman.formats.document import Document, Format
from dragoman.formats.recognising import Test, opening_with, with_part

# A whole page only: a text file may well begin with a tag.
_is_page = opening_with(rb"(?is)(?:<\?xml[^>]*>\s*)?(?>\s*<!--.*?-->)*\s*<(?:!doctype\s+html|html[\s>])")


def _of_type(media_type: str) -> Test:
    return with_part("mimetype", b"^application/" + re.escape(media_type).encode())


def _open_document(data: bytes) -> Document:
    from dragoman.formats.publishing.odf.document import OpenDocument

    return OpenDocument(data)


def _indesign(data: bytes) -> Document:
    from dragoman.formats.publishing.idml import InDesign

    return InDesign(data)


def _epub(data: bytes) -> Document:
    from dragoman.formats.publishing.epub import Epub

    return Epub(data)


def _pdf(data: bytes) -> Document:
    from dragoman.formats.publishing.pdf.document import Pdf

    return Pdf(data)


def _web_page(data: bytes) -> Document:
    from dragoman.formats.publishing.web_page import WebPage

    return WebPage(data)


FORMATS: tuple[Format, ...] = (
    Format("ODT", (".odt", ".ott"), _open_document, _of_type("vnd.oasis.opendocument.text")),
    Format("ODS", (".ods", ".ots"), _open_document, _of_type("vnd.oasis.opendocument.spreadsheet")),
    Format("ODP", (".odp", ".otp"), _open_document, _of_type("vnd.oasis.opendocument.presentation")),
    Format("IDML", (".idml",), _indesign, _of_type("vnd.adobe.indesign-idml")),
    Format("EPUB", (".epub",), _epub, _of_type("epub+zip")),
    Format("PDF", (".pdf",), _pdf, opening_with(rb"%PDF-\d\.\d\s*[\r\n%]"), delivered_as=".docx"),
    Format("HTML", (".html", ".htm", ".xhtml"), _web_page, _is_page),
)
