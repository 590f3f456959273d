import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def curl(home):
    (home.bin / "curl").symlink_to(shutil.which("curl"))


@pytest.fixture
def server(curl):
    """It records each post, and answers with the next of its `statuses`, where None is no answer, and its `body`."""
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.seen.append((self.headers, self.rfile.read(int(self.headers["Content-Length"])).decode()))
            status = server.statuses.pop(0) if server.statuses else 200
            if status is None:
                server.over.wait()
                return
            self.send_response(status)
            if 300 <= status < 400:
                self.send_header("Location", server.url + "/private-topic")
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.statuses, server.over = [], [], threading.Event()
        server.body = b""
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.over.set()
        server.shutdown()
