"""Paths, tasks and flags, against real repositories."""

import json
import random

import pytest

from abstract.review import engine, script_options
from abstract.review.tree import Tree
from abstract.skill import discovery
from support.repos import git, write
from support.reviews import GOOD, HEADER, PROSE, STEPS, make_skill

PARSER = """import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--verbose")
jobs = parser.add_subparsers()
job = jobs.add_parser("join")
job.add_argument("-i", "--into", required=True)
job = jobs.add_parser("count")
raise SystemExit(parser.parse_args())
"""


def faults(project, text, **bundled):
    review = engine.review(discovery.at(make_skill(project / ".claude/skills", f"{GOOD}\n{text}\n", **bundled)))
    return [(finding.severity, finding.message) for finding in review.findings if finding.severity != "note"]


def commit(project):
    git(project, "add", "-A")
    git(project, "commit", "-qm", "Change")


@pytest.fixture
def history(project):
    git(project, "init", "-q")
    for name in (
        "tools/join.sh",
        "docs/order.md",
        "docs/forms.md",
        "out/report.md",
        "cache/pages.json",
        "web/src/a.ts",
        "apps/shop/src/cart.ex",
        "web/report.md",
    ):
        write(project / name, f"{name}\n" * 9)
    commit(project)
    git(project, "mv", "tools/join.sh", "tools/merge.sh")
    git(project, "rm", "-qr", "docs/order.md", "out", "cache", "apps")
    write(project / ".gitignore", "cache/\n")
    commit(project)
    git(project, "mv", "tools/merge.sh", "tools/bind.sh")
    commit(project)
    return project


def test_a_path_is_stale_only_on_strong_evidence(history):
    git(history, "mv", "docs/forms.md", "docs/fields.md")  # and not committed
    expected = {
        "Run `sh tools/join.sh`.": ("error", "`tools/join.sh` has moved to `tools/bind.sh`"),
        "Read `docs/order.md` first.": ("error", "`docs/order.md` does not exist any more"),
        "The fields: `docs/forms.md`": ("warning", "`docs/forms.md` has moved to `docs/fields.md`"),
        "```bash\n./tools/crop.sh a.pdf\n```": ("error", "`tools/crop.sh` does not exist"),
        "Write the summary to `out/report.md`, then read `out/report.md`.": None,
        "Read `Docs/order.md` first.": ("error", "`Docs/order.md` does not exist any more"),
        "Run `sh Tools/join.sh`.": ("error", "`Tools/join.sh` has moved to `tools/bind.sh`"),
        "**Page log**: `docs/order.md`\nRead `docs/order.md`.": ("error", "`docs/order.md` does not exist any more"),
        "Log each page in `docs/order.md`.\nRead `docs/order.md`.": None,
        "```bash\ncd out && ls\n```": None,
        "```bash\ncd apps/shop && ls\n```": ("error", "`apps/shop` does not exist any more"),
        "```bash\nmkdir -p apps/shop\ncd apps/shop\n```": None,
        "See `shop/src/cart.ex`.": ("warning", "`shop/src/cart.ex` does not exist any more"),
        "Write tests from the rules in `docs/order.md`.": ("warning", "`docs/order.md` does not exist any more"),
        "Write a list from the pages into `docs/order.md`.": None,
        'Be exact: "`shop/src/cart.ex:42` drops the total".': None,
        "Adapted from `docs/order.md`.": None,
        "Read `cache/pages.json`.": None,
        "| Artifact | Place |\n|---|---|\n| Summary | `out/report.md` |": None,
        "Read `docs/order.md` if it exists.": None,
        "`docs/order.md` was removed.": None,
        "Name a file, e.g. `docs/order.md`.": None,
        "```\nchanged docs/order.md\n```": None,
        "Edit `src/a.ts`, `src/never.ts` and/or [the fields](./docs/fields.md).": None,
    }
    assert {text: next(iter(faults(history, text)), None) for text in expected} == expected


def test_the_only_file_of_that_name_is_offered_where_git_saw_no_move(history):
    write(history / "guides/order.md", "Written afresh.\n")
    path = make_skill(history / ".claude/skills", f"{GOOD}Read `docs/order.md` first.\n")

    [finding] = engine.review(discovery.at(path)).findings

    assert (finding.cure, finding.edit) == ("Write `guides/order.md`, if that is meant.", None)


def test_a_namesake_that_was_there_all_along_is_another_file(history):
    path = make_skill(history / ".claude/skills", f"{GOOD}Read `out/report.md` first.\n")

    [finding] = engine.review(discovery.at(path)).findings

    assert finding.cure == "Correct the path, or remove what depends on it."


def test_what_another_skill_writes_is_not_stale(history):
    write(history / ".claude/commands/order.md", "Write the order to `docs/order.md`.")
    assert faults(history, "Read `docs/order.md` first, and look in `out/`.") == []


def test_a_long_text_is_held_to_the_project_only_if_it_names_a_part_of_it(project):
    write(project / "package.json", '{"scripts": {"test": ""}}')
    write(project / "src/merge.js", "")
    handbook = "Run `npm run type-check`.\n" + "\n" * 100
    assert faults(project, handbook) == []
    assert [severity for severity, _ in faults(project, handbook + "It is in `src/merge.js`.")] == ["error"]


def test_a_package_of_the_project_is_declared(project):
    write(project / "package.json", '{"dependencies": {"sharp": "1"}}')
    assert faults(project, "Run `node scripts/a.js`.", scripts__a_js="import sharp from 'sharp';\n") == []


