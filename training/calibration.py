"""Score the drafts that training held out, and ship the risks of those that were seriously wrong.

.venv/bin/python -m training.calibration DATA
"""

import json
import sys
from pathlib import Path

from dragoman.alignment.aligner import Aligner
from dragoman.quality.calibration import SERIOUS_FROM, SHIPPED
from dragoman.quality.risk import assess
from dragoman.text.tagged import Text
from training.corpus import PAIRS, is_held_out, read_rows

# Nine in ten drafts from Nepali and Sinhala are seriously wrong, which is no guide to drafts worth editing.
CALIBRATED = PAIRS[:5]


def held_out_risks(data: Path, pair: str, aligner: Aligner) -> list[float]:
    """Return the risks as a verdict has them, which is without the engine's log-probabilities."""
    rows = read_rows(data / f"mlqe-pe/{pair}.train.jsonl.gz")
    texts = [(Text(row["src"]), Text(row["mt"])) for row in rows if is_held_out(row) and row["hter"] >= SERIOUS_FROM]
    return sorted(round(risk.value, 3) for risk in assess(texts, aligner))


def main() -> None:
    with Aligner() as aligner:
        lines = [f'"{pair}": {json.dumps(held_out_risks(Path(sys.argv[1]), pair, aligner))}' for pair in CALIBRATED]
    SHIPPED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
