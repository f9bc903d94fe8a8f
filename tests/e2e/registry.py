"""An npm registry on loopback that holds the tarballs of one folder, so that npm resolves them as if published."""

import json
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def manifest(tarball):
    with tarfile.open(tarball) as package:
        return json.load(package.extractfile("package/package.json"))


@contextmanager
def serve(folder):
    """Gives the environment that points npm at the registry."""
    pages = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = pages.get(self.path[1:], b"{}")
            self.send_response(200 if self.path[1:] in pages else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        for tarball in folder.glob("*.tgz"):
            release = manifest(tarball) | {"dist": {"tarball": f"{url}/{tarball.name}"}}
            name, version = release["name"], release["version"]
            index = {"name": name, "dist-tags": {"latest": version}, "versions": {version: release}}
            pages |= {name: json.dumps(index).encode(), tarball.name: tarball.read_bytes()}
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield {"npm_config_registry": url, "npm_config_audit": "false", "npm_config_update_notifier": "false"}
        finally:
            server.shutdown()
