import unicodedata

import pytest
from lxml import html

from dragoman.evaluation.files import score_files
from dragoman.evaluation.results import Metric
from dragoman_messages.errors import DragomanError
from tests.glossary.extraction.texts import PAIRS, workbook
from tests.support import json_lines

SOURCES = ["Open the valve.", "Check the pressure.", "Close the door."]
RIGHT = ["Öffnen Sie das Ventil.", "Prüfen Sie den Druck.", "Schließen Sie die Tür."]
OUTPUT = ["Öffnen Sie die Klappe.", "Prüfen Sie den Druck.", "Tür schließen."]


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        content = "".join(f"{line}\n" for line in content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return written


def xliff(pairs, language="de"):
    units = "".join(
        f'<trans-unit id="{at}"><source>{source}</source><target state="new">{target}</target></trans-unit>'
        for at, (source, target) in enumerate(pairs)
    )
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="a" datatype="plaintext" '
        f'source-language="en" target-language="{language}"><body>{units}</body></file></xliff>'
    )


def read(output, reference, **options):
    evaluation = score_files([output], [reference], **{"metrics": [Metric.CHRF]} | options)
    return list(evaluation.ranking[0].system.outputs)


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(OUTPUT),
        "\r".join(OUTPUT),
        "\r\n".join(OUTPUT).encode("utf-16"),
        "\r\n".join(OUTPUT).encode("cp1252"),
        "\ufeff" + " \t\r\n".join(OUTPUT) + "\r\n\r\n\r\n",
        "\n" + "\n\n".join(OUTPUT),
        unicodedata.normalize("NFD", "\n".join(OUTPUT)),
        "\n".join(OUTPUT).replace("den Druck", "den\u2028Druck"),
    ],
)
def test_lines_as_they_are_saved(content, write):
    assert read(write("output.de", content), write("reference.txt", RIGHT)) == OUTPUT


@pytest.mark.parametrize("at", range(3))
def test_an_empty_line_is_an_empty_output(at, write):
    lines = [*OUTPUT[:at], "", *OUTPUT[at + 1 :]]
    assert read(write("output", lines), write("reference", RIGHT)) == lines


def test_a_segment_without_a_reference_is_left_out(write):
    notices = []
    assert read(write("output", OUTPUT), write("ref", [RIGHT[0], "", RIGHT[2]]), notify=notices.append) == OUTPUT[::2]
    assert "not scored" in notices[0]
    assert read(write("output", OUTPUT), write("ref", [*RIGHT[:2], ""])) == OUTPUT[:2]


def test_a_second_reference_fills_the_firsts_gaps(write):
    references = [write("one", [*RIGHT[:2], ""]), write("two", ["", *RIGHT[1:]])]
    evaluation = score_files([write("output", OUTPUT)], references, metrics=[Metric.CHRF])
    assert [case.references for case in evaluation.segments] == [(RIGHT[0],), (RIGHT[1],) * 2, (RIGHT[2],)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (OUTPUT[:2], r"output has 2 lines, but .*reference has 3 lines"),
        ([*OUTPUT, "Mehr."], "output has 4 lines"),
        ("", "output: it is empty"),
        (["a", "Wort " * 2000, "c"], "output: line 2 has over 5,000 characters"),
        (bytes(range(256)), "output: it is not a text file"),
        ([f'{{"target": "{line}"}}' for line in OUTPUT], "output: it has markup"),
        (["{\\rtf1 Eins", "Zwei", "Drei}"], "output: it has markup"),
    ],
)
def test_what_cannot_be_lined_up_is_refused(content, message, write):
    with pytest.raises(DragomanError, match=message):
        read(write("output", content), write("reference", RIGHT))


def test_lines_that_are_out_of_step_do_not_pass_unseen(write):
    lines, notices = [target for _, target in PAIRS], []
    without_second = [lines[0], *lines[2:]]
    with pytest.raises(DragomanError, match=r"output: from about line 2 it is out of step"):
        read(write("output", without_second), write("reference", [*lines[:-2], "", lines[-1]]))
    read(write("output", [*without_second, "Ende."]), write("reference", lines), notify=notices.append)
    assert "out of step" in notices.pop()
    read(write("output", lines), write("reference", lines), notify=notices.append)
    assert not notices


def test_a_workbook_is_a_memory_only_if_it_has_two_languages(write):
    reference = write("reference", RIGHT)
    for rows in ([("en", "de"), *zip(SOURCES, OUTPUT, strict=True)], [OUTPUT[:2], OUTPUT[2:]]):
        assert read(write("output.xlsx", workbook(rows)), reference) == OUTPUT


def test_bilingual_files_are_matched_by_source_and_their_drafts_count(write):
    pairs, notices = list(zip(SOURCES, OUTPUT, strict=True)), []
    table = write("ref.csv", ["de;en", *map(";".join, zip(RIGHT, SOURCES, strict=True))])
    assert read(write("out.xlf", xliff(pairs[::-1])), table) == OUTPUT
    assert read(write("out.txt", OUTPUT), table) == OUTPUT
    assert score_files([table], [write("ref.txt", RIGHT)], metrics=[Metric.CHRF]).ranking[0].by_segment == [100] * 3
    reference = write("ref.xlf", xliff(zip(SOURCES, RIGHT, strict=True)))
    assert read(write("out.txt", OUTPUT), reference) == OUTPUT
    assert read(write("out.xlf", xliff(pairs[1:])), reference, notify=notices.append) == ["", *OUTPUT[1:]]
    assert "lacks 1 of the segments" in notices[0]
    with pytest.raises(DragomanError, match="none of its sources"):
        read(write("out.xlf", xliff([("Other.", "Anders.")])), reference)
    with pytest.raises(DragomanError, match="it is in French, and not German"):
        read(write("out.xlf", xliff(pairs, "fr")), reference)


def test_term_use_is_counted_where_the_sources_are_known(write):
    glossary = write("terms.csv", ["en,de", "valve,Ventil", "pressure,Druck", "door,Tür", "pump,Pumpe"])
    files = [write("output", OUTPUT)], [write("reference", RIGHT)]
    evaluation = score_files(*files, write("source", SOURCES), ("en", "de"), [str(glossary)], [Metric.TERMS])
    assert evaluation.ranking[0].estimates[Metric.TERMS].value == pytest.approx(100 * 2 / 3)
    with pytest.raises(DragomanError, match="needs the sources"):
        score_files(*files, glossaries=[str(glossary)])


def test_the_command_scores_several_systems_and_its_report_keeps_text_as_text(dragoman, write, tmp_path):
    markup = "<script>alert(1)</script> & Tür"
    outputs = write("a/out.de", [*OUTPUT[:2], markup]), write("b/out.de", RIGHT)
    report = tmp_path / "report.html"
    arguments = "evaluate", *outputs, "-r", write("ref.de", RIGHT), "--metric", "chrF", "--report", report
    records = json_lines(dragoman(*arguments, "--json").stdout)
    assert [record["kind"] for record in records] == ["system"] * 2 + ["verdict"] + ["segment"] * 3
    assert (records[0]["system"], records[0]["chrf"]) == ("b/out.de", 100)
    assert records[-1]["outputs"] == {"a/out.de": markup, "b/out.de": RIGHT[2]}
    page = html.fromstring(report.read_bytes())
    assert markup in page.text_content()
    assert not page.xpath("//script")
    assert str(tmp_path) not in page.text_content()
    assert "exists already" in dragoman(*arguments, expect=1).stderr
    assert "give either --tm" in dragoman("evaluate", outputs[0], expect=2).stderr