def test_a_bundled_file_that_git_saw_move_is_named(history):
    faults(history, "", references__forms_md="# Forms\n")
    commit(history)
    git(history, "mv", ".claude/skills/merge-pdf/references/forms.md", ".claude/skills/merge-pdf/fields.md")
    commit(history)
    assert faults(history, "Read `references/forms.md`.") == [
        ("error", "`references/forms.md` has moved to `fields.md`")
    ]


def test_a_skill_that_is_not_the_projects_own_is_not_held_to_it(history):
    path = make_skill(history / "skills", GOOD + "Run `sh tools/join.sh`.\n")
    assert engine.review(discovery.at(path)).findings == []


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ("Run `npm run pdf:join`.", "pdf:join"),
        ("```bash\ncd web && pnpm --filter web stamp\n```", "stamp"),
        ("Run `make bind`.", "bind"),
        ("Run `npm run pdf:merge`, `yarn dev`, `pnpm install`, `pnpm playwright test` and `npm ci`.", None),
        ("Run `make check`, `make lint`, `make a.pdf` and `make up-db`, and make sure that they pass.", None),
        ('Add `"stamp": "node s.js"`, then run `npm run stamp`.', None),
        ("Run `npm run <script>` or `npm run test:*`.", None),
    ],
)
def test_tasks(project, text, absent):
    package = {"scripts": {"pdf:merge": ""}, "devDependencies": {"@playwright/test": "1"}}
    write(project / "package.json", json.dumps(package))
    write(project / "web/package.json", '\ufeff{"scripts": {"dev": ""}}')
    write(project / "Makefile", ".PHONY: bind\r\nX := 1\r\ncheck lint: a\r\n%.pdf: %.tex\r\nup-$(X):\r\n")
    assert [(severity, message.split("`")[-2]) for severity, message in faults(project, text)] == [
        ("error", absent)
    ] * bool(absent)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("join --into a.pdf \\\n  --force", "`merge.py` has no flag `--force`"),
        ("join a.pdf", "`merge.py` requires `--into`, which this leaves out"),
        ("join -i a.pdf --verb 2 | tee --append log", None),
        ("join --into=a.pdf", None),
        ("join ...", None),
        ("join --help", None),
        ("count", None),
    ],
)
def test_flags_of_a_python_script(project, arguments, message):
    text = f'```bash\npython3 "${{CLAUDE_SKILL_DIR}}/scripts/merge.py" {arguments}\n```'
    assert faults(project, text, scripts__merge_py=PARSER) == [("error", message)] * bool(message)


def test_flags_of_a_shell_script_unless_it_passes_them_on(project):
    script = 'set -e\ncase "$1" in\n  -i|--into) out=$2 ;;\nesac\n'
    text = "Run `sh scripts/merge.sh --into a --force`."
    assert faults(project, text, scripts__merge_sh=script) == [("warning", "`merge.sh` has no flag `--force`")]
    assert faults(project, text, scripts__merge_sh=script + 'qpdf "$@"\n') == []


def test_any_source_is_read_without_harm():
    chance, lines = random.Random(0), [*PARSER.splitlines(), "common(parser)", "\0", "(((", "job.add_argument()"]
    for _ in range(300):
        options = script_options.read("a.py", "\n".join(chance.choices(lines, k=6)))
        assert options is None or options.flags <= {"--help", "--verbose", "-i", "--into"}


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ("## Tools in `scripts/`\n\n- `merge.py` joins them.\n- `send.sh` mails the result.", "scripts/send.sh"),
        ("Run `python scripts/merge.py --output all.pdf --cover scripts/cover.tex`.", "scripts/cover.tex"),
        ("Run `python scripts/merge.py --output scripts/all.pdf`.", None),
        ("```\nmerge.py -> data.json\nscripts/merge.py  -> data.json\n```", None),
    ],
)
def test_bundled_files(project, text, absent):
    assert faults(project, text, scripts__merge_py="") == [("error", f"`{absent}` does not exist")] * bool(absent)


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (HEADER + "1. Run `git fetch --prune`.\n2. Run `git rebase origin/main`.\n", {"thin-instructions"}),
        (HEADER + PROSE + STEPS.partition("```")[0], {"no-example"}),
        (
            GOOD.replace(
                HEADER.split("\n")[2],
                "description: 複数のPDFファイルを結合してしおりを残す。「PDFをまとめて」等で起動。",
            ),
            set(),
        ),
    ],
)
def test_brief_texts_get_notes_and_no_more(project, text, notes):
    assert {finding.rule for finding in engine.review(discovery.at(make_skill(project, text))).findings} == notes


def test_a_body_may_hand_over_to_a_file_that_holds_the_instructions(project):
    write(project / "docs/merging.md", PROSE)
    path = make_skill(project / ".claude/skills", HEADER + "Read and follow `docs/merging.md`.\n")
    assert engine.review(discovery.at(path)).findings == []


def test_the_index_agrees_with_the_disk(project):
    write(project / "a/File.md", "")
    (project / "a/link").symlink_to("File.md")
    (project / "a/lost").symlink_to("nothing")
    (project / "b").symlink_to("a")
    names = ["a", "a/", "a/..", "a/File.md", "a/file.md", "a/link", "a/lost", "b/File.md", "a/File.md/x", "c/d", "a/é"]
    tree = Tree()
    assert [tree.exists(f"{project}/{name}") for name in names] == [(project / name).exists() for name in names]
