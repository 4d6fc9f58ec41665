from pathlib import Path

import hunspell
import pytest

from dragoman.pipeline import rounds
from dragoman.pipeline.drafts.correcting import TypoCorrector
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.pipeline.pipeline import Pipeline
from dragoman.pipeline.references import references
from dragoman.pipeline.server import store_server
from dragoman_engines.llm.server import Server
from tests import llms
from tests.llm.test_server import llama_server
from tests.support import json_lines


@pytest.fixture(autouse=True)
def english_dictionary(monkeypatch):
    monkeypatch.setenv("DICPATH", str(Path(hunspell.__file__).with_name("dictionaries")))


def test_the_model_reads_the_corrected_source_and_the_stored_one_stays(dragoman, t5_small, tmp_path):
    pytest.importorskip("llama_cpp")
    sources = ["The goverment has not answered.", "The kernel locks the mutex and updates the inode."]
    (tmp_path / "a.txt").write_text("\n\n".join(sources), encoding="utf-8")
    options = "--to de --from en --engine nmt --preset fast --correct-source --report a.jsonl".split()
    done = dragoman("translate", "a.txt", *options, "--model", t5_small.id, "--model", llms.smollm(), cwd=tmp_path)
    noisy, clean = json_lines((tmp_path / "a.jsonl").read_text(encoding="utf-8"))
    assert [noisy["source"], clean["source"]] == sources
    assert "Regierung" in noisy["target"]
    assert noisy["reason"].endswith("read “goverment” as “government”")
    assert "read" not in clean["reason"]
    assert "1 with typos corrected" in done.stderr


def test_a_real_server_writes_the_sentence_again():
    with llama_server(llms.gemma()) as address, Pipeline(Job("en", "de")) as pipeline:
        store_server(Server(address, style="base"))
        corrector = TypoCorrector(pipeline.models)
        ((_, (read, _)),) = rounds.run([corrector.corrected("He siad that it was late.", "")])
        corrector.close()
    assert read == "He said that it was late."


def test_only_small_corrections_of_unknown_words_are_taken(llm, tmp_path):
    cases = [
        # The source, what the LLM makes of it, and what is taken from that.
        ("Do not opne the vlave.", "Please open the valve now.", "Do not open the valve."),
        ("Top ofthe box, i dont mind.", "Top of the box, I don't mind.", "Top of the box, i don't mind."),
        ("They served a tagine.", "They served a meal.", None),
        ("Use the async call.", "Use the sync call.", None),
        ("Ask Marai or Smyht.", "Ask Maria or Smith.", None),
        ("Take fuor of 12 or 2nd.", "Take four of 21 or 3rd.", None),
        ("He siad {fiel} or teh.txt.", "He said {file} or the.txt.", "He said {fiel} or teh.txt."),
        ("Tighten the grubb screw.", "Tighten the grub screw.", None),
        ("Lock the mutex.", "Lock the mute.", None),
        ("The house is smal.", "The house is smalll.", None),
    ]  # fmt: skip
    replies = {source: reply for source, reply, _ in cases}
    llm.says = lambda prompt: replies[prompt.splitlines()[-2].removeprefix("With typos: ")]
    (tmp_path / "terms.tsv").write_text("en\tde\ngrubb screw\tMadenschraube\n", encoding="utf-8")
    with references([], [str(tmp_path / "terms.tsv")], ("en", "de")) as found, Pipeline(Job("en", "de"), *found) as it:
        corrector = TypoCorrector(it.models)
        corrector.prepare([*replies, "Free the mutex.", "The mutex is held."])
        read = dict(rounds.run([corrector.corrected(source, "") for source in replies]))
        corrector.close()
    assert [read[at][0] for at in range(len(cases))] == [taken or source for source, _, taken in cases]
    assert not any("Smyht" in prompt for prompt in llm.prompts)


def test_the_memory_sees_the_stored_source(t5_drafts, llm):
    llm.says = lambda prompt: "Close the valve before you leave the room."
    memory = [("Close the valve before you leave the room.", "Ventil vor Verlassen des Raums schließen.")]
    (draft,) = t5_drafts("Close the vlave before you leave the room.", memory=memory, correct_source=True)
    assert (str(draft.target), draft.corrections) == (memory[0][1], (("vlave", "valve"),))
    assert draft.match < 100


@pytest.mark.parametrize(
    ("language", "style", "why"),
    [("en", "hy", "only translates"), ("en", None, "No LLM is installed"), ("fr", "chat", "no dictionary for French")],
)
def test_what_keeps_it_from_correcting_is_told_once(llm, language, style, why):
    notices = []
    store_server(style and Server(llm.address, style=style))
    sources = ["The goverment waits.", "Press the buton."]
    with Pipeline(Job(language, "de", EngineChoice.NMT), notify=notices.append) as pipeline:
        corrector = TypoCorrector(pipeline.models)
        read = [text for _, (text, _) in rounds.run([corrector.corrected(source, "") for source in sources])]
    assert (read, llm.prompts) == (sources, [])
    assert sum(why in notice for notice in notices) == 1
