"""A loopback proxy in front of a real cluster, which adds faults, TLS or a check of credentials."""

import json
import socket
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

Request = namedtuple("Request", "method path headers body")
OVERLOADED = {"type": "rejected_execution_exception", "reason": "the write queue is full"}


class Proxy(ThreadingHTTPServer):
    """Passes requests on to `target` and keeps them in `requests`.

    `tls` is a server-side SSLContext. `admits(request)` decides who gets in; the others get a 401.
    """

    def __init__(self, target, *, tls=None, admits=lambda request: True):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.target = target
        self.admits = admits
        self.requests = []
        self.faults_made = 0
        self._lock = threading.Lock()
        self.heal()

    def fail(self, fault, *, times=float("inf"), when="_bulk"):
        """Spoil the next requests whose path holds `when`.

        A fault is an HTTP status; "items" (every other bulk item gets a 429); "drop" (the connection closes
        before the cluster sees the request) or "drop-reply" (it closes after the cluster has done the work).
        """
        self._fault, self._times, self._when = fault, times, when

    def heal(self):
        self.fail(None, times=0)

    def fault_for(self, request):
        with self._lock:
            self.requests.append(request)
            if self._times <= 0 or self._when not in request.path:
                return None
            self._times -= 1
            self.faults_made += 1
            return self._fault

    def forward(self, request):
        """The cluster's status and body."""
        headers = {"content-type": request.headers.get("content-type", "application/json")}
        url = self.target + request.path
        reply = urllib3.request(request.method, url, body=request.body or None, headers=headers, timeout=120)
        return reply.status, reply.data

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        request = Request(
            self.command, self.path, self.headers, self.rfile.read(int(self.headers["content-length"] or 0))
        )
        fault = self.server.fault_for(request)
        if not self.server.admits(request):
            self.reply(401, b"Unauthorized")
        elif isinstance(fault, int):
            self.reply(fault, json.dumps({"error": OVERLOADED, "status": fault}).encode())
        elif fault == "items":
            self.reply(200, self.reject_items(request))
        elif fault:
            if fault == "drop-reply":
                self.server.forward(request)
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)
        else:
            self.reply(*self.server.forward(request))

    do_GET = do_POST = do_PUT = do_DELETE = do_HEAD = relay

    def reject_items(self, request):
        lines = request.body.splitlines(keepends=True)
        pairs = list(zip(lines[::2], lines[1::2], strict=True))
        items = [{next(iter(json.loads(action))): {"status": 429, "error": OVERLOADED}} for action, _ in pairs]
        if passed := b"".join(action + source for action, source in pairs[1::2]):
            items[1::2] = json.loads(self.server.forward(request._replace(body=passed))[1])["items"]
        return json.dumps({"errors": True, "items": items}).encode()

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
