"""How often short files in legacy encodings are read right, refused, or misread without a word.

    python -m benchmarks.text_encodings DATA [SEED]

DATA holds the NTREX, DEMETR, MLQE-PE and TICO-19 sets. Further languages come from the system's message catalogues.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from gettext import GNUTranslations
from gzip import decompress
from pathlib import Path
from typing import NamedTuple

from dragoman.text.decoding import decode
from dragoman_messages.errors import DragomanError

# Windows comes twice, as most such files come from it.
_WESTERN = "cp1252 cp1252 mac-roman cp850"
_CENTRAL = "cp1250 cp1250 iso8859-2 cp852"
ENCODINGS = {
    **dict.fromkeys(("en", "de", "fr", "es", "it", "pt", "sv", "da", "fi"), _WESTERN),
    **dict.fromkeys(("pl", "cs", "hu", "ro", "hr"), _CENTRAL),
    "ru": "cp1251 cp1251 koi8-r cp866 mac-cyrillic", "uk": "cp1251", "el": "cp1253", "tr": "cp1254", "he": "cp1255",
    "ar": "cp1256", "et": "cp1257", "lt": "cp1257", "th": "cp874", "ja": "cp932 cp932 euc-jp", "zh_CN": "gbk",
    "zh_TW": "big5", "ko": "cp949",
}  # fmt: skip
FILES_OF_A_KIND = 40
LINES = (1, 1, 2, 3, 5, 10, 20)
# The code pages of Romanian have only the letters with a cedilla.
_CEDILLAS = str.maketrans("șțȘȚ", "şţŞŢ")


class Sample(NamedTuple):
    kind: str
    language: str
    encoding: str
    text: str


def _rows(data: Path, *patterns: str) -> Iterator[dict[str, str]]:
    for path in sorted(path for pattern in patterns for path in data.glob(pattern)):
        content = decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        yield from map(json.loads, content.splitlines())


def _messages(language: str) -> Iterator[tuple[str, str]]:
    for name in ("glib20", "gtk30", "gtk20", "shared-mime-info", "iso_3166-1", "PackageKit", "libexif-12"):
        path = Path("/usr/share/locale", language, "LC_MESSAGES", f"{name}.mo")
        if path.exists():
            with path.open("rb") as file:
                pairs = vars(GNUTranslations(file))["_catalog"].items()
            yield from (pair for pair in pairs if isinstance(pair[0], str) and not set("".join(pair)) & set("\n\4%_"))


def _lines(data: Path) -> dict[tuple[str, str], set[str]]:
    """Return the lines of prose and of glossaries, by kind and language."""
    lines = defaultdict(set)
    for row in _rows(data, "ntrex/*", "demetr/*", "mlqe-pe/et-en.dev*"):
        source, target = row["lp"].replace("zh", "zh_CN").split("-")
        lines["prose", source].add(row["src"])
        lines["prose", target].add(row.get("ref", row.get("pe", "")))
    for row in _rows(data, "tico19/glossary*"):
        lines["glossary", row["lp"][3:]].add(f"{row['src']};{row['tgt']}")
    for language in ENCODINGS:
        for source, target in _messages(language):
            if len(source.split()) <= 3:
                lines["glossary", language].add(f"{source};{target}")
            elif len(source.split()) > 5:
                lines["prose", language].add(target)
    return lines


def samples(data: Path, seed: int) -> Iterator[Sample]:
    """Yield files that have something beyond ASCII."""
    chance = random.Random(seed)
    for (kind, language), found in sorted(_lines(data).items()):
        lines = sorted(line.translate(_CEDILLAS) for line in found)
        for encoding in ENCODINGS.get(language, "").split():
            fitting = [line for line in lines if line.encode(encoding, "replace").decode(encoding) == line]
            if len(fitting) < max(LINES) or all(map(str.isascii, fitting)):
                continue
            for _ in range(FILES_OF_A_KIND):
                text = ""
                while text.isascii():
                    text = "\r\n".join([*chance.sample(fitting, chance.choice(LINES)), ""])
                yield Sample(kind, language, encoding, text)


def outcome(sample: Sample) -> str:
    try:
        return "right" if decode(sample.text.encode(sample.encoding)).text == sample.text else "misread"
    except DragomanError:
        return "refused"


def main(data: str, seed: str = "1") -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sample in samples(Path(data), int(seed)):
        result = outcome(sample)
        for group in (sample.encoding, sample.kind, "all"):
            counts[group][result] += 1
    for group, count in sorted(counts.items()):
        print(f"{group:14}", *(f"{count[each]:6} {each}" for each in ("right", "refused", "misread")))


if __name__ == "__main__":
    main(*sys.argv[1:])
