"""Drive the real Claude Code: a scratch home, a scrubbed environment, a dummy key and a scripted API."""

import contextlib
import functools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple

from support import ROOT
from support.scripted_api import ScriptedAPI

CLAUDE = Path(os.environ.get("TEST_CLAUDE") or ROOT / "tests/node_modules/.bin/claude")
TIMEOUT_SECONDS = 180


class Session(NamedTuple):
    events: list  # Claude Code's stream-json output
    requests: list  # what the model was sent

    @property
    def answers(self):
        return [event.get("result") for event in self.events if event["type"] == "result"]

    @property
    def results(self):
        """The main conversation's tool results, as (text, is_error)."""
        return [request for request in self.requests if request.get("tools")][-1].results

    @property
    def denials(self):
        return [denial for event in self.events for denial in event.get("permission_denials", [])]


@functools.cache
def _namespace():
    """The prefix that leaves a command only loopback, where the system allows it."""
    prefix = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    works = shutil.which("unshare") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0
    return [*prefix, "env", "NEW_NETWORK_NAMESPACE=1"] if works else []


def relayed(socket, *command):
    """The command, with the API at `socket` as all that it can reach."""
    relay = Path(__file__).with_name("relay.py")
    return [str(part) for part in (*_namespace(), sys.executable, "-I", relay, socket, *command)]


class Host:
    def __init__(self, home, project):
        self.project = project
        (home / "tmp").mkdir(exist_ok=True)
        tools = [Path(sys.executable).parent, CLAUDE.parent, Path(shutil.which("git")).parent, "/usr/bin", "/bin"]
        self.env = {
            "PATH": os.pathsep.join(map(str, tools)),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "CODEX_HOME": str(home / ".codex"),
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "ABSTRACT_NO_INSTALL": "1",
        }

    def run(self, *command, turns=(), routes=None):
        """Run any command (`claude plugin …`, or a script that calls it) with the scripted API in reach."""
        with self._start(command, turns, routes) as (process, api):
            out, err = process.communicate("")
        result = subprocess.CompletedProcess(command, process.returncode, out, err)
        result.requests = api.requests
        return result

    def install(self, marketplace, plugin="abstract"):
        """In two steps, which every supported release knows."""
        name = json.loads((marketplace / ".claude-plugin/marketplace.json").read_text())["name"]
        for step in (("marketplace", "add", marketplace), ("install", f"{plugin}@{name}")):
            result = self.run(CLAUDE, "plugin", *step)
            assert result.returncode == 0, result.stdout + result.stderr

    def session(self, *prompts, turns=(), routes=None, allow="Skill,Bash,Agent,Read,Write,Edit", plugins=(), flags=()):
        """One print-mode session. A prompt that is a function is called between turns, as the user's own action."""
        command = [CLAUDE, "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        command += [part for plugin in plugins for part in ("--plugin-dir", plugin)]
        command += [*flags, *(["--allowedTools", allow] if allow else [])]
        events = []
        with self._start(command, turns, routes, stderr=subprocess.STDOUT) as (process, api):
            for prompt in prompts:
                if callable(prompt):
                    prompt()
                    continue
                message = {"type": "user", "message": {"role": "user", "content": prompt}}
                print(json.dumps(message), file=process.stdin, flush=True)
                events += _read_events(process, until="result")
            process.stdin.close()
            events += _read_events(process)
            process.wait()
        session = Session(events, api.requests)
        assert not api.unused, f"{api.unused} scripted turns were never asked for: {session.answers}"
        return session

    @contextlib.contextmanager
    def _start(self, command, turns, routes, stderr=subprocess.PIPE):
        # Not under the test's own folder, whose name can overrun a socket path.
        with tempfile.TemporaryDirectory() as folder, ScriptedAPI(f"{folder}/api", turns, routes) as api:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr, "encoding": "utf-8"}
            arguments = relayed(f"{folder}/api", *command)
            with subprocess.Popen(
                arguments, cwd=self.project, env=self.env, start_new_session=True, **pipes
            ) as process:
                watchdog = threading.Timer(TIMEOUT_SECONDS, os.killpg, (process.pid, signal.SIGKILL))
                watchdog.start()
                try:
                    yield process, api
                finally:
                    watchdog.cancel()
                    if process.poll() is None:
                        os.killpg(process.pid, signal.SIGKILL)
                    api.shutdown()
        if api.failures:
            raise api.failures[0]


def _read_events(process, until=None):
    events = []
    for line in process.stdout:
        events.append(json.loads(line) if line.startswith("{") else {"type": "stderr", "text": line})
        if events[-1]["type"] == until:
            break
    return events
