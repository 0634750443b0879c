import pytest

from abstract.review import engine, reference, score
from abstract.review.rules import BLOCKING, RULES
from abstract.skill import discovery
from support import ROOT
from support.repos import write
from support.reviews import GOOD, HEADER, PROSE, TOKEN, found, make_skill, reviewed, write_example

END = GOOD.count("\n") + 1  # the first line added to GOOD


@pytest.mark.parametrize("outcome", ["failing", "passing"])
@pytest.mark.parametrize("name", RULES)
def test_the_examples_in_the_reference(name, outcome, project):
    rule = RULES[name]
    write_example(project / ".claude/skills/merge-pdf", getattr(rule, outcome))

    profile = "portable" if rule.severity == "off" else "claude-code"
    reviews, library = engine.review_all(discovery.under([project]), profile=profile)

    names = {finding.rule for finding in [*library, *(f for review in reviews for f in review.findings)]}
    assert (name in names) == (outcome == "failing")


def test_the_reference_is_current():
    assert (ROOT / "docs/rules.md").read_text(encoding="utf-8") == reference.render()


def test_every_criterion_and_dimension_is_checked_by_a_rule_of_its_own():
    narrow = [rule for rule in RULES.values() if len(rule.costs) < 6]
    assert {key for rule in narrow for key in rule.costs} == {*score.CRITERIA, *score.DIMENSIONS}
    assert BLOCKING.issubset(RULES)


@pytest.mark.parametrize(
    "text",
    [
        "For example, a finance skill would have `references/finance.md`.",
        "Save the notes to `references/notes.md`.",
        "Run `python scripts/build.py` in the user's project.",
        "```bash\ngit clone https://example.com/model && cd model\npython scripts/train.py\n```",
        "```yaml\nrun: python scripts/ci.py\n```",
        "```markdown\nSee [forms](references/forms.md).\n```",
        "Link as [title](url), [a file](path/to/file.md) or [the site](/docs/intro).",
        "See https://example.com/references/api.md and `src/references/model.md`.",
        "Read `references/{topic}.md` or `references/*.md`.",
        "It costs $1.50 a page, $1,000 a year, or `$5/month`.",
        "```bash\ngh issue view $0 --repo $1\n```",
        "```python\nlimit = 1  # never pay over $1\n```",
        "The key looks like `gh" + "p_" + "x" * 36 + "` or AKIA" + "IOSFODNN7EXAMPLE.",
        "A family 👨\u200d👩\u200d👧, a flag 🏴\U000e0067\U000e0062\U000e007f and می\u200cخواهم.",
        "Read /Users/yourname/notes.txt or https://example.com/home/kmiller/a.",
        "On Windows, run `scripts\\merge.py`.\n```powershell\n.\\scripts\\merge.ps1\n```",
        "Dates look like 2024-03-01.",
        "```\nHIGH references/forms.md:42\n```",
        "Each has help: run `python scripts/script_name.py --help`.",
        "```bash\ndiff <(sed -n '1,9p' old/$1) new/$1 | awk 'NR > 2'\n```",
        "A key looks like AI" + "zaSyA1B2C3D4E5F6G7H8I9J0K1L2M3N4O5P6Q.",
    ],
)
def test_what_only_looks_like_a_fault(project, text):
    assert found(reviewed(project, f"{GOOD}\n{text}\n")) == []


@pytest.mark.parametrize(
    "text",
    [
        "See [forms](references/forms.md).",
        "See [forms](<my forms.md>).",
        "If it has fields, read `references/forms.md`.",
        "To create a form, see references/forms.md.",
        "詳しくはreferences/forms.mdを参照。",
        "Run `python scripts/merge.py a.pdf`.",
        'Run `python3 "${CLAUDE_SKILL_DIR}/merge.py"`.',
        "Use {baseDir}/assets/cover.pdf.",
    ],
)
def test_a_needed_file_is_missing(project, text):
    review = reviewed(project, f"{GOOD}{text}\n")
    assert [(f.rule, f.severity, f.line) for f in review.findings] == [("missing-file", "error", END)]


def test_a_file_of_the_project_or_of_a_named_neighbour_is_not_missing(project):
    write(project / "scripts/build.py", "")
    make_skill(project / ".claude/skills", name="split-pdf", references__ranges_md="")
    text = f"{GOOD}Run `python scripts/build.py`. See `split-pdf`'s\n`references/ranges.md`.\n"
    assert found(reviewed(project / ".claude/skills", text)) == []


def test_a_file_of_a_skill_named_further_up_is_a_warning_with_its_path(project):
    make_skill(project, name="split-pdf", scripts__split_py="")
    text = f"{GOOD}Use the **split-pdf** skill.\n\n{PROSE[13:]}```bash\npython scripts/split.py\n```\n"
    assert [(f.severity, f.cure) for f in reviewed(project, text).findings if f.rule == "missing-file"] == [
        ("warning", "Write `../split-pdf/scripts/split.py`, which exists.")
    ]


def test_the_cure_escapes_the_argument_that_was_found(project):
    [finding] = reviewed(project, GOOD + "Size it with `df | sed '1d' | awk -F' ' '{print $4}'`.\n").findings
    assert finding.cure.startswith("Write `\\$4`")


def test_a_script_among_the_projects_own_commands_is_the_projects(project):
    text = GOOD + "```bash\n{}python scripts/train.py\n```\n"
    assert found(reviewed(project, text.format("docker build .\n"), scripts__merge_py="")) == []
    assert found(reviewed(project, text.format(""))) == [("missing-file", END + 1)]


