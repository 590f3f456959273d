"""An npm registry on loopback, which serves the packages in one folder."""
import base64
import hashlib
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class Registry(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.requests = {}, []
        for path in folder.glob("*.tgz"):
            self.publish(path)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def publish(self, path):
        with tarfile.open(path) as archive:
            manifest = json.load(archive.extractfile("package/package.json"))
            manifest["_hasShrinkwrap"] = "package/npm-shrinkwrap.json" in archive.getnames()
        name, version, content = manifest["name"], manifest["version"], path.read_bytes()
        address = f"/{name}/-/{path.name}"
        digest = base64.b64encode(hashlib.sha512(content).digest()).decode()
        manifest["dist"] = {"tarball": self.url + address, "integrity": f"sha512-{digest}"}
        listing = {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}}
        self.pages |= {address: content, f"/{name}": json.dumps(listing).encode()}

    def downloads(self):
        return {path[1:].split("/-/")[0] for path in self.requests if path.endswith(".tgz")}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.path = unquote(self.path)
        self.server.requests.append(self.path)
        body = self.server.pages.get(self.path, b"{}")
        self.send_response(200 if self.path in self.server.pages else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
