import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import docx
import psutil
import pytest

from tests.support import ROOT, Worded, json_lines

MANUAL = ROOT / "examples" / "manual.docx"
PROSE = "The house is small. The garden behind the house is very large.\n"

# Loaded by the command and by each of its workers.
NO_NETWORK = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        open(os.environ["TRESPASS"], "w").write(event)
        raise OSError("no network")
sys.addaudithook(refuse)
"""


@pytest.fixture
def text_file(tmp_path):
    (tmp_path / "note.txt").write_text(PROSE)
    return tmp_path / "note.txt"


def test_the_main_job_with_a_real_model_and_no_network(dragoman, t5_small, tmp_path):
    from dragoman_models.installing import ensure_encoder

    ensure_encoder()
    manual, report = shutil.copy(MANUAL, tmp_path), tmp_path / "report.jsonl"
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "TRESPASS": str(tmp_path / "trespass")}
    options = "--to", "German", "--model", t5_small.id, "--report", report
    done = dragoman("translate", manual, *options, env=environment)
    assert done.stdout == f"{tmp_path / 'manual.de.docx'}\n"
    assert not (tmp_path / "trespass").exists()

    paragraphs = docx.Document(tmp_path / "manual.de.docx").paragraphs
    assert [one.style.name for one in paragraphs] == [one.style.name for one in docx.Document(MANUAL).paragraphs]
    assert Worded("…grün…") in [run.text for paragraph in paragraphs for run in paragraph.runs if run.bold]
    assert any(re.search(r"3[.\s]?600", paragraph.text) for paragraph in paragraphs)
    segments = json_lines(report.read_text(encoding="utf-8"))
    assert [one["source"] for one in segments] == [
        one["source"] for one in json_lines(dragoman("extract", manual, "--json").stdout)
    ]
    assert {(one["status"], one["origin"]) for one in segments} == {("draft", "nmt"), ("draft", "copy")}


def test_no_file_is_replaced_unasked(dragoman, text_file):
    first, second = text_file.with_name("note.de.txt"), text_file.with_name("note.de (2).txt")
    first.write_text("precious")
    copy = "translate", text_file, "--to", "de", "--engine", "copy"
    dragoman(*copy)
    assert (first.read_text(), second.read_text()) == ("precious", PROSE)
    assert "--force" in dragoman(*copy, "-o", first, expect=1).stderr
    assert first.read_text() == "precious"
    assert "part of this job" in dragoman(*copy, "-o", text_file, "--force", expect=1).stderr
    dragoman(*copy, "-o", first, "--force")
    assert first.read_text() == PROSE


def test_an_output_that_is_open_in_word_is_left_alone(dragoman, tmp_path):
    (tmp_path / "result.docx").write_text("open")
    (tmp_path / "~$result.docx").touch()
    options = "--to", "de", "--engine", "copy", "-o", tmp_path / "result.docx", "--force"
    assert "open in another program" in dragoman("translate", MANUAL, *options, expect=1).stderr
    assert (tmp_path / "result.docx").read_text() == "open"


def test_each_bad_file_gets_one_line_and_the_rest_are_translated(dragoman, text_file, tmp_path):
    (tmp_path / "cut.docx").write_bytes(MANUAL.read_bytes()[:3000])
    (tmp_path / "secret.docx").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"))
    (tmp_path / "song.mp3").write_bytes(b"ID3\x00\x01")
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(501 << 20)
    with zipfile.ZipFile(tmp_path / "many.docx", "w") as many:
        for number in range(50_001):
            many.writestr(str(number), "")
    causes = {"cut.docx": "damaged", "secret.docx": "encrypted", "song.mp3": "not supported", "huge.txt": "larger than"}
    causes |= {"many.docx": "parts", "absent.txt": "no such file"}
    options = "--to", "de", "--engine", "pseudo", "-o", tmp_path / "out"
    done = dragoman("translate", *(tmp_path / name for name in causes), text_file, *options, expect=1)
    for name, cause in causes.items():
        (line,) = [line for line in done.stderr.splitlines() if name in line]
        assert cause in line
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["note.de.txt"]
    assert (tmp_path / "out" / "note.de.txt").read_text(encoding="utf-8").startswith("Ţĥé ĥóúšé")


def test_a_folder_keeps_its_tree(dragoman, tmp_path):
    (tmp_path / "site" / "help").mkdir(parents=True)
    for name in ("index.txt", "help/index.txt", "help/logo.png", ".hidden.txt"):
        (tmp_path / "site" / name).write_text(PROSE)
    done = dragoman("translate", tmp_path / "site", "--to", "fr", "--engine", "copy")
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("site.fr/**/*.*")}
    assert written == {"site.fr/index.txt", "site.fr/help/index.txt"}
    assert "logo.png" in done.stderr
    assert "help/index.txt: 2 segments" in done.stderr
    dragoman("translate", tmp_path / "site", "--to", "fr", "--engine", "copy")
    assert (tmp_path / "site.fr (2)" / "help" / "index.txt").read_text() == PROSE


def test_an_output_that_ends_in_a_slash_is_a_folder(dragoman, text_file, tmp_path):
    dragoman("translate", text_file, "--to", "de", "--engine", "copy", "-o", f"{tmp_path}/new/")
    assert (tmp_path / "new" / "note.de.txt").read_text() == PROSE


def test_a_report_never_replaces_the_translation(dragoman, tmp_path):
    (tmp_path / "page.html").write_text("<p>The house is small.</p>")
    options = "--to", "de", "--engine", "copy", "--force", "--report", tmp_path / "page.de.html"
    dragoman("translate", tmp_path / "page.html", *options, expect=2)
    assert "Translation report" not in (tmp_path / "page.de.html").read_text()


def test_a_file_too_short_to_tell_takes_the_language_of_the_others(dragoman, text_file, tmp_path):
    (tmp_path / "price.txt").write_text("1,500.25")
    (tmp_path / "empty.txt").touch()
    options = "--to", "de", "--engine", "none"
    assert "--from" in dragoman("translate", tmp_path / "price.txt", *options, expect=1).stderr
    dragoman("translate", tmp_path / "empty.txt", *options)
    dragoman("translate", tmp_path / "price.txt", text_file, *options, expect=3)
    assert [(tmp_path / name).read_text() for name in ("price.de.txt", "empty.de.txt")] == ["1.500,25", ""]


def test_a_file_in_the_target_language_needs_no_model(dragoman, text_file):
    assert "in English already" in dragoman("translate", text_file, "--to", "en", expect=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such links and pipes")
def test_odd_paths_stop_no_other_file(dragoman, text_file, tmp_path):
    loop, long = tmp_path / "loop.txt", shutil.copy(text_file, tmp_path / f"{'x' * 250}.txt")
    loop.symlink_to(loop)
    copy = "--to", "de", "--engine", "copy"
    done = dragoman("translate", loop, long, text_file, *copy, expect=1)
    assert done.stdout == f"{tmp_path / 'note.de.txt'}\n"
    assert "symbolic links" in done.stderr
    assert "too long" in done.stderr
    os.mkfifo(tmp_path / "pipe")
    assert "not a file" in dragoman("translate", text_file, *copy, "-o", tmp_path / "pipe", "--force", expect=1).stderr


def test_the_memory_alone_leaves_segments_empty_and_exits_3(dragoman, text_file, tmp_path):
    memory, report = tmp_path / "secret-client.csv", tmp_path / "report.html"
    memory.write_text("en,de\nThe house is small.,Das <script>Haus ist klein.\nOur rival is large.,Geheim.\n")
    options = "--to", "de", "--engine", "none", "--tm", memory, "--report", report
    done = dragoman("translate", text_file, *options, expect=3)
    assert "looks like English" in done.stderr
    assert "1 from the memory, 1 left empty" in done.stderr
    assert text_file.with_name("note.de.txt").read_text() == PROSE.replace(PROSE[:19], "Das <script>Haus ist klein.")
    page = report.read_text(encoding="utf-8")
    assert "Das &lt;script&gt;Haus" in re.sub("</?span[^>]*>", "", page)
    assert not any(private in page for private in ("secret-client", "Geheim", str(tmp_path)))


@pytest.mark.parametrize("arguments", [["--to", "Klingonese"], [], ["--to", "de", "--report", "report.pdf"]])
def test_wrong_usage_exits_2(dragoman, text_file, arguments):
    assert dragoman("translate", text_file, *arguments, expect=2).stdout == ""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_leaves_no_output_and_no_worker(t5_small, tmp_path):
    (tmp_path / "long.txt").write_text("\n\n".join(f"The farmer sold {number} apples." for number in range(9000)))
    arguments = ["translate", tmp_path / "long.txt", "--from", "en", "--to", "de", "--model", t5_small.id]
    # A test run in the background ignores Ctrl+C, and its children would inherit that.
    options = {"stderr": subprocess.PIPE, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with psutil.Popen([sys.executable, "-m", "dragoman", *arguments], text=True, **options) as process:
        while not (workers := process.children()):
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert not any(worker.is_running() for worker in workers)
    assert [path.name for path in tmp_path.iterdir()] == ["long.txt"]


@pytest.mark.parametrize("arguments", [["--help"], ["translate", "--help"]])
def test_help_imports_no_runtime_and_no_qt(dragoman, arguments):
    done = dragoman(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "dragoman" in imported
    assert not imported & {"PySide6", "ctranslate2", "onnxruntime", "llama_cpp", "numpy", "huggingface_hub"}


def test_a_ctrl_c_that_comes_while_an_object_is_freed_still_stops_the_work():
    script = """
import signal, time
from dragoman.cli import main

# A shell makes its background jobs ignore Ctrl+C.
signal.signal(signal.SIGINT, signal.default_int_handler)

class Freed:
    def __del__(self):
        raise KeyboardInterrupt

def work(arguments):
    Freed()
    for _ in range(3000):
        time.sleep(0.01)

main._run = work
main.main()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (130, "Stopped.\n")
