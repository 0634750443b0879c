"""Which failed shell calls are the fault of the text, on which line, and what fixed them."""

import pytest

from abstract.runs.judging.judge import judge
from support.judged import BASE, CWD, against, failed, fenced, ok, tool, trace

NO_FLAG = "error: unknown option '--fast'"
NO_SCRIPT = "python3: can't open file '{}': [Errno 2] No such file or directory"


def traceback(path, last):
    return f'Traceback (most recent call last):\n  File "{path}", line 3, in <module>\n    main()\n{last}'


@pytest.mark.parametrize(
    "blank",
    [
        *("<file>", "<the input file>", '"<file>"', "{file}", "{{ file }}", "[file]", "$FILE", '"${FILE}"', "FILE"),
        *("INPUT_FILE", "path/to/file.csv", "your-file.csv", "example.csv", "...", "%FILE%", "$(pick)", ""),
    ],
)
def test_a_wrong_flag_is_traced_through_any_placeholder(blank):
    one = trace(fenced(f"tabulate --fast {blank}"), failed("tabulate --fast data/q3.csv", NO_FLAG))
    assert [(mark.signature, mark.line) for mark in against(one)] == [("broken-command:refused tabulate --fast", 4)]


# The text's command, what was run if that differs, and what it printed.
BROKEN = [
    ("tab --fast", "cd /srv && tab --fast | head -5", NO_FLAG),
    ("make && tab --fast | sort", "", NO_FLAG),
    ("tab --fast=<n>", "tab --fast=3", NO_FLAG),
    ("tab [--fast] <file>", "tab --fast a", NO_FLAG),
    ("$ tab --fast", "DEBUG=1 timeout 30 tab --fast", NO_FLAG),
    ('OUT="$(tab --fast)"', "", NO_FLAG),
    ("for f in *; do tab --fast $f; done", "", NO_FLAG),
    ("tab --fast 2>/dev/null || true", "tab --fast", NO_FLAG),
    ("git log --onlyone <ref>", "git -C /srv log --onlyone v1", "fatal: unrecognized argument: --onlyone"),
    ("git commit --sign-of", "", "error: unknown option `sign-of'\nusage: git commit [-a]"),
    ("tab --fast <file>", "tab --fast a", "Error: unknown flag"),
    ("tab --fast", "", f"lib/old.py:3: DeprecationWarning: no\n{NO_FLAG}"),
    ("tab --env stage", "", "Error: environment stage does not exist"),
    ("just docs", "", "error: no such task docs"),
    ("cd backend && npm test", "", "bash: line 1: cd: backend: No such file or directory"),
    ("git stauts", "", "git: 'stauts' is not a git command. See 'git --help'."),
    ("git diff master...HEAD", "", "fatal: ambiguous argument 'master...HEAD': unknown revision or path"),
    ("gh pr view <n> --json title,checks", "gh pr view 4 --json title,checks", 'Unknown JSON field: "checks"'),
    ("gh pr list --mine", "", "unknown flag: --mine\n\nUsage:  gh pr list [flags]"),
    ("kube deploy <app>", "kube deploy web", 'Error: unknown command "deploy" for "kube"'),
    ("grep -oP '<pattern>' <file>", "grep -oP 'a+' x", "grep: invalid option -- P"),
    ("date -d yesterday", "", "date: illegal option -- d"),
    ("go test -cover-all ./...", "", "flag provided but not defined: -cover-all"),
    ("cargo build --quick", "", "error: unexpected argument '--quick' found"),
    ("npm run typecheck", "", 'npm error Missing script: "typecheck"'),
    ("pnpm typecheck", "", 'ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "typecheck" not found'),
    ("make docs", "", "make: *** No rule to make target 'docs'.  Stop."),
    ("pytest --cov=src", "", "ERROR: usage: pytest [options]\npytest: error: unrecognized arguments: --cov=src"),
    ("pytest tests/unit", "", "ERROR: file or directory not found: tests/unit"),
    ("ruff --fix .", "", "error: `ruff <path>` has been removed. Use `ruff check <path>` instead.\nunknown: --fix"),
    ("pdftotext <pdf>", "pdftotext a.pdf", "/bin/bash: line 1: pdftotext: command not found"),
    ("pdftotext <pdf>", "pdftotext a.pdf", "(eval):1: command not found: pdftotext"),
    ("pdftotext <pdf>", "pdftotext a.pdf", "sh: 1: pdftotext: not found"),
    ("pdftotext <pdf>", "pdftotext a.pdf", "'pdftotext' is not recognized as an internal or external command,"),
    ("python scripts/a.py", "", "bash: python: command not found"),
    ("python3 -m tabkit <file>", "python3 -m tabkit a", "/usr/bin/python3: No module named tabkit"),
    ("python3 scripts/a.py <file>", "python3 scripts/a.py x", NO_SCRIPT.format(f"{CWD}/scripts/a.py")),
    ("python3 scripts/a.py", f"python3 {BASE}/scripts/a.py", NO_SCRIPT.format(f"{BASE}/scripts/a.py")),
    ("python3 scripts/a.py", f"cd {BASE} && python3 scripts/a.py", NO_SCRIPT.format(f"{BASE}/scripts/a.py")),
    ("python3 {baseDir}/scripts/a.py", f"python3 {BASE}/scripts/a.py", NO_SCRIPT.format(f"{BASE}/scripts/a.py")),
    ('python3 "$CLAUDE_PLUGIN_ROOT/a.py"', "", NO_SCRIPT.format("/a.py")),
    ("bash ~/bin/sync.sh", "", "bash: /home/dev/bin/sync.sh: No such file or directory"),
    ("./scripts/sync.sh", "", "bash: ./scripts/sync.sh: Permission denied"),
    ("./scripts/sync.sh", "", "/bin/bash: line 1: ./scripts/sync.sh: Permission denied"),
    ("./scripts/sync.sh", "", "/bin/bash: line 1: ./scripts/sync.sh: cannot execute: required file not found"),
    ("node tools/gen.js", "", f"Error: Cannot find module '{CWD}/tools/gen.js'\n    at Module._load"),
    ("uv run a.py --mode quick", "", "a.py: error: argument --mode: invalid choice: 'quick' (choose from 'full')"),
    ("python3 a.py <file>", "python3 a.py x", "a.py: error: the following arguments are required: --out"),
    ("tab --config conf/tab.yml", "", "Error: config file conf/tab.yml does not exist"),
    ("tab --config conf/tab.yml", "", "tab: cannot read 'conf/tab.yml'"),
    ("sed -i 's/<old>/<new>/' <file>", "sed -i 's/a/b/' x.md", 'sed: 1: "x.md": extra characters at the end of x'),
    ("jq '{a: .b // .c}' <file>", "jq '{a: .b // .c}' x", "jq: error: syntax error, unexpected //"),
    ("jq '{\n  id: .first // .second, n: 1\n}'", "jq -c '{\nid: .first // .second, n: 1\n}'",
     "jq: error: syntax error, unexpected // at line 2:\nid: .first // .second, n: 1\njq: 1 compile error"),
    ("echo ${name,,} | tab", "", "(eval):1: bad substitution"),
    ("sleep 120", "sleep 120; gh run list", "<tool_use_error>Blocked: sleep 120 followed by: gh run list"),
    ("tab --fast", "tab --fast && other --fast", NO_FLAG),
    ("git log --fast", "git diff --fast; git log --fast", f"{NO_FLAG}\nusage: git log"),
    ("tab --fast", "", '''{"error": "unknown flag '--fast'"}'''),
    ("./ship.sh <app>", "./ship.sh web", "Usage: ship.sh <app> <env>"),
    (f"{BASE}/a.sh", "", f"{BASE}/a.sh: line 4: jq: command not found"),
]  # fmt: skip


