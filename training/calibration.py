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


def main() -> None:
    lines = []
    with Aligner() as aligner:
        for pair in CALIBRATED:
            rows = read_rows(Path(sys.argv[1]) / f"mlqe-pe/{pair}.train.jsonl.gz")
            rows = [row for row in rows if is_held_out(row) and row["hter"] >= SERIOUS_FROM]
            texts = [(Text(row["src"]), Text(row["mt"])) for row in rows]
            risks = assess(texts, aligner, [row["model_score"] for row in rows])
            lines.append(f'"{pair}": {json.dumps(sorted(round(risk.value, 3) for risk in risks))}')
    SHIPPED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