def test_a_misplaced_file_is_named_in_the_cure(project):
    review = reviewed(project, f"{GOOD}See [forms](forms.md).\n", references__forms_md="# Forms\n")
    assert [finding.cure for finding in review.findings] == ["Write `references/forms.md`, which exists."]


def test_links_in_a_reference_are_checked_once_per_file(project):
    forms = "# Forms\n[a](a.md)\n[b](b.md)\n[back](../SKILL.md)\n"
    review = reviewed(project, f"{GOOD}See [forms](references/forms.md#fields).\n", references__forms_md=forms)
    assert found(review) == [("broken-anchor", END), ("dead-link", 2)]


@pytest.mark.parametrize("file", ["scripts__merge_py", "config_json", "_env"])
def test_a_secret_in_a_bundled_file_is_found_and_never_shown(project, file):
    review = reviewed(project, **{file: f'# é\n"{TOKEN}"\n'})
    assert found(review) == [("secret", 2)]
    assert TOKEN[8:] not in repr(review)


def test_a_private_key_is_found_once_and_not_quoted(project):
    key = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + (TOKEN[4:] * 2)[:64] + "\n" + TOKEN[4:][::-1] + "\n"
    review = reviewed(project, key_pem=key)
    assert found(review) == [("secret", 1)]
    assert TOKEN[8:20] not in repr(review)


@pytest.mark.parametrize(
    ("script", "missing"),
    [
        ({"scripts__run_py": "import os, json\nfrom . import x\ntry:\n    import lxml\nexcept: pass\n"}, False),
        ({"scripts__run_py": "import helper\n", "scripts__helper_py": ""}, False),
        ({"scripts__run_py": "from PIL import Image\n", "requirements_txt": "Pillow==10\n"}, False),
        ({"scripts__run_py": '# /// script\n# dependencies = ["httpx"]\n# ///\nimport httpx\n'}, False),
        ({"scripts__run_py": "import os, httpx\n"}, True),
        ({"scripts__run_js": "const fs = require('node:fs'), p = require('./p');\n"}, False),
        ({"scripts__run_js": "import sharp from 'sharp';\n"}, True),
    ],
)
def test_dependencies(project, script, missing):
    name = next(iter(script)).replace("__", "/").replace("_", ".")
    review = reviewed(project, f"{GOOD}Run `{name}`.\n", **script)
    assert found(review) == [("undeclared-dependency", 1)] * missing


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("descripton: x", []),  # the real key is there too
        ("disable_model_invocation: true", ["misspelt-key"]),
        ("user-invokable: false", ["misspelt-key"]),
        ("alowed-tools: Read", ["misspelt-key"]),
        ("tools: Read, Grep", ["misspelt-key"]),
        ("tools: [cursor, gemini]", []),
        ("mode: fast", []),
        ("model: my-gateway/large", []),
    ],
)
def test_keys(project, key, expected):
    review = reviewed(project, GOOD.replace("---\n#", f"{key}\n---\n#"))
    assert [finding.rule for finding in review.findings] == expected


def test_the_portable_profile_holds_a_skill_to_the_specification(project):
    text = GOOD.replace("name: merge-pdf", "name: joiner\nmodel: opus") + "```sql\nSELECT $1\n```\n"
    assert [(f.rule, f.severity) for f in reviewed(project, text).findings] == [
        ("substituted-argument", "warning"),
        ("name-mismatch", "note"),
    ]
    assert [(f.rule, f.severity) for f in reviewed(project, text, "portable").findings] == [
        ("name-mismatch", "error"),
        ("non-portable-key", "warning"),
    ]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("commands/tidy.md", "Sort the imports in $ARGUMENTS.", [("description-missing", "warning")]),
        ("commands/tidy.md", "---\ndescription: Tidy up\n---\nSort the imports in $ARGUMENTS.", []),
        ("commands/tidy.md", GOOD.replace("name: merge-pdf", "argument-hint: [a] [b]"), [("invalid-yaml", "note")]),
        ("agents/merge-pdf.md", GOOD + "Use `awk '{print $1}'`.", []),
        ("agents/merge-pdf.md", GOOD.replace("name: merge-pdf\n", ""), [("name-missing", "error")]),
        ("agents/merge-pdf.md", GOOD.replace("name:", "allowed-tools: Read\nname:"), [("misspelt-key", "warning")]),
        ("skills/pdf/merge-pdf/SKILL.md", GOOD, [("misplaced-skill", "error")]),
        ("skills/merge-pdf/SKILL.md", GOOD + "Run `ls ${CLAUDE_PLUGIN_ROOT}/`.", [("unset-variable", "warning")]),
        ("skills/merge-pdf/SKILL.md", HEADER, [("no-instructions", "warning")]),
    ],
)
def test_each_kind_gets_the_rules_that_apply_to_it(project, path, text, expected):
    review = engine.review(discovery.at(write(project / ".claude" / path, text)))
    assert [(finding.rule, finding.severity) for finding in review.findings] == expected


@pytest.mark.parametrize("folder", sorted(path.parent.name for path in ROOT.glob("skills/*/SKILL.md")))
def test_our_own_skills_score_nine_or_more(folder):
    review = engine.review(discovery.at(ROOT / "skills" / folder))
    assert review.score >= 9, review.findings
    assert [finding for finding in review.findings if finding.severity != "note"] == []
