"""An agent without an SDK: HTTP+JSON only, no streaming, a bearer token. Each GetTask moves its task on one state."""

import json
import sys
import threading
import uuid
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "bare-agent-token-5f1c"
NEXT_STATE = {"TASK_STATE_SUBMITTED": "TASK_STATE_WORKING", "TASK_STATE_WORKING": "TASK_STATE_COMPLETED"}
tasks = {}


def status(state):
    now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
    return {"state": state, "timestamp": now.replace("+00:00", "Z")}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        if path == "/.well-known/agent-card.json":
            self.reply(200, CARD, {"Content-Type": "application/json", "Cache-Control": "max-age=60", "ETag": '"1"'})
        elif self.signed_in():
            self.get_task(path.removeprefix("/tasks/"))

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.signed_in():
            return
        if self.path != "/message:send":
            self.fail(400, "FAILED_PRECONDITION", "This agent only sends and gets.", "UNSUPPORTED_OPERATION")
            return
        task = {"id": str(uuid.uuid4()), "contextId": str(uuid.uuid4()), "status": status("TASK_STATE_SUBMITTED")}
        tasks[task["id"]] = {**task, "history": [json.loads(body)["message"]]}
        self.reply(200, {"task": task})

    def get_task(self, task_id):
        task = tasks.get(task_id)
        if not task:
            self.fail(404, "NOT_FOUND", "No such task.", "TASK_NOT_FOUND")
            return
        if state := NEXT_STATE.get(task["status"]["state"]):
            task["status"] = status(state)
        if state == "TASK_STATE_COMPLETED":
            task["artifacts"] = [{"artifactId": "echo", "parts": task["history"][0]["parts"]}]
        self.reply(200, task)

    def signed_in(self):
        if self.headers.get("Authorization") == f"Bearer {TOKEN}":
            return True
        error = {"code": 401, "status": "UNAUTHENTICATED", "message": "A bearer token is needed."}
        self.reply(401, {"error": error}, {"WWW-Authenticate": "Bearer"})
        return False

    def fail(self, code, name, message, reason):
        info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason, "domain": "a2a-protocol.org"}
        self.reply(code, {"error": {"code": code, "status": name, "message": message, "details": [info]}})

    def reply(self, code, body, headers=None):
        # HTTP/1.0 without a length, as http.server does by default: closing the connection ends the body.
        self.send_response(code)
        for name, value in {"Content-Type": "application/a2a+json", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
URL = f"http://127.0.0.1:{server.server_port}"
CARD = {
    "name": "Bare agent",
    "description": "Echoes a message.",
    "version": "1.0.0",
    "supportedInterfaces": [{"url": URL, "protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"}],
    "capabilities": {"streaming": False},
    "securitySchemes": {"token": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}},
    "securityRequirements": [{"schemes": {"token": {"list": []}}}],
    "defaultInputModes": ["text/plain"],
    "defaultOutputModes": ["text/plain"],
    "skills": [{"id": "echo", "name": "Echo", "description": "Echoes a message.", "tags": ["echo"]}],
}
threading.Thread(target=server.serve_forever, daemon=True).start()
print(URL, flush=True)
sys.stdin.read()
