"""A Hugging Face Hub on loopback, which can refuse, fail and drop connections."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c" * 40


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # ID: {file name: bytes}, or the status to answer with
        self.default_status = 403
        self.requests = []
        self.sent = 0
        self.cut_after = None  # bytes of each answer
        self.honours_ranges = True
        self.corrupts = False
        self.only_main = False
        self.tokens = {}  # each token that is accepted: the gated repositories that it opens
        self.gated = set()
        self.failures = {"HEAD": [], "GET": []}  # the status and headers of the next answers
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def asked_for(self):
        return list(
            dict.fromkeys(path[1:].partition("/resolve/")[0] for method, path, _ in self.requests if method == "HEAD")
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.command, self.path, dict(self.headers)))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if hub.failures[self.command]:
            status, headers = hub.failures[self.command].pop(0)
            return self._answer(status, headers=headers)
        if token and token not in hub.tokens:
            return self._answer(401, headers={"X-Error-Message": "Invalid credentials in Authorization header"})
        if self.path.startswith("/api/models/"):
            repository = self.path.removeprefix("/api/models/").partition("?")[0]
            listing = {"id": repository, "siblings": [{"rfilename": name} for name in hub.repositories[repository]]}
            return self._answer(200, json.dumps(listing).encode())
        repository, _, rest = self.path.removeprefix("/cdn")[1:].partition("/resolve/")
        revision, _, name = rest.partition("/")
        files = hub.repositories.get(repository, hub.default_status)
        if isinstance(files, int):
            return self._answer(files)
        if repository in hub.gated and not self.path.startswith("/cdn") and repository not in hub.tokens.get(token, ()):
            return self._answer(403 if token else 401, headers={"X-Error-Code": "GatedRepo"})
        if name not in files or (hub.only_main and revision not in ("main", COMMIT)):
            return self._answer(404)
        data = files[name]
        if not self.path.startswith("/cdn"):
            # As the Hub does: the file's own checksum and size, and then on to a store on another host name.
            headers = {"X-Repo-Commit": COMMIT, "X-Linked-Etag": f'"{hashlib.sha256(data).hexdigest()}"'}
            headers |= {"X-Linked-Size": len(data), "Location": f"http://localhost:{hub.server_port}/cdn{self.path}"}
            return self._answer(302, headers=headers)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.honours_ranges else 0
        return self._answer(206 if start else 200, data[start:][:: -1 if hub.corrupts else 1], hub.cut_after)

    do_HEAD = do_GET  # noqa: N815

    def _answer(self, status, body=b"", cut=None, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.server.sent += len(body[:cut])
            try:
                self.wfile.write(body[:cut])
            except ConnectionError:
                self.close_connection = True

    def log_message(self, *arguments):
        pass
