"""From a delivery in the real Claude Code to one commit, with each command run as the skills give it."""

import json
import re

import pytest

from support import ROOT
from support.repos import commit_all, git, write
from support.scripted_api import as_written, bash, launch, say, use
from support.sessions_at_work import skill
from support.staged_work import LEDGER, audit_log, jamkit

FORMATTER = """import pathlib, re
path = pathlib.Path("app.py")
path.write_text(re.sub(r"([,+])", r"\\1 ", path.read_text().replace("'", '"')).replace("\\ndef", "\\n\\ndef"))
"""


def found(request):
    text = next(text for text, _ in reversed(request.results) if '"hunks"' in text)
    return json.JSONDecoder().raw_decode(text[text.index("{") :])[0]


def propose(host, proposals):
    """Type the bare command. Only what the command and the skill allow by themselves is allowed."""

    def answer(request):
        hunks = found(request)["hunks"]
        classified = [{"id": h["id"], "category": "accuracy", "confidence": "high", "summary": "fixed"} for h in hunks]
        common = {
            "enforcement": "judgement",
            "observed": "was fixed",
            "edit": "Fix it.",
            "rationale": "It was wrong.",
        }
        cited = [{**common, **proposals[h["path"]], "hunks": [h["id"]]} for h in hunks if h["path"] in proposals]
        content = json.dumps({"hunks": classified, "proposals": cited})
        return use("Write", file_path=found(request)["answer_file"], content=content)

    turns = [
        use("Skill", skill="abstract:self-improvement", args="--unless-active"),
        as_written("retrospect.py", {"<options>": "--unless-active"}),
        answer,
        as_written("record_learnings.py", {"<run>": lambda request: found(request)["run"]}),
        as_written("label_stats.py"),
        say("Tick what you want."),
    ]
    session = host.session("/improve-yourself", turns=turns, plugins=[ROOT], allow="")
    assert [text for text, failed in session.results if failed] == []
    return session


def apply(host, agent, drafts):
    """One agent drafts every proposal. Under the command's own permissions, all but the one write goes unasked."""

    def listed(request):
        return json.loads(request.results[0][0])

    def delegate(request):
        proposals = listed(request)["proposals"]
        assert agent in [each["agent"] for each in proposals]
        prompt = "\n".join(f"DRAFT {each['number']} {each['edits_file']}" for each in proposals)
        return launch(agent, prompt)

    def draft(number):
        def write_edits(request):
            path = re.search(rf"DRAFT {number} (\S+?\.json)", request.text)[1]
            return use("Write", file_path=path, content=json.dumps(drafts[number]))

        return [write_edits, as_written("preview_learnings.py --proposal", {"<number>": number})]

    def approvals(request):
        return re.search(r"--approved (.+)", request.results[-1][0])[1]

    engineer = [
        use("Read", file_path=str(ROOT / "agents/prompt-engineer.md")),
        *(turn for number in drafts for turn in draft(number)),
        say("Ready."),
    ]
    turns = [
        as_written("preview_learnings.py --json"),
        delegate,
        lambda request: use("Read", file_path=listed(request)["preview_file"]),
        say("Apply this diff?"),
        as_written("apply_learnings.py --yes", {"<approvals>": approvals}),
        say("Applied."),
    ]
    write_only = f'Bash(sh "{ROOT}/scripts/run.sh" apply_learnings.py *)'
    session = host.session(
        "/improve-yourself --apply", "yes", turns=turns, routes={"DRAFT ": engineer}, plugins=[ROOT], allow=write_only
    )
    assert (session.denials, [text for text, failed in session.results if failed]) == ([], [])
    for edits in drafts.values():
        assert f"+{edits['edits'][0]['suggested'].splitlines()[-1]}" in session.results[2][0]


def tick_all(project):
    learnings = project / ".context/learnings.md"
    learnings.write_text(learnings.read_text().replace("- [ ]", "- [x]"))


@pytest.mark.parametrize("formatter", ["shell", "hook"])
def test_a_plain_repository(host, project, config, job, formatter):
    skill(project, "alpha")
    beta = skill(project, "beta")
    write(project / "tidy.py", FORMATTER)
    if formatter == "hook":
        hook = {"matcher": "Edit", "hooks": [{"type": "command", "command": "python3 tidy.py"}]}
        write(project / ".claude/settings.json", json.dumps({"hooks": {"PostToolUse": [hook]}}))
    start, app = commit_all(project), project / "app.py"
    turns = [
        use("Skill", skill="alpha"),
        use("Write", file_path=str(app), content="def add(a,b):\n    return a+b\n"),
        use("Skill", skill="beta"),
        use("Edit", file_path=str(app), old_string="a+b\n", new_string="a+b\n\ndef hi(x):\n    return 'helo '+x\n"),
        *([bash("python3 tidy.py")] if formatter == "shell" else []),
        say("Done."),
    ]
    host.session(
        "Write it", lambda: app.write_text(app.read_text().replace("helo", "hello")), turns=turns, plugins=[ROOT]
    )

    keys = ("path", "start", "end", "added", "removed", "target", "diff")
    assert [[hunk[key] for key in keys] for hunk in job("retrospect", "--json", "--dry-run").json["hunks"]] == [
        ["app.py", 6, 6, 1, 1, ".claude/skills/beta/SKILL.md", '-    return "helo "+ x\n+    return "hello "+ x']
    ]

    session = propose(host, {"app.py": {}})
    assert "you edited 1 file that a skill delivered" in json.dumps(session.events)
    assert "- [ ] **#1 — .claude/skills/beta/SKILL.md — `accuracy`" in (project / ".context/learnings.md").read_text()
    assert len(next(config.glob("plugins/data/*/self-improvement/failure-labels.jsonl")).read_text().splitlines()) == 1
    assert git(project, "rev-parse", "HEAD") == start

    tick_all(project)
    apply(host, "abstract:prompt-engineer", {1: {"edits": [{"current": "Write it.", "suggested": "Spell it right."}]}})
    assert git(project, "log", "--format=%s", "--name-only", f"{start}..").split("\n") == [
        "fix(beta): Apply self-improvement — accuracy",
        "",
        ".claude/skills/beta/SKILL.md",
    ]
    assert "version: 1.1.0" in beta.read_text()
    assert job("retrospect", "--json").json["hunks"] == []