@pytest.mark.parametrize(("given", "ran", "output"), BROKEN)
def test_a_broken_command_counts(given, ran, output):
    one = trace(fenced(given), failed(ran or given, output))
    assert [(mark.kind, mark.line) for mark in against(one)] == [("broken-command", 4)]
    assert judge(one).outcome == "failure"


NOT_THE_TEXT = [
    ("pytest -q", "", "FAILED tests/test_a.py::test_x - FileNotFoundError: No such file: 'a'\n1 failed, 3 passed"),
    ("pytest tests/", "", "E   ModuleNotFoundError: No module named 'tests'\n1 error in 0.1s"),
    ("npm test", "", "FAIL src/a.test.js\n  ● rejects unknown option 'test'\nTests: 1 failed"),
    ("npm run lint", "", "  3:1  error  'lint' is not defined  no-undef\n\n✖ 1 problem (1 error)"),
    ("npm run build", "", "src/a.ts(3,1): error TS2304: Cannot find name 'build'."),
    ("npm run build", "", "Error: Cannot find module './missing'\nnpm error Lifecycle script `build` failed"),
    ("go build ./...", "", "./main.go:4:2: unknown field build in struct literal"),
    ("go vet ./...", "", "vet: ./a.go:9:2: too many arguments in call to run"),
    ("cargo build", "", "error[E0425]: cannot find value `build` in this scope"),
    ("ruff check .", "", "a.py:1:1: F821 Undefined name `check`\nFound 1 error."),
    ("mypy src", "", "src/a.py:3: error: Too many arguments for \"run\"  [call-arg]"),
    ("make test", "", "test_a: expected 1, got 2\nmake: *** [Makefile:4: test] Error 1"),
    ("bash -n deploy.sh", "", "deploy.sh: line 3: syntax error near unexpected token `fi'"),
    ("terraform validate", "", "Error: Missing required argument\n\n  on main.tf line 3"),
    ("terraform plan", "", 'Error: Unsupported argument\n  on main.tf line 3: An argument named "x" is not expected'),
    ("python3 app.py", "", traceback(f"{CWD}/app.py", "NameError: name 'x' is not defined")),
    (f"python3 {BASE}/check.py <f>", f"python3 {BASE}/check.py a.md", "a.md: invalid heading on line 3"),
    (f"python3 {BASE}/check.py <f>", f"python3 {BASE}/check.py a.md", "check.py: error: invalid input a.md"),
    ("tab <file>", "tab --fast a.csv", NO_FLAG),
    ("tab --wide <file>", "tab --wide --fast a.csv", NO_FLAG),
    ("tab --wide <file>", "tab --wide b.csv", "tab: b.csv: No such file or directory"),
    ("tab --out <dir> <file>", "tab a.csv", "tab: error: the following arguments are required: --out"),
    ("tab --format <format>", "tab --format xls", "tab: error: argument --format: invalid choice: 'xls'"),
    ("tab --fast", "other --fast", NO_FLAG),
    ("git push --fast", "git pull --fast", NO_FLAG),
    ("gh pr view --fast", "gh pr list --fast", NO_FLAG),
    ("python3 scripts/a.py", "python scripts/a.py", "bash: python: command not found"),
    ("python3 scripts/a.py", "python3 script/a.py", NO_SCRIPT.format(f"{CWD}/script/a.py")),
    ("python3 scripts/a.py", "cd /tmp && python3 scripts/a.py", NO_SCRIPT.format("/tmp/scripts/a.py")),
    (f"python3 {BASE}/a.py", "python3 a.py", NO_SCRIPT.format(f"{CWD}/a.py")),
    ("cd project && npm test", "", "bash: line 1: cd: project: No such file or directory"),
    ("npm test", "", "jest: unknown option '--old'"),
    ("git checkout <branch>", "git checkout dev", "error: pathspec 'dev' did not match any file(s) known to git"),
    ("git push origin HEAD", "", "fatal: 'origin' does not appear to be a git repository"),
    ("git push", "", "git@example.com: Permission denied (publickey)."),
    ("git status", "", "fatal: not a git repository (or any of the parent directories): .git"),
    ("git commit -m <message>", "git commit -m x", "nothing to commit, working tree clean"),
    ("git rev-parse --abbrev-ref @{u}", "", "fatal: no upstream configured for branch 'x'"),
    ("git rev-parse --verify main", "", "fatal: Needed a single revision"),
    ("git describe --tags", "", "fatal: No names found, cannot describe anything."),
    ("git diff HEAD~1", "", "fatal: ambiguous argument 'HEAD~1': unknown revision or path not in the working tree."),
    ("gh pr view --json url", "", 'no pull requests found for branch "x"'),
    ("gh api repos/{owner}/{repo}", "gh api repos/a/b", "gh: Not Found (HTTP 404)"),
    ("docker ps", "", "Cannot connect to the Docker daemon at unix:///var/run/docker.sock."),
    ("which pandoc", "", "pandoc not found"),
    ("brew install pandoc\npandoc <file>", "pandoc a.md", "bash: pandoc: command not found"),
    ("pandoc --version", "", "bash: pandoc: command not found"),
    ("test -f .nvmrc", "", ""),
    ("ls docs/adr", "", "ls: cannot access 'docs/adr': No such file or directory"),
    ("fd <x> || find . -name <x>", "fd a", "bash: fd: command not found"),
    ("if tab run; then echo yes; fi", "", "bash: tab: command not found"),
    ("# Wrong\ntab --fast\n\n# Right\ntab --quick", "tab --fast", NO_FLAG),
    ("git diff --staged", "git status --staged && git diff --staged", "unknown option `staged'\nusage: git status"),
    ("git diff --staged", "git status --staged && git diff --staged", "error: unknown option `staged'"),
    ("tab --fast", "other --fast && tab --fast", NO_FLAG),
    ("tab --fast", "tab --fast; other --fast", f"other: {NO_FLAG}"),
    ("tab run <x>", "tab add && tab run a", "tab: error: the following arguments are required: name"),
    ("check <x>", "check a", '{\n  "status": "fail",\n  "message": "Missing required file: a/b.yaml"\n}'),
    ("check src/a", "", '{"findings": [{"message": "src/a: unknown key, missing argument"}]}'),
    ("check <x>", "check a", "Missing required section: Usage"),
    ("./sync.sh", "", "bash: ./sync.sh: Operation not permitted"),
    ("# tab --fast\ntab", "tab --fast", NO_FLAG),
]  # fmt: skip


