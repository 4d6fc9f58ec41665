"""Every command that works on a translator's text, on a small job and on one of ten times the usual size.

The small job has 1,000 words, a memory of 2,000 and 50 terms; the large one 100,000, 200,000 and 5,000 (see
client_job.py). The commands run one after another on one library, each as a process, timed by the clock. Drafts are
pseudo-translations or come from the memory, so that what is measured is not the translation model's arithmetic.
Commands marked * run a model: the encoder or, for doctor, each runtime. Left out are those that need the network, an
LLM's or NMT model's drafts, a dictionary or a finding, and those that install something.
`python -m benchmarks.commands usual` takes other sizes.
"""

import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from benchmarks.client_job import LARGE, SMALL, USUAL, Size, client_files
from benchmarks.figures import Figure, show
from benchmarks.processes import run
from tests.support import CACHE, MODELS

PAIR = "--from en --to de"
LINES = f"""
--help
extract manual.docx
analyze manual.docx --to de
analyze manual.docx --to de --tm memory.tmx
translate manual.docx --to de --engine pseudo --report report.html
* translate manual.docx --to de --engine none --tm memory.tmx --glossary terms.csv
tm import old memory.tmx
tm list
tm search old 'The river flows through the town.' {PAIR}
tm search old --file manual.txt {PAIR}
tm concordance old 'during the war' {PAIR}
tm concordance old Krieges {PAIR} --in-target
tm show old --containing river
tm edit old 5 --target Anders
tm remove old 6
tm export old out.tmx
tm rename old older
tm rename older old
* tm align manual.docx handbuch.docx -o aligned.tmx
tm import aligned aligned.tmx
* tm index aligned
* tm search aligned 'Soldiers crossed a stream at dawn.' --meaning
glossary import terms terms.csv
glossary list
glossary show terms
glossary lookup terms 'The church was destroyed during the battle.' {PAIR}
glossary add terms valve Ventil {PAIR}
glossary edit terms 1 --field note=Checked
glossary remove terms 2
glossary statuses terms
glossary rename terms words
glossary rename words terms
glossary export terms out.tbx
glossary export terms out.xlsx
glossary extract manual.docx
* glossary extract old {PAIR}
project new job manual.docx --to de --client Acme --tm old --glossary terms
project analyze job -o quote.xlsx
project set job --formality formal
project add job manual.txt
project remove job --document manual.txt
project attach job --reference handbuch.txt
* project examples job 3
project detach job --reference handbuch.txt
* project translate job --engine none
project translate job --engine pseudo
project list
project status job
project segments job --find river
project segments job --json
project segments job --repetitions first --sort longest
project show job 3
project edit job 3 Anders --confirm
project split job 5 ' '
project undo job
project redo job
project merge job 5
project comment job 3 Warum
project replace job ţĥé die
project mark job 3 mistranslation Anders
project change-mark job 1 --severity major
project marks job
project export job --as review -o review.docx
project review job review.docx
project confirm job --all
project check job
project scorecard job
project unmark job 1
project effort job
project export job -o delivery
project export job --tracked -o tracked
project states job
project compare job drafted now -o changes.html
project export job --as xliff -o job.xlf
project export job --as tmx -o job.tmx
project update job manual.docx
project languages job --add fr
project remove job --to fr --yes
project template Acme {PAIR}
project lock job --all
project unlock job --all
project unconfirm job --all
project copy-source job --all
project clear job --all
project undo job
check translated.xlf --glossary terms --no-risk
project new theirs translated.xlf --client Acme --glossary terms
* quality check theirs
quality flags theirs
* glossary inconsistencies theirs
quality checks
quality add-pattern 'No ampersands' '&'
quality patterns
quality remove-pattern 'No ampersands'
quality scorer
quality missed 20
spelling list
spelling learn de --file handbuch.txt
spelling words de
spelling forget de Krieges
evaluate handbuch.txt --ref manual.txt --metric chrf --metric bleu
library backup
library list
library restore
project remove theirs --yes
project purge --client Acme --yes
tm delete old --yes
glossary delete terms --yes
models list
server show
* doctor
"""


def timed(size: Size) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=CACHE) as name, chdir(shutil.copytree(client_files(size), Path(name, "job"))):
        for line in LINES.strip().splitlines():
            command = [sys.executable, "-m", "dragoman", *shlex.split(line.removeprefix("* "))]
            done = run(command, (0, 3), DRAGOMAN_HOME=str(Path(name, "home")), DRAGOMAN_MODELS=str(MODELS))
            yield Figure(f"{size.name}: {line.replace(f' {PAIR}', '')}"[:77], done.seconds, "s")


def measure(*names: str) -> Iterator[Figure]:
    for size in [size for size in (SMALL, USUAL, LARGE) if size.name in names] or (SMALL, LARGE):
        yield from timed(size)


if __name__ == "__main__":
    show(measure(*sys.argv[1:]))
