"""Run the named benchmarks, or all of them, one after another: python -m benchmarks [NAME...]"""

import subprocess
import sys

NAMES = [
    "translate", "tags", "formats", "memory", "glossary", "extraction", "projects", "window", "adaptation", "llm",
    "checks", "risk", "flags", "risk_speed", "repair", "comet", "completion", "aligning", "evaluation", "meaning",
    "examples", "review", "fixing", "commands",
]  # fmt: skip

failed = False
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}", flush=True)
    failed |= subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]) != 0
sys.exit(failed)
