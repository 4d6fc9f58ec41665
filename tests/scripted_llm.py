"""Fixtures for tests of what is done with an LLM's replies."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dragoman.pipeline.server import store_server
from dragoman_engines.llm.server import Server


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(json.dumps({"data": [{"id": "scripted"}]}))

    def do_POST(self):
        prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
        self.server.prompts.append(prompt)
        self.server.keys.append(self.headers.get("Authorization"))
        choice = {"delta": {"content": self.server.says(prompt)}, "finish_reason": "stop"}
        self._answer(f"data: {json.dumps({'choices': [choice]})}\n\n")

    def _answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def llm():
    """The model server in use, on loopback. Set `says` to a function from a prompt to its reply."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.address, server.prompts, server.keys = f"http://127.0.0.1:{server.server_port}", [], []
        store_server(Server(server.address))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def no_dictionaries(monkeypatch):
    monkeypatch.setenv("DICPATH", "")
