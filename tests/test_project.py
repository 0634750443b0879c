"""Rules that hold for the whole tree."""

import ast
import graphlib
import json
import re
import shlex
from collections import Counter

import pytest

import abstract
from abstract import cli
from abstract._moved.table import MODULES
from abstract.jobs import preview
from abstract.skill import frontmatter
from support import ROOT

LIBRARY = ROOT / "lib/abstract"
# By package: a part imports only from the rows below its own. "*" stands for the package's other modules.
ROWS = {
    "": [
        "__main__",
        "cli",
        "jobs hooks",
        "report team doctor",
        "curate",
        "audit",
        "improve quality retro verify",
        "changes",
        "review runs workplan",
        "skill",
        "hosts",
        "improvement_memory performance_tracker",
        "plan",
        "session evidence store memory",
        "text",
        "owned",
        "crashes schemas settings git",
        "packages files opt_out",
        "terminal paths",
        "sandbox",
        "errors folders clock markup redaction workers loose_json quick_json interrupts announcements skill_names",
    ],
    "improve": [
        "notices",
        "drafting",
        "ranking",
        "learnings",
        "verdicts",
        "opportunity skill_runs skill_text stored_facts rates unused",
    ],
    "improve.ranking": ["*", "sources"],
    "retro": ["proposals", "*", "owners", "authorship", "datasets"],
    "runs": ["catch_up intake usage faults locate old_logs", "patterns", "stored judging", "*"],
    "hosts": ["registry", "claude codex", "fields skips"],
}
PROMPTS = sorted([*ROOT.glob("commands/*.md"), *ROOT.glob("skills/*/SKILL.md"), *ROOT.glob("agents/*.md")])
GRANT = re.compile(r'Bash\(sh "\$\{CLAUDE_PLUGIN_ROOT\}/scripts/run\.sh" (\w+)\.py(?: \*)?\)')
DECLINING = 'Bash(sh "${CLAUDE_PLUGIN_ROOT}/scripts/run.sh" apply_plan.py --decline *)'  # which refuses --yes


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def flags(job):
    return {flag for action in cli.build_parser(job, job)._actions for flag in action.option_strings}


def library_imports():
    """By module, the modules that it imports, even inside a function. The forwarding of old paths stands apart."""
    paths = {".".join(path.relative_to(LIBRARY).with_suffix("").parts): path for path in LIBRARY.rglob("*.py")}
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    paths = {name: path for name, path in paths.items() if not name.startswith(("_moved", "__init__"))}
    named = {
        own: [name.removeprefix("abstract.") for name in imported(path) if name.startswith("abstract.")]
        for own, path in paths.items()
    }
    return {
        own: {name if name in paths else name.rpartition(".")[0] for name in names} - {"", "_moved", own}
        for own, names in named.items()
    }


@pytest.mark.parametrize("package", ROWS)
def test_imports_point_down(package):
    depth = {part: row for row, parts in enumerate(ROWS[package]) for part in parts.split()}

    def part(module):
        inside = not package or module.startswith(f"{package}.")
        return module.removeprefix(f"{package}.").partition(".")[0] if inside else ""

    def goes_up(own, other):
        here, there = (depth[name] if name in depth else depth["*"] for name in (own, other))
        is_folder = any(LIBRARY.joinpath(*package.split("."), name).is_dir() for name in (own, other))
        return there < here or (there == here and (is_folder or not package))

    pairs = [(own, other) for own, others in library_imports().items() for other in others]
    assert [(a, b) for a, b in pairs if part(a) and part(b) not in ("", part(a)) and goes_up(part(a), part(b))] == []


def test_there_is_no_import_circle_and_no_import_by_an_old_path():
    graph = library_imports()

    assert sorted(graphlib.TopologicalSorter(graph).static_order()) == sorted(graph)
    assert [
        name for path in LIBRARY.rglob("*.py") for name in imported(path) if name[9:] in MODULES.keys() - graph.keys()
    ] == []


def test_each_class_name_is_one_thing():
    sources = [path.read_text() for path in LIBRARY.rglob("*.py") if "_moved" not in path.parts]
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", source))

    assert [name for name, count in names.items() if count > 1] == []


def test_only_its_own_package_knows_a_hosts_records_and_tools():
    known = re.compile(r'"(?:Bash|PowerShell|MultiEdit|Grep|AskUserQuestion|toolUseResult|tool_use|isMeta|file_path)"')
    outside = [path for path in LIBRARY.rglob("*.py") if "hosts" not in path.parts and "review" not in path.parts]

    assert [path.name for path in outside if known.search(path.read_text())] == []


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
        elif grant not in (DECLINING, "Edit(//tmp/abstract-*/*.plan.md)"):
            assert re.fullmatch(
                r"Read\(.+\)|Skill\(abstract:[\w-]+\)|Edit\(.*\.(context|abstract)/.*\.(json|yaml)\)", grant
            )


@pytest.mark.parametrize(
    "path", [p for p in PROMPTS if p.parent.name != "agents"], ids=lambda p: "/".join(p.parts[-2:])
)
def test_whatever_only_reads_is_approved_in_advance(path):
    parsed = frontmatter.parse(path.read_text())
    granted = set(GRANT.findall(str(parsed.values.get("allowed-tools"))))
    lines = re.findall(r'run\.sh" (\w+)\.py(.*)', parsed.body)

    assert [job for job, rest in lines if job not in granted and not re.search("--yes|--decline", rest)] == []


def test_a_preview_passes_on_no_flag_that_writes():
    """It loads its job by name, which the next test cannot follow."""
    writing = {"yes", "decline", "patch", "report"}

    assert [job for job, names in preview.HARMLESS.items() if writing.intersection(names.split())] == []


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
