"""Write the table of widths by which the check of fit measures Office's usual fonts on a machine that lacks them.

    .venv/bin/python packaging/font_widths.py

It measures Carlito, Caladea and the Liberation fonts, which must be installed. They have the widths of Office's.
"""

import json
import unicodedata

from dragoman.formats.fit.fonts import TWINS, WIDTHS, FontMetrics

# Latin with its accents, Greek, Cyrillic, Vietnamese, punctuation and the euro.
_RANGES = ((0x20, 0x17F), (0x1A0, 0x1B0), (0x218, 0x21B), (0x384, 0x45F), (0x490, 0x491),
           (0x1EA0, 0x1EF9), (0x2010, 0x203A))  # fmt: skip


def main() -> None:
    every = (chr(code) for first, last in _RANGES for code in range(first, last + 1))
    characters = "".join(each for each in every if unicodedata.category(each)[0] != "C") + "€™"
    fonts, table = FontMetrics(), dict[str, object](characters=characters)
    for family, twin in TWINS.items():
        faces = {"regular": fonts.typeface(twin, False, False), "bold": fonts.typeface(twin, True, False)}
        if faces["regular"].name.casefold() != twin:
            raise SystemExit(f"Install the font {twin.title()} first.")
        widths = {
            weight: [round(face.width(each) * 1000) if face.has(each) else 0 for each in characters]
            for weight, face in faces.items()
        }
        table[family] = {"line": round(faces["regular"].line_height, 3), **widths}
    rows = (f"{json.dumps(name)}: {json.dumps(row, separators=(',', ':'))}" for name, row in table.items())
    WIDTHS.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