@pytest.mark.parametrize(("given", "ran", "output"), NOT_THE_TEXT)
def test_the_work_the_model_and_probes_do_not_count(given, ran, output):
    judgement = judge(trace(fenced(given), failed(ran or given, output)))
    assert (judgement.outcome, [mark.kind for mark in judgement.marks]) == ("success", ["tool-error"])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Intro.\n\n1. Run `tab --fast <file>` first.", 3),
        ("| Step | Command |\n|---|---|\n| Go | `tab --fast` |", 3),
        ("Run tab --fast on the file.", 1),
        ("Like so:\n\n    tab --fast FILE", 3),
        ("Steps:\n     a. DEBUG=1 tab --fast {file}", 2),
        ("- Step:\n  ```\n  tab --fast\n  ```", 3),
        ("~~~console\n$ tab --fast\nit's done\n~~~", 2),
        ("Run `tab <file>`.\n\nAdd `--fast` for big files.", 3),
        ("Run `tab --wide`.\nThen `tab --fast <file>`.\nLast, `tab --fast --all --dry`.", 2),
        ("If it is not cached, run `tab --fast`.", 1),
        ("Do not skip this: `tab --fast`", 1),
        ("先运行 `tab --fast <文件>`。", 1),
        ("Never run `tab --fast`; use `tab`.", None),
        ("Use `tab --quick` instead of `tab --fast`.", None),
        ("Avoid:\n```\ntab --fast\n```", None),
        ("```python\ntab --fast\n```", None),
    ],
)
def test_where_a_text_gives_a_command(text, line):
    assert [mark.line for mark in against(trace(text, failed("tab --fast a", NO_FLAG)))] == ([line] if line else [])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_command_over_several_lines_is_quoted_whole(newline):
    text = fenced("# Convert\necho start\ntab <file> \\\n  --wide \\\n  --fast\necho end")
    (mark,) = against(trace(text.replace("\n", newline), failed("tab a --wide --fast", NO_FLAG)))
    assert (mark.line, mark.quote) == (6, "tab <file> \\\n  --wide \\\n  --fast")


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Run `tab scan`.\nIf `tab` is not installed, stop and say so.", False),
        ("If it is available, run `tab scan`.", False),
        ("Check whether the tool is there:\n\n```\ntab scan\n```", False),
        ("Run `tab scan`.\nIf it finds problems, fix them.", True),
        ("If there are changes, run `tab scan`.", True),
        ("1. Read the notes if they exist.\n2. Run `tab scan`.", True),
    ],
)
def test_a_missing_program_is_excused_where_the_text_allows_for_it(text, counts):
    assert bool(against(trace(text, failed("tab scan", "bash: tab: command not found", 127)))) == counts


