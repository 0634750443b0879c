import json
import os
import subprocess
import sys

from support import ROOT
from support.repos import write
from support.sessions import Session

NOT_UTF8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_a_skill_has_one_name_in_a_locale_that_is_not_utf8(config, project):
    file = write(project / ".claude/skills/résumé/SKILL.md", "---\ndescription: Use to write one.\n---\nWrite it.\n")
    Session(config, project).typed("résumé", "Write it.\n", base=file.parent).say()

    def printed(script, *arguments):
        command = [sys.executable, ROOT / "scripts" / script, *arguments]
        return json.loads(subprocess.run(command, env={**os.environ, **NOT_UTF8}, capture_output=True).stdout)

    runs = printed("runs.py", "--skill", "résumé", "--days", "0", "--json")["runs"]
    reviewed = printed("review.py", ".", "--format", "json")["skills"]

    assert [run["skill"] for run in runs] == [each["name"] for each in reviewed] == ["résumé"]
