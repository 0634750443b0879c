from abstract import store
from abstract.runs import catch_up, faults
from abstract.runs.stored import history
from support.repos import write
from support.scripted_api import as_written, say

SKILL = """---
description: Makes a table.
---
Make the table:

```bash
python3 "${CLAUDE_SKILL_DIR}/table.py" <sheet> --fast
```

Then check it:

```bash
python3 "${CLAUDE_SKILL_DIR}/check.py"
```
"""
TABLE = "import argparse; parser = argparse.ArgumentParser(); parser.add_argument('sheet'); parser.parse_args()"


def test_a_broken_line_is_named_and_a_failing_check_is_not(host, project):
    file = project / ".claude/skills/table/SKILL.md"
    write(file, SKILL)
    write(file.with_name("table.py"), TABLE)
    write(file.with_name("check.py"), "raise SystemExit('row 3 is invalid')")
    for sheet in ("a.csv", "b.csv"):
        broken, fixed = (as_written("table.py", {"<sheet>": sheet, "--fast": flag}) for flag in ("--fast", ""))
        host.session("/table", turns=[broken, fixed, as_written("check.py", {}), say("Done.")], allow="Bash")

    with store.connect() as db:
        catch_up.catch_up(db)
        runs = history.load(db)
    (fault,) = faults.find(runs, file)

    assert [(run.outcome, run.tool_errors) for run in runs] == [("partial", 2)] * 2
    assert (fault.line, fault.quote, len(fault.runs)) == (7, SKILL.split("\n")[6], 2)
    assert fault.summary == "table.py: error: unrecognized arguments: --fast"
    assert fault.fix.strip() == f'python3 "{file.parent}/table.py" b.csv'
