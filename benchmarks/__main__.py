"""Run the named benchmarks, or all of them, one after another: python -m benchmarks [NAME...]

Each prints its measurements beside their targets, and the targets that were missed are listed again at the end.
"""

import subprocess
import sys
from pathlib import Path

from benchmarks.figures import MISSED

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py") if b"def measure(" in path.read_bytes())

if unknown := [name for name in sys.argv[1:] if name not in NAMES]:
    sys.exit(f"There is no benchmark '{unknown[0]}'. Choose from: {', '.join(NAMES)}")
missed, failed = [], []
for name in sys.argv[1:] or NAMES:
    print(f"\n{name}", flush=True)
    with subprocess.Popen([sys.executable, "-m", f"benchmarks.{name}"], stdout=subprocess.PIPE, text=True) as benchmark:
        for line in benchmark.stdout:
            print(line, end="", flush=True)
            if line.rstrip().endswith(MISSED):
                missed.append(f"{name}: {' '.join(line.split())}")
    if benchmark.returncode:
        failed.append(name)
print("\nTargets missed:", *missed or ["none"], sep="\n")
sys.exit(f"Did not finish: {', '.join(failed)}" if failed else 0)
