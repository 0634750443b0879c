"""Drive the real Codex: a scratch home, a scrubbed environment, a dummy key and a scripted Responses API.

Each turn of a script is a shell command, as `{"shell": "ls"}`, or the text of a reply.
"""

import json
import os
import shutil
import socketserver
import subprocess
import tempfile
import threading
import uuid
from http.server import BaseHTTPRequestHandler

from support import ROOT
from support.host import TIMEOUT_SECONDS, relayed

CODEX = ROOT / "tests/node_modules/.bin/codex"

# With plugins on, a session would fetch the vendor's catalogue.
_CONFIG = """model_provider = "scripted"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
web_search = "disabled"
sandbox_mode = "danger-full-access"
analytics.enabled = false
feedback.enabled = false
otel = {exporter = "none", trace_exporter = "none", metrics_exporter = "none"}
features = {plugins = false, apps = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false}
model_providers.scripted = {name = "scripted", env_key = "SCRIPTED_KEY", wire_api = "responses"}
"""
_USAGE = {"input_tokens": 400, "output_tokens": 50, "total_tokens": 450}
_WITH_THE_RELAY = 'exec "$0" -c "model_providers.scripted.base_url=\\"$ANTHROPIC_BASE_URL/v1\\"" "$@"'


def run(home, cwd, *arguments, turns=()):
    """What Codex printed."""
    for folder in (".codex", "tmp"):
        (home / folder).mkdir(exist_ok=True)
    (home / ".codex/config.toml").write_text(_CONFIG)
    env = {
        "PATH": os.pathsep.join([os.path.dirname(shutil.which("node")), "/usr/bin", "/bin"]),
        "SHELL": "/bin/bash",
        "HOME": str(home),
        "CODEX_HOME": str(home / ".codex"),
        "TMPDIR": str(home / "tmp"),
        "SCRIPTED_KEY": "dummy",
    }
    with tempfile.TemporaryDirectory() as folder, socketserver.UnixStreamServer(f"{folder}/api", _Handler) as api:
        api.turns = list(turns)
        threading.Thread(target=api.serve_forever, args=(0.02,), daemon=True).start()
        command = relayed(f"{folder}/api", "sh", "-c", _WITH_THE_RELAY, CODEX, *arguments)
        try:
            done = subprocess.run(
                command, cwd=cwd, env=env, input="", capture_output=True, text=True, timeout=TIMEOUT_SECONDS
            )
        finally:
            api.shutdown()
    assert (done.returncode, api.turns) == (0, []), done.stderr
    return done.stdout


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        request = json.dumps(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        turn = self.server.turns.pop(0) if self.server.turns else "ok"
        response = {"id": f"resp_{uuid.uuid4().hex}"}
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in (
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": _item(turn, '"name": "exec",' in request)},
            {"type": "response.completed", "response": dict(response, usage=_USAGE)},
        ):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())


def _item(turn, code_mode):
    new = uuid.uuid4().hex
    if isinstance(turn, str):
        content = [{"type": "output_text", "text": turn}]
        return {"type": "message", "id": f"msg_{new}", "role": "assistant", "content": content}
    given = json.dumps({"cmd": turn["shell"]})
    if code_mode:
        script = f"text(await tools.exec_command({given}));"
        return {"type": "custom_tool_call", "call_id": f"call_{new}", "name": "exec", "input": script}
    return {"type": "function_call", "call_id": f"call_{new}", "name": "exec_command", "arguments": given}
