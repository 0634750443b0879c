from support.repos import write
from support.scripted_api import as_written, say

SKILL = """---
description: Greets.
allowed-tools: Bash(python3 "${CLAUDE_SKILL_DIR}/greet.py" *)
---
```bash
python3 "${CLAUDE_SKILL_DIR}/greet.py" <name>
```
"""


def test_a_command_runs_as_the_host_gave_it_to_the_model(host, project):
    write(project / ".claude/skills/greet/SKILL.md", SKILL)
    write(project / ".claude/skills/greet/greet.py", "import sys; print('hello', sys.argv[1])")

    session = host.session("/greet", turns=[as_written("greet.py", {"<name>": "world"}), say("Done.")], allow="")

    assert session.results == [("hello world", False)]
    assert session.answers == ["Done."]
