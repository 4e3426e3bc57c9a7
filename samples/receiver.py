import base64
import hashlib
import hmac
import os
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HOST = os.environ.get("HOST", "127.0.0.1")
PORT = int(os.environ.get("PORT", "4000"))
KEY = base64.b64decode(os.environ.get("WEBHOOK_SECRET", "").strip().removeprefix("whsec_"))
if not KEY:
    raise SystemExit("Set WEBHOOK_SECRET to the endpoint's secret.")

MAX_BODY_BYTES = 10 * 1024 * 1024
handled = set()  # In production, a unique column in your database.
lock = threading.Lock()


def is_authentic(headers, body):
    event_id = headers.get("webhook-id", "")
    timestamp = headers.get("webhook-timestamp", "")
    if not event_id or not re.fullmatch(r"[0-9]{1,12}", timestamp):
        return False
    # The header's time is fresh on every retry. The time in the body is not.
    if abs(time.time() - int(timestamp)) > 5 * 60:
        return False

    digest = hmac.digest(KEY, f"{event_id}.{timestamp}.".encode() + body, hashlib.sha256)
    expected = b"v1," + base64.b64encode(digest)
    # There are two signatures while the secret is being rotated.
    signatures = headers.get("webhook-signature", "").encode().split()
    return any(hmac.compare_digest(signature, expected) for signature in signatures)


class Receiver(BaseHTTPRequestHandler):
    def receive(self):
        length = self.headers.get("content-length", "0")
        if not re.fullmatch(r"[0-9]{1,12}", length) or int(length) > MAX_BODY_BYTES:
            return 413
        body = self.rfile.read(int(length))
        if not is_authentic(self.headers, body):
            return 401

        event_id = self.headers["webhook-id"]
        with lock:
            if event_id not in handled:
                print(f"Handled {event_id}: {len(body)} bytes", flush=True)  # Your work goes here.
                handled.add(event_id)
        return 200

    def do_POST(self):
        self.send_response(self.receive())
        self.send_header("content-length", "0")
        self.end_headers()


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # Deliveries can arrive many at a time.


server = Server((HOST, PORT), Receiver)
print(f"Listening on http://{HOST}:{PORT}", flush=True)
server.serve_forever()
