"""OpenDocument, InDesign, EPUB, PDF and web pages."""

import re

from dragoman.formats.document import Format
from dragoman.formats.recognising import Test, opening_with, with_part

_ODF = f"{__name__}.odf.document:OpenDocument"
# A whole page only: a text file may well begin with a tag.
_is_page = opening_with(rb"(?is)(?:<\?xml[^>]*>\s*)?(?>\s*<!--.*?-->)*\s*<(?:!doctype\s+html|html[\s>])")


def _of_type(media_type: str) -> Test:
    return with_part("mimetype", b"^application/" + re.escape(media_type).encode())


FORMATS: tuple[Format, ...] = (
    Format("ODT", (".odt", ".ott"), _ODF, _of_type("vnd.oasis.opendocument.text")),
    Format("ODS", (".ods", ".ots"), _ODF, _of_type("vnd.oasis.opendocument.spreadsheet")),
    Format("ODP", (".odp", ".otp"), _ODF, _of_type("vnd.oasis.opendocument.presentation")),
    Format("IDML", (".idml",), f"{__name__}.idml:InDesign", _of_type("vnd.adobe.indesign-idml")),
    Format("EPUB", (".epub",), f"{__name__}.epub:Epub", _of_type("epub+zip")),
    Format(
        "PDF", (".pdf",), f"{__name__}.pdf.document:Pdf", opening_with(rb"%PDF-\d\.\d\s*[\r\n%]"), delivered_as=".docx"
    ),
    Format("HTML", (".html", ".htm", ".xhtml"), f"{__name__}.web_page:WebPage", _is_page),
)
