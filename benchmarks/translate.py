"""The whole translate command on a DOCX, beside Argos Translate and bare CTranslate2 with the same t5-small.

The document has 10,000 words of NTREX en-de, three sentences a paragraph. Every side is a new process, so loading
counts. Argos runs at whichever of its default threads and one thread is faster on 300 words. Bare CTranslate2 gets
ready sentences, beam 4, a replica for each core, and the best of three batch sizes. chrF is sacreBLEU's, on paragraphs.
Growth is measured on MLQE-PE's English sentences, as NTREX has too few. The client's job is client_job.py's usual.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import docx
import sacrebleu

from benchmarks.client_job import USUAL, client_files
from benchmarks.figures import Figure, show
from benchmarks.processes import dragoman, run
from dragoman_models.hardware import cores
from tests.support import CACHE, MODELS, T5_BASE, T5_SMALL, shared_rows

BARE = """
import json, sys, ctranslate2, sentencepiece
model, sentences, batch, replicas = sys.argv[1:]
pieces = sentencepiece.SentencePieceProcessor(model + "/source.spm")
sources = [pieces.encode("translate English to German: " + text, out_type=str) for text in json.load(open(sentences))]
translator = ctranslate2.Translator(model, compute_type="int8", inter_threads=int(replicas), intra_threads=1)
results = translator.translate_batch([[*source, "</s>"] for source in sources], beam_size=4, max_batch_size=int(batch),
                                     batch_type="tokens")
print(len([pieces.decode(result.hypotheses[0]) for result in results]))
"""


def first_words(rows, words):
    for row in rows:
        if words <= 0:
            return
        words -= len(row["src"].split())
        yield row


def paragraphs(rows, side):
    return [" ".join(row[side] for row in rows[start : start + 3]) for start in range(0, len(rows), 3)]


def write_document(path, rows):
    document = docx.Document()
    for text in paragraphs(rows, "src"):
        document.add_paragraph(text)
    document.save(path)
    return sum(len(row["src"].split()) for row in rows)


def chrf(path, rows):
    output = [paragraph.text for paragraph in docx.Document(path).paragraphs]
    return sacrebleu.corpus_chrf(output, [paragraphs(rows, "ref")]).score


def argos_python():
    python = CACHE / "argos" / "bin" / "python"
    if not (CACHE / "argos" / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / "argos"], check=True)
        # The files package installs a fork over Argos's own modules, so those go in last.
        steps = ["torch==2.13.0", "argos-translate-files==1.4.4", "argostranslate==1.11.0"]
        for step in [*steps, "--force-reinstall --no-deps argostranslate==1.11.0"]:
            subprocess.run([python, "-m", "pip", "install", "-q", *step.split()], check=True)
        (CACHE / "argos" / "ready").touch()
    return python


def measure() -> Iterator[Figure]:
    dragoman("models", "install", T5_SMALL, T5_BASE)
    model = MODELS / T5_SMALL.replace("/", "--")
    with tempfile.TemporaryDirectory() as scratch:
        source, output, listed = (Path(scratch, name) for name in ("in.docx", "out.docx", "sentences.json"))

        def ours(name, preset, *resources, document=source):
            options = "--from", "en", "--to", "de", "--model", name, "--preset", preset, *resources
            return dragoman("translate", document, *options, "-o", output, "--force")

        news = shared_rows("ntrex/en-de.dev")
        argos = [argos_python(), Path(__file__).with_name("peers_argos.py"), model, source, output]
        write_document(source, list(first_words(news, 300)))
        threads = min(("0", "1"), key=lambda threads: run(argos, ARGOS_INTRA_THREADS=threads).seconds)
        yield Figure("300 words, fast", ours(T5_SMALL, "fast").seconds, "s")

        rows = list(first_words(news, 10_000))
        words = write_document(source, rows)
        peer, peer_chrf = run(argos, ARGOS_INTRA_THREADS=threads), chrf(output, rows)
        yield Figure(f"Argos, ARGOS_INTRA_THREADS={threads}", words / peer.seconds, "words/s")
        yield Figure("Argos, chrF", peer_chrf)
        listed.write_text(json.dumps([row["src"] for row in rows]))
        bare = min(
            run([sys.executable, "-c", BARE, model, listed, size, cores()]).seconds for size in (512, 1024, 2048)
        )
        yield Figure("Bare CTranslate2, beam 4", words / bare, "words/s")
        fast = ours(T5_SMALL, "fast")
        yield Figure("Dragoman, fast", words / fast.seconds, "words/s")
        yield Figure("  times Argos", peer.seconds / fast.seconds, at_least=5)
        yield Figure("  chrF, less Argos's", chrf(output, rows) - peer_chrf, at_least=-0.3)
        yield Figure("  share of bare CTranslate2", bare / fast.seconds, at_least=0.85)
        default = ours(T5_SMALL, "balanced")
        yield Figure("Dragoman, balanced (the default)", words / default.seconds, "words/s")
        yield Figure("  times Argos", peer.seconds / default.seconds, at_least=2)
        yield Figure("  chrF, less Argos's", chrf(output, rows) - peer_chrf)
        for preset in ("fast", "balanced"):
            base = ours(T5_BASE, preset)
            yield Figure(f"Dragoman with t5-base, {preset}", words / base.seconds, "words/s")
            yield Figure("  peak memory of all its processes", base.megabytes, "MB", at_most=1500)
            yield Figure("  chrF", chrf(output, rows))

        job = client_files(USUAL)
        resources = "--tm", job / "memory.tmx", "--glossary", job / "terms.csv"
        for name, given in ("alone", ()), ("with its memory and glossary", resources):
            seconds = ours(T5_SMALL, "balanced", *given, document=job / "manual.docx").seconds
            yield Figure(f"A client's job, balanced, {name}", USUAL.words / seconds, "words/s")

        rates = []
        for size in (10_000, 100_000):
            words = write_document(source, list(first_words(shared_rows("mlqe-pe/en-de.train"), size)))
            rates.append(words / ours(T5_SMALL, "fast").seconds)
        yield Figure("Time a word at 100,000 words, over that at 10,000", rates[0] / rates[1], at_most=1.1)


if __name__ == "__main__":
    show(measure())
