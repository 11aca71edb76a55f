"""An HTTP server on this machine, for the code that downloads."""

import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    missing_bytes: int = 0  # promised in the header, and never sent
    states_length: bool = True
    headers: dict = field(default_factory=dict)


class Server:
    """`routes` maps a path to a function from the query to a Reply; `faults` go out first."""

    def __init__(self):
        self.routes, self.faults, self.requests = {}, {}, []
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                reply = server._reply(self.path)
                self.send_response(reply.status)
                if reply.states_length:
                    self.send_header("Content-Length", len(reply.body) + reply.missing_bytes)
                for header in reply.headers.items():
                    self.send_header(*header)
                self.end_headers()
                if self.command == "GET":
                    self.wfile.write(reply.body)

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def _reply(self, target):
        url = urlsplit(target)
        self.requests.append(url.path)
        if self.faults.get(url.path):
            return self.faults[url.path].pop(0)
        route = self.routes.get(url.path)
        return route(dict(parse_qsl(url.query))) if route else Reply(status=404)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
