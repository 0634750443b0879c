"""A scripted stand-in for the Messages API, on a Unix socket so that it reaches into a network namespace.

A script is a list of turns. A turn is a block, a list of blocks, or a function from the request to either:

    say("hi")   use("Read", file_path="x")   bash("ls")   {"error": 400, "message": "boom"}   {"sleep": 2}

`routes` maps a marker to the turns for requests whose system prompt or first message holds it; that is how a
subagent gets its own turns. Requests past the end of the script, or with no tools, are answered "ok".
"""

import json
import re
import socketserver
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler

USAGE = {"input_tokens": 100, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300, "output_tokens": 1}
OUTPUT_TOKENS = 50


def say(text):
    return {"type": "text", "text": text}


def use(tool, **arguments):
    return {"type": "tool_use", "name": tool, "input": arguments}


def bash(command):
    return use("Bash", command=command)


def launch(agent, prompt="Go"):
    """The Agent tool, in the foreground."""
    return use("Agent", subagent_type=agent, description="Go", prompt=prompt, run_in_background=False)


def printed(pattern):
    """For a blank: what the conversation last held in that form."""
    return lambda request: re.findall(pattern, request.text)[-1]


def as_written(pattern, fill=None, append=""):
    """A turn that runs the command line matching `pattern` just as the model was given it, blanks filled in."""

    def turn(request):
        command = request.command(pattern)
        for blank, value in (fill or {}).items():
            assert blank in command, f"{blank!r} is not in {command!r}"
            command = command.replace(blank, str(value(request) if callable(value) else value))
        return bash(command + append)

    return turn


def _text(content):
    if isinstance(content, list):
        return "\n".join(_text(block.get("text") or block.get("content")) for block in content)
    return content or ""


class Request(dict):
    """What the model was sent."""

    @property
    def text(self):
        return "\n".join([_text(self.get("system")), *(_text(message["content"]) for message in self["messages"])])

    @property
    def results(self):
        """Each tool result so far, as (text, is_error)."""
        blocks = [b for m in self["messages"] if isinstance(m["content"], list) for b in m["content"]]
        return [(_text(b.get("content")), bool(b.get("is_error"))) for b in blocks if b["type"] == "tool_result"]

    def command(self, pattern):
        """The first line of a fenced block in the instructions that matches, continuation lines joined."""
        contents = [self.get("system"), *(m["content"] for m in self["messages"] if m["role"] != "assistant")]
        given = [c if isinstance(c, str) else _text([b for b in c or [] if b["type"] == "text"]) for c in contents]
        for block in re.findall(r"(?ms)^ *```(?:bash|sh)\n(.*?)^ *```", "\n".join(given)):
            for line in re.sub(r"\\\n\s*", "", block).splitlines():
                if re.search(pattern, line):
                    return line.strip()
        raise AssertionError(f"the model was given no command that matches {pattern!r}")


class ScriptedAPI(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, socket_path, turns=(), routes=None):
        super().__init__(str(socket_path), _Handler)
        self.turns = list(turns)
        self.routes = {marker: list(route) for marker, route in (routes or {}).items()}
        self.requests, self.failures = [], []
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def unused(self):
        return len(self.turns) + sum(map(len, self.routes.values()))

    def answer(self, request):
        opening = json.dumps([request.get("system"), request["messages"][:1]])
        with self._lock:
            self.requests.append(request)
            queue = next((route for marker, route in self.routes.items() if route and marker in opening), None)
            queue = queue or (self.turns if request.get("tools") else None)
            turn = queue.pop(0) if queue else say("ok")
        try:
            turn = turn(request) if callable(turn) else turn
        except Exception as failure:  # raised again in the test's own thread
            self.failures.append(failure)
            turn = say("the script failed")
        return turn if isinstance(turn, list) else [turn]

    def handle_error(self, request, client_address):
        """An interrupted client hangs up in mid-reply."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def _send(self, status, body, content_type="application/json"):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("request-id", _new_id("req"))
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def _refuse(self, status, message):
        self._send(status, {"type": "error", "error": {"type": "api_error", "message": message}})

    def do_GET(self):
        self._refuse(404, "not scripted")

    def do_POST(self):
        request = Request(json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}"))
        if self.path.split("?")[0] != "/v1/messages":
            return self._send(200, {"input_tokens": len(json.dumps(request)) // 4})
        blocks = []
        for step in self.server.answer(request):
            if "error" in step:
                return self._refuse(step["error"], step.get("message", "scripted"))
            if "sleep" in step:
                time.sleep(step["sleep"])
            else:
                blocks.append(dict(step, id=_new_id("toolu")) if step["type"] == "tool_use" else step)
        stop = "tool_use" if any(block["type"] == "tool_use" for block in blocks) else "end_turn"
        message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": request.get("model")}
        if not request.get("stream"):
            usage = dict(USAGE, output_tokens=OUTPUT_TOKENS)
            return self._send(200, dict(message, content=blocks, stop_reason=stop, usage=usage))
        events = _events(dict(message, content=[], stop_reason=None, usage=USAGE), blocks, stop)
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return self._send(200, stream, "text/event-stream")


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _events(message, blocks, stop):
    yield {"type": "message_start", "message": message}
    for index, block in enumerate(blocks):
        if block["type"] == "tool_use":
            start = dict(block, input={})
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        else:
            start, delta = dict(block, text=""), {"type": "text_delta", "text": block["text"]}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield {"type": "message_stop"}
