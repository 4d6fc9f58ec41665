"""Running the command in the test's own process, which is many times quicker than starting one."""

from types import SimpleNamespace

import pytest

from dragoman.cli.main import main


@pytest.fixture
def project_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("gc.set_threshold", "signal.signal"):
        monkeypatch.setattr(name, lambda *arguments: None)

    def run(*words, expect=0):
        monkeypatch.setattr("sys.argv", ["dragoman", "project", *map(str, words)])
        with pytest.raises(SystemExit) as end:
            main()
        said = capsys.readouterr()
        assert end.value.code == expect, said.err
        return SimpleNamespace(stdout=said.out, stderr=said.err)

    return run
