"""Where a server's key is kept: with a keyring, with a locked one, and with none."""

import json
import os

import pytest

from dragoman.pipeline.server import store_server, stored_server, with_key
from dragoman_engines.llm.server import Server
from dragoman_messages.errors import DragomanError

KEY = "sk-Tür-7"
SERVER = Server("http://gpu-box.invalid", key=KEY)


def files_with_the_key(home):
    return [path.name for path in home.rglob("*") if path.is_file() and b"sk-" in path.read_bytes()]


def write_old_settings(home):
    """As 0.2.0 wrote them."""
    fields = {"address": SERVER.address, "model": "", "key": KEY, "style": ""}
    (home / "settings.json").write_text(json.dumps({"author": "Ana", "server": fields}))


def test_the_key_reaches_the_server_from_the_keyring_and_leaves_with_it(dragoman, home, llm, ring, tmp_path):
    llm.says = lambda prompt: "Das Haus ist klein."
    (tmp_path / "a.txt").write_text("The house is small.")
    assert "unencrypted" not in dragoman("server", "set", llm.address, "--key", "sk-one").stderr
    assert (files_with_the_key(home), list(ring.secrets.values())) == ([], ["sk-one"])
    dragoman("translate", tmp_path / "a.txt", "--from", "en", "--to", "de", "--engine", "llm", expect=None)
    assert llm.prompts
    assert set(llm.keys) == {"Bearer sk-one"}
    dragoman("server", "clear")
    assert ring.secrets == {}


def test_a_new_key_or_none_replaces_the_old(ring):
    store_server(SERVER)
    store_server(Server(SERVER.address, key="sk-new"))
    assert list(ring.secrets.values()) == ["sk-new"]
    store_server(Server("http://other.invalid"))
    assert (ring.secrets, with_key(stored_server()).key) == ({}, "")


def test_a_job_that_chose_an_earlier_server_does_not_send_it_the_key_of_the_next(ring):
    store_server(Server("http://other.invalid"))
    chosen = stored_server()
    store_server(SERVER)
    assert with_key(chosen).key == ""


def test_a_key_in_old_settings_moves_once_the_keyring_is_open(home, ring):
    write_old_settings(home)
    ring.lock()
    assert with_key(stored_server()) == SERVER
    assert files_with_the_key(home) == ["settings.json"]
    ring.lock(False)
    assert with_key(stored_server()) == SERVER
    assert (files_with_the_key(home), list(ring.secrets.values())) == ([], [KEY])
    assert json.loads((home / "settings.json").read_bytes())["author"] == "Ana"


def test_a_locked_keyring_is_named_and_loses_nothing(ring, monkeypatch):
    store_server(SERVER)
    ring.lock()
    with pytest.raises(DragomanError, match=r"cannot be read from the system's keyring.*DRAGOMAN_SERVER_KEY"):
        with_key(stored_server())
    monkeypatch.setenv("DRAGOMAN_SERVER_KEY", "sk-of-a-script")
    assert with_key(stored_server()).key == "sk-of-a-script"
    ring.lock(False)
    assert with_key(stored_server()) == SERVER
    ring.lock()
    notices = []
    store_server(None, notices.append)
    assert stored_server() is None
    assert "the old key is still in it" in notices[0]


@pytest.mark.parametrize("backend", ["fail", "null"])
def test_with_no_keyring_the_key_is_kept_for_its_owner_alone(dragoman, home, monkeypatch, llm, backend):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", f"keyring.backends.{backend}.Keyring")
    assert "kept unencrypted" in dragoman("server", "set", llm.address, "--key", "sk-one").stderr
    assert with_key(stored_server()).key == "sk-one"
    assert os.name == "nt" or (home / "settings.json").stat().st_mode & 0o077 == 0
