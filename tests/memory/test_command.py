from tests.memory.helpers import tmx, unit
from tests.support import json_lines


def test_a_memorys_life(dragoman, tmp_path):
    file, lines, out = tmp_path / "a.tmx", tmp_path / "lines.txt", tmp_path / "out.tmx"
    file.write_text(tmx(unit("Wait 5 days.", "5 Tage warten."), unit("Stop", "Halt")), encoding="utf-16")
    lines.write_text("Wait 9 days.\r\n\r\nSomething else\r\n", encoding="utf-8-sig")
    assert "2 added" in dragoman("tm", "import", "ACME", file).stdout
    assert json_lines(dragoman("tm", "list", "--json").stdout) == [
        {"name": "ACME", "entries": 2, "languages": ["en>de"]}
    ]

    done = dragoman("tm", "search", "acme", "--file", lines, "--from", "English", "--to", "de", "--json")
    found, missed = json_lines(done.stdout)
    (match,) = found["matches"]
    assert (match["score"], match["source"], match["target"]) == (99, "Wait 5 days.", "9 Tage warten.")
    assert missed == {"query": "Something else", "matches": []}

    dragoman("tm", "edit", "ACME", match["id"], "--target", "5 Tage abwarten.")
    dragoman("tm", "remove", "ACME", match["id"] + 1)
    assert "Wait 5 days." in dragoman("tm", "concordance", "ACME", "abwarten", "--in-target").stdout
    assert "1 exported" in dragoman("tm", "export", "ACME", out).stdout
    assert "--force" in dragoman("tm", "export", "ACME", out, expect=1).stderr
    dragoman("tm", "delete", "ACME", input="n\n", expect=1)
    dragoman("tm", "delete", "ACME", "--yes")
    assert "no memory called 'ACME'" in dragoman("tm", "search", "ACME", "Stop", expect=1).stderr


def test_a_failed_import_makes_no_memory(dragoman, tmp_path):
    done = dragoman("tm", "import", "ACME", tmp_path / "missing.tmx", expect=1)
    assert done.stderr.count("\n") == 1
    assert "missing.tmx: no such file" in done.stderr
    assert dragoman("tm", "list").stdout == ""