@pytest.mark.parametrize(
    ("command", "output", "counts"),
    [
        ("tab --fast 2>&1 | head", NO_FLAG, True),
        ("tab --fast; echo done", f"{NO_FLAG}\ndone", True),
        ("tab --fast", NO_FLAG, False),
        ("tab --fast | head", "warning: unknown option '--fast' ignored", False),
        ("tab --fast && git diff", "+    fail(\"unknown option '--fast'\")", False),
    ],
)
def test_an_error_behind_exit_code_0(command, output, counts):
    assert bool(against(trace(fenced("tab --fast"), ok(command, output)))) == counts


def test_a_word_that_the_person_passed_in_is_not_the_texts():
    call = failed("tab notes.csv", "tab: notes.csv: No such file or directory")
    assert not against(trace(fenced("tab notes.csv"), call, inserted="notes.csv"))
    assert against(trace(fenced("tab notes.csv"), call))


@pytest.mark.parametrize(
    ("command", "output", "later", "fix"),
    [
        ("tab --fast a", NO_FLAG, ["tab --help", "ls", "tab --quick a", "tab --quick b"], "tab --quick a"),
        ("tab --fast a", NO_FLAG, ["git status"], ""),
        ("tab --fast -h a", NO_FLAG, ["tab -h", "tab --quick -h a"], "tab --quick -h a"),
        ("git lgo -3", "git: 'lgo' is not a git command.", ["git status", "git log -3"], "git log -3"),
        ("tab --fast a", NO_FLAG, ["tab --fast a 2>/dev/null || true"], ""),
        ("git log --fast", NO_FLAG, ["git status", "git log --oneline"], "git log --oneline"),
        ("npm run tests", 'npm error Missing script: "tests"', ["npm run", "npm run test"], "npm run test"),
        ("npm run check", 'npm error Missing script: "check"', ["npm run build"], ""),
        ("python a.py", "bash: python: command not found", ["which python3", "python3 a.py"], "python3 a.py"),
        ("python3 a.py x", NO_SCRIPT.format("/p/a.py"), ["cat a.py", "python3 /skill/a.py x"], "python3 /skill/a.py x"),
        ("python3 gen.py x", NO_SCRIPT.format("/p/gen.py"), ["ls x", "python3 make.py x"], "python3 make.py x"),
        ("rg TODO src", "bash: rg: command not found", ["grep -r TODO src"], "grep -r TODO src"),
        ("tsc", "bash: tsc: command not found", ["npm view tsc", "npx tsc"], "npx tsc"),
        ("./a.sh", "bash: ./a.sh: Permission denied", ["chmod +x a.sh", "./a.sh"], "chmod +x a.sh\n./a.sh"),
    ],
)  # fmt: skip
def test_the_call_that_did_the_same_job_is_the_fix(command, output, later, fix):
    judgement = judge(trace(fenced(command), failed(command, output), *map(ok, later)))
    assert (judgement.outcome, judgement.marks[0].fix) == ("partial" if fix else "failure", fix)


