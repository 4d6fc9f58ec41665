"""Risks in a language that only LaBSE knows, with the real model."""

import pytest

from dragoman_engines.word_pieces import WordPieces
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import LABSE
from dragoman_models.installing import ensure
from tests.projects.jobs import xliff
from tests.support import CACHE, json_lines

SOURCE = "The supplier must deliver the goods before the end of March."
RIGHT = "Msambazaji lazima awasilishe bidhaa kabla ya mwisho wa Machi."
UNRELATED = "Watoto wanacheza mpira uwanjani pamoja na mbwa wao kila jioni."


def checked(dragoman, folder):
    targets = RIGHT, "Msambazaji lazima awasilishe bidhaa.", UNRELATED, "\u200b😀 " + "neno " * 900
    units = [("", SOURCE, f"<target>{target}</target>") for target in targets]
    (path := folder / "a.xlf").write_text(xliff(*units, target="sw"), encoding="utf-8")
    done = dragoman("check", path, "--json", expect=None)
    return json_lines(done.stdout), done.stderr


def test_without_it_the_command_says_how_to_get_it(dragoman, tmp_path):
    segments, told = checked(dragoman, tmp_path)
    assert not any(segment.get("risk") for segment in segments)
    assert f"dragoman models install {LABSE}" in told


def test_it_ranks_and_flags_translations_into_swahili(dragoman, tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(CACHE / "labse"))
    try:
        ensure(LABSE)
    except DragomanError as error:
        pytest.skip(f"LaBSE cannot be downloaded: {error}")
    (right, short, unrelated, _), told = checked(dragoman, tmp_path)
    assert right["risk"] < short["risk"] < unrelated["risk"]
    assert not right["flagged"]
    assert "risk.high" in [finding["code"] for finding in unrelated["findings"]]
    assert "Risks are estimated with LaBSE" in told


def test_word_pieces_are_the_longest_that_fit_and_know_their_places(tmp_path):
    pieces = ["[UNK]", "[CLS]", "[SEP]", "un", "##do", "##done", ",", "漢", "字"]
    (path := tmp_path / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    found = WordPieces(path).split("un\u00addone, unx 漢字", 5)
    assert [pieces[token] for token in found.tokens] == ["un", "##done", ",", "[UNK]", "漢"]
    assert found.spans.tolist() == [[0, 2], [3, 7], [7, 8], [9, 12], [13, 14]]