def test_a_staged_worktask_whose_plugin_is_installed_apart(host, project, home, job):
    plugin = jamkit(home / "jamkit")
    plugin_start = commit_all(plugin)
    host.install(plugin, "jamkit")
    write(project / "Makefile", "lint:\n")
    write(project / ".gitignore", ".context/\n")
    commit_all(project)
    write(project / ".context/state.json", json.dumps(LEDGER))
    audit_log(project)
    cook = [
        use("Write", file_path=str(project / "src/jar.py"), content="fill()\nprint('done')\n"),
        bash("git add -A && git commit -qm 'feat: jars' -m 'Agent: jamkit:cook' -m 'Stage: DV'"),
        say("Cooked."),
    ]
    host.session("Make jam", turns=[launch("jamkit:cook", "COOK"), say("Done.")], routes={"COOK": cook}, plugins=[ROOT])
    delivered = git(project, "rev-parse", "HEAD")
    write(project / "src/jar.py", "fill()\nlog('done')\n")
    for script in ("hooks/guard.sh", "skills/seal/scripts/lid.sh"):
        write(plugin / script, (plugin / script).read_text().replace("echo", "printf"))

    hunks = job("retrospect", "--json", "--dry-run").json["hunks"]
    assert [(hunk["path"], hunk["target"], hunk["file"]) for hunk in hunks] == [
        ("src/jar.py", "agents/cook.md", str(plugin / "agents/cook.md")),
        ("hooks/guard.sh", "hooks/guard.sh", str(plugin / "hooks/guard.sh")),
        ("skills/seal/scripts/lid.sh", "skills/seal/scripts/lid.sh", str(plugin / "skills/seal/scripts/lid.sh")),
    ]

    propose(host, {"src/jar.py": {"enforcement": "mechanical", "check": "checks/quiet.sh"}, "hooks/guard.sh": {}})
    tick_all(project)
    assert re.findall(r"\*\*#\d — (\S+)", (project / ".context/learnings.md").read_text()) == [
        "checks/quiet.sh",
        "hooks/guard.sh",
    ]
    check = [{"suggested": "! grep -rn 'print(' src"}, {"file": "Makefile", "suggested": "\tsh checks/quiet.sh"}]
    wiring = {"command": ["sh", "{check}"], "wired_in": "Makefile"}
    guard = [{"current": "#!/bin/sh", "suggested": "#!/bin/sh\nset -e"}]
    apply(host, "abstract:workflow-engineer", {1: {"edits": check, "check": wiring}, 2: {"edits": guard}})

    assert git(project, "log", "--format=", "--name-only", f"{delivered}..").split() == ["Makefile", "checks/quiet.sh"]
    assert git(plugin, "log", "--format=", "--name-only", f"{plugin_start}..") == "hooks/guard.sh"
    assert job("retrospect", "--json").json["hunks"] == []


def test_a_command_a_forked_skill_and_a_subagent_each_own_what_they_wrote(host, project, job):
    skill(project, "alpha")
    write(project / ".claude/commands/draft.md", "Draft it.")
    write(project / ".claude/skills/apart/SKILL.md", "---\ndescription: Forks.\ncontext: fork\n---\nFORKED")
    write(project / ".claude/agents/scribe.md", "---\nname: scribe\ndescription: Writes.\n---\nWrite.")
    commit_all(project)

    def writes(name):
        return [use("Write", file_path=str(project / name), content=f"{name}\n"), say("Done.")]

    delegating = [
        use("Skill", skill="alpha"),
        launch("general-purpose", "PLAIN"),
        launch("scribe", "NAMED"),
        say("Done."),
    ]
    routes = {"FORKED": writes("b.txt"), "PLAIN": writes("c.txt"), "NAMED": writes("d.txt")}
    host.session("/draft", "/apart", "go", turns=[*writes("a.txt"), *delegating], routes=routes, plugins=[ROOT])
    for path in project.glob("*.txt"):
        path.write_text("mine\n")

    owners = [(hunk["skill"], hunk["kind"]) for hunk in job("retrospect", "--json").json["hunks"]]
    assert owners == [("draft", "command"), ("apart", "skill"), ("alpha", "skill"), ("scribe", "agent")]