def test_an_unfamiliar_error_counts_once_another_form_of_the_command_works():
    text, first = fenced("ship --env prod <app>"), failed("ship --env prod web", "ship: say production, please")
    assert not against(trace(text, first))
    assert against(trace(text, first, ok("ship --env production web")))[0].fix == "ship --env production web"
    assert not against(trace(text, first, tool("Edit", file_path="ship.yml"), ok("ship --env production web")))
    assert not against(trace(text, first, ok("ship --env prod api")))


@pytest.mark.parametrize(
    ("command", "output", "retry", "counts"),
    [
        ("tab export --legacy", "boom", "tab export", True),
        ("git commit -m x", "pre-commit: trailing space", "git commit -m x --no-verify", False),
        ("prettier --check .", "Style issues. Run with --write to fix.", "prettier --write .", False),
        ("git merge --ff-only main", "fatal: Not possible to fast-forward", "git merge main", False),
        ("git branch -d old", "error: not fully merged; run git branch -D old", "git branch -D old", False),
        ("tab export", "the server is busy", "tab export --wait", False),
    ],
)
def test_getting_round_a_check_does_not_make_the_command_wrong(command, output, retry, counts):
    assert bool(against(trace(fenced(command), failed(command, output), ok(retry)))) == counts


@pytest.mark.parametrize(("advice", "counts"), [("", True), ("If it refuses, ask, and then add `--keep`.\n", False)])
def test_a_refusal_whose_flag_the_text_offers_was_foreseen(advice, counts):
    refused = failed("patcher apply notes", "notes is generated. Add --keep to change this copy.")
    run = trace(fenced("patcher apply notes") + advice, refused, ok("patcher apply notes --keep"))

    assert bool(against(run)) == counts


@pytest.mark.parametrize(
    ("skill", "code", "counts"),
    [("abstract:skill-improver", 1, False), ("abstract:skill-improver", 2, True), ("a", 1, True)],
)
def test_a_refusal_by_one_of_our_own_scripts_is_its_answer(skill, code, counts):
    command = 'sh "/plugin/scripts/run.sh" preview.py apply_plan plan.md'
    refused = failed(command, "abstract: nothing was changed: a.md is outside jam. Widen it with --root.", code)

    assert bool(against(trace(fenced(command), refused, ok(f"{command} --root ."), skill=skill))) == counts


def test_a_bundled_script_that_had_to_be_edited_was_broken():
    command = f"{BASE}/setup.sh init"
    first, edit = failed(command, "cannot continue"), tool("Edit", file_path=f"{BASE}/setup.sh")
    assert not against(trace(fenced(command), first, tool("Edit", file_path=f"{CWD}/a.py"), ok(command)))
    assert against(trace(fenced(command), first, edit, ok(command)))[0].fix == f"Edit {BASE}/setup.sh\n{command}"


def test_a_script_that_ran_earlier_is_not_missing():
    lost = failed("./run.sh b", "bash: ./run.sh: No such file or directory")
    assert not against(trace(fenced("./run.sh <step>"), ok("./run.sh a"), ok("cd /tmp"), lost))
