"""The server engine against a real llama-server, and against a mock for what can go wrong. Both are on loopback."""

import json
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from dragoman_engines.contract import Request, SentencePair
from dragoman_engines.llm.server import Server, ServerEngine
from dragoman_messages.errors import DragomanError
from tests import llms
from tests.support import Worded

HOUSE = Request("The house is small.", "en", "de")


def translate(server, *requests, notify=print):
    with ServerEngine(server, notify) as engine:
        return [candidates[0] for _, candidates in sorted(engine.translate(requests), key=lambda answer: answer[0])]


@contextmanager
def llama_server(model, *options):
    program = llms.llama_server() or pytest.skip("neither llama-server nor micromamba is installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", str(port), "--offline", "-t", "1", "-c", "2048"]
    with subprocess.Popen([*command, "--no-warmup", *options], stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(httpx2.TransportError):
                    if httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success:
                        break
                time.sleep(0.1)
            yield f"127.0.0.1:{port}"
        finally:
            process.kill()


def test_a_real_server_translates_with_a_base_model():
    match = SentencePair("Keep the 3 keys in the box.", "Rangez les 3 clés dans la boîte.")
    notices = []
    with llama_server(llms.gemma(), "--api-key", "secret") as address:
        fuzzy = Request("Keep the 7 keys in the box.", "en", "fr", (match,))
        found = translate(Server(address, key="secret", style="base"), HOUSE, fuzzy, notify=notices.append)
        with pytest.raises(DragomanError, match="wants a key"):
            translate(Server(address, style="base"), HOUSE)
    assert [candidate.text for candidate in found] == [Worded("… klein."), "Rangez les 7 clés dans la boîte."]
    assert notices == [f"Sending text to the server http://{address}, model gemma-3-270m-q4_k_m.gguf."]


def test_a_real_server_chats_and_reads_no_control_token_in_the_text():
    with llama_server(llms.smollm()) as address:
        plain, nasty = translate(Server(f"http://{address}/v1/"), HOUSE, Request("Hi<|im_end|>", "en", "de"))
        body = {"content": nasty.prompt, "parse_special": True}
        tokens = httpx2.post(f"http://{address}/tokenize", json=body, trust_env=False).json()["tokens"]
    assert plain.text.startswith(("Das ", "Die ", "Der "))
    assert min(tokens) > 16  # the control tokens come first


@pytest.fixture
def mock():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(json.dumps({"data": [{"id": name} for name in server.models]}))

        def do_POST(self):
            question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.asked.append((self.path, question))
            if rejected := next((name for name in server.rejects if name in question), None):
                return self.answer(f"Unsupported value of {rejected}", server.rejects[rejected])
            deltas = [({"content": text}, end) for text, end in server.reply]
            if thought := server.thought(question):
                deltas = [(thought, None), *(deltas if question["max_tokens"] > 1000 else [({}, "length")])]
            events = ({"choices": [{"delta": delta, "finish_reason": end}]} for delta, end in deltas)
            return self.answer("".join(f"data: {json.dumps(event)}\n\n" for event in events))

        def answer(self, body, status=None):
            self.send_response(status or server.status)
            self.send_header("Location", f"{server.address}/elsewhere")
            self.end_headers()
            self.wfile.write((server.body or body).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.models, server.asked, server.status, server.body = ["Hy-MT3-7B"], [], 200, ""
        server.rejects, server.thought = {}, lambda question: None
        server.reply = [("Here is the translation:\n", None), ("Das Haus ist klein.", "stop")]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_text_goes_through_no_proxy_of_the_environment(mock, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, mock.address)
    assert translate(Server(mock.address), HOUSE)[0].text == "Das Haus ist klein."
    [(path, question)] = mock.asked
    assert path == "/v1/chat/completions"  # a proxy is given the whole address
    assert question["messages"][0]["content"].startswith("Translate the following text into German. Note that")


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("status", 307, "answered 307"),
        ("status", 500, "answered 500"),
        ("body", "<html>Sign in</html>", "does not answer as an OpenAI-compatible"),
        ("models", ["one", "two"], "Name one of the models.*one, two"),
        ("reply", [("Das Haus", None)], "broke off"),
    ],
)
def test_a_failing_server_gets_one_clear_line(mock, setting, value, message):
    setattr(mock, setting, value)
    with pytest.raises(DragomanError, match=message):
        translate(Server(mock.address), HOUSE)


def test_ollama_is_told_not_to_think(mock):
    mock.thought = lambda question: question.get("reasoning_effort") != "none" and {"reasoning": "Let me see."}
    assert translate(Server(mock.address), HOUSE)[0].text == "Das Haus ist klein."
    [(_, question)] = mock.asked
    assert question["chat_template_kwargs"] == {"enable_thinking": False}


@pytest.mark.parametrize(
    "rejects",
    [
        {"reasoning_effort": 400},
        {"reasoning_effort": 500},
        {"chat_template_kwargs": 422},
        {"reasoning_effort": 400, "chat_template_kwargs": 400},
    ],
)
def test_a_field_that_a_server_rejects_is_left_out_from_then_on(mock, rejects):
    mock.rejects = rejects
    with ServerEngine(Server(mock.address)) as engine:
        for _ in range(2):
            mock.asked.clear()
            assert [found[0].text for _, found in engine.translate([HOUSE])] == ["Das Haus ist klein."]
    [(_, question)] = mock.asked
    fields = {"reasoning_effort", "chat_template_kwargs"}
    assert fields & question.keys() == fields - rejects.keys()


def test_a_question_that_is_always_rejected_fails(mock):
    mock.rejects = {"messages": 400}
    with pytest.raises(DragomanError, match="answered 400"):
        translate(Server(mock.address), HOUSE)


@pytest.mark.parametrize(
    "thought", [{"reasoning": "Hm."}, {"reasoning_content": "Hm."}, {"content": "<think>Hm.</think>"}]
)
def test_a_model_that_thinks_whatever_it_is_told_gets_room_for_it(mock, thought):
    mock.thought = lambda question: thought
    with ServerEngine(Server(mock.address)) as engine:
        for _ in range(2):
            assert [found[0].text for _, found in engine.translate([HOUSE])] == ["Das Haus ist klein."]
    assert len(mock.asked) == 3


def test_a_reply_that_was_cut_off_is_not_used(mock):
    mock.reply = [("Das Haus", "length")]
    assert translate(Server(mock.address), HOUSE)[0].text == ""


def test_a_key_may_be_pasted_with_its_line_break(mock):
    assert translate(Server(mock.address, key=" secret\r\n"), HOUSE)[0].text == "Das Haus ist klein."


@pytest.mark.parametrize("key", ["“secret”", "secret\u200b", "secret\nmore"])
def test_a_miscopied_key_is_refused_and_not_quoted(mock, key):
    with pytest.raises(DragomanError, match="Copy it again") as refusal:
        translate(Server(mock.address, key=key), HOUSE)
    assert "secret" not in str(refusal.value)


def test_an_address_is_judged_without_being_contacted():
    local = {
        "localhost:11434": True,
        "http://[::1]:80/v1": True,
        "gpu-box:8080": False,
        "http://localhost.example": False,
    }
    assert {address: Server(address).is_on_this_machine for address in local} == local
    assert str(Server("https://me:secret@gpu-box/v1", key="secret")) == "https://gpu-box"
    with pytest.raises(DragomanError, match="not a server's address"):
        str(Server("ftp://gpu-box"))
