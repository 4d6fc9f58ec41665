"""OpenDocument's namespaces, each with its braces and ready for a local name."""

OFFICE, TEXT, STYLE, TABLE, DRAW, FORM, META, PRESENTATION, FO, SVG, CHART, NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in (
        "office", "text", "style", "table", "drawing", "form", "meta", "presentation", "xsl-fo-compatible",
        "svg-compatible", "chart", "datastyle",
    )
)  # fmt: skip
DC = "{http://purl.org/dc/elements/1.1/}"
ITS_TRANSLATE = "{http://www.w3.org/2005/11/its}translate"
