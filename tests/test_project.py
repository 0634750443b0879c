"""Rules that hold for the whole tree."""

import ast
import json
import re
import shlex

import pytest

import abstract
from abstract import cli
from abstract.skill import frontmatter
from support import ROOT

LIBRARY = ROOT / "lib/abstract"
# A part imports only from the rows below its own.
ROWS = [
    "__main__",
    "cli",
    "jobs hooks",
    "report team doctor",
    "improve quality retro verify",
    "changes",
    "review runs workplan",
    "improvement_memory performance_tracker",
    "plan",
    "skill store memory",
    "crashes schemas settings git",
    "packages files",
    "terminal",
    "errors paths clock markup redaction workers linediff",
]
PROMPTS = sorted([*ROOT.glob("commands/*.md"), *ROOT.glob("skills/*/SKILL.md"), *ROOT.glob("agents/*.md")])
GRANT = re.compile(r'Bash\(python3 "\$\{CLAUDE_PLUGIN_ROOT\}/scripts/(\w+)\.py"(?: \*)?\)')


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def flags(job):
    return {flag for action in cli.build_parser(job, job)._actions for flag in action.option_strings}


def test_imports_point_down():
    depth = {part: row for row, parts in enumerate(ROWS) for part in parts.split()}
    upward = []
    for path in set(LIBRARY.rglob("*.py")) - {LIBRARY / "__init__.py"}:
        own = path.relative_to(LIBRARY).parts[0].removesuffix(".py")
        others = {name.split(".")[1] for name in imported(path) if name.startswith("abstract.")} - {own, "__version__"}
        upward += [f"{path.relative_to(LIBRARY)} imports {other}" for other in others if depth[other] <= depth[own]]
    assert upward == []


def test_third_party_packages_come_only_through_require():
    direct = [
        p.name for p in LIBRARY.rglob("*.py") for n in imported(p) if n.split(".")[0] in ("yaml", "git", "jsonschema")
    ]
    assert direct == []


def test_each_job_has_a_script_and_bats_cases():
    assert sorted(path.stem for path in ROOT.glob("scripts/[!_]*.py")) == cli.job_names()
    assert sorted(set(cli.job_names()) - {path.stem for path in ROOT.glob("tests/cli/*.bats")}) == []


@pytest.mark.parametrize("name", cli.job_names())
def test_the_example_in_each_help_is_a_valid_call(name):
    parser = cli.build_parser(name, "job")
    example = parser.format_help().split("example:\n  job")[1]
    assert parser.parse_args(shlex.split(re.split(r" [<>|] ", example)[0]))


@pytest.mark.parametrize("path", PROMPTS, ids=lambda path: str(path.relative_to(ROOT)))
def test_nothing_that_writes_to_a_skill_or_spends_money_is_approved_in_advance(path):
    """Every such job asks for `--yes`, so that flag is what marks one."""
    granted = frontmatter.parse(path.read_text()).values.get("allowed-tools") or []
    for grant in re.findall(r"\w+(?:\([^)]*\))?", granted) if isinstance(granted, str) else granted:
        script = GRANT.fullmatch(grant)
        if script:
            assert "--yes" not in flags(script[1])
        else:
            assert re.fullmatch(
                r"Read\(.+\)|Skill\(abstract:[\w-]+\)|Edit\(.*\.(context|abstract)/.*\.(json|yaml)\)", grant
            )


def test_only_jobs_that_ask_for_consent_can_reach_the_applier():
    def reaches(module, seen):
        path = LIBRARY.parent.joinpath(*module.split(".")).with_suffix(".py")
        if module in seen or not path.is_file():
            return False
        seen.add(module)
        writes = re.search(r"\b(applier\.apply|undo\.revert|backups\.carry_out)\(", path.read_text())
        modules = {
            part for name in imported(path) for part in (name, name.rpartition(".")[0]) if ".changes." not in name
        }
        return bool(writes) or any(reaches(each, seen) for each in modules if each.startswith("abstract."))

    writers = {name for name in cli.job_names() if reaches(f"abstract.jobs.{name}", set())}
    assert {"apply_plan", "undo", "quality_loop"} <= writers
    assert [name for name in writers if "--yes" not in flags(name)] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("commands/*.md")), ids=lambda path: path.name)
def test_what_only_a_person_types_stays_out_of_the_listing(path):
    assert frontmatter.parse(path.read_text()).flag("disable-model-invocation")


def test_the_plugin_and_the_package_have_one_version():
    assert json.loads((ROOT / ".claude-plugin/plugin.json").read_text())["version"] == abstract.__version__
