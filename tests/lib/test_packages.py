import subprocess
import sys

import pytest

from support import ROOT
from support.repos import write


def python(code, *folders):
    """With only the standard library, our own, and these folders."""
    paths = [str(each) for each in (ROOT / "lib", *folders)]
    program = f"import sys; sys.path[:0] = {paths}\nfrom abstract import packages\n{code}"
    return subprocess.run([sys.executable, "-S", "-c", program], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("metadata", "used"),
    [("GitPython-3.1.24.dist-info", "ours"), ("other-9.dist-info", "ours"), ("gitpython-3.1.41.dist-info", "theirs")],
)
def test_a_copy_that_is_too_old_gives_way_to_the_pinned_one(project, metadata, used):
    write(project / "site/git/__init__.py", "whose = 'theirs'")
    (project / "site" / metadata).mkdir()
    ours = python("print(packages.install_command('git'))").stdout.partition("--target ")[2].split()[0]
    write(project / ours / "git/__init__.py", "whose = 'ours'")

    assert python("print(packages.require('git').whose)", project / "site").stdout == f"{used}\n"


def test_without_pip_the_cure_borrows_one_or_says_what_to_install(monkeypatch, project):
    monkeypatch.setenv("PATH", str(project))
    write(project / "site/ensurepip.py", "")

    borrowing = python("print(packages.cure('yaml'))", project / "site").stdout
    nothing = python("sys.modules['ensurepip'] = None; print(packages.cure('yaml'))").stdout

    assert " -m venv " in borrowing and "packages/pip/bin/python -m pip install" in borrowing
    assert nothing.startswith("Install uv, or pip")


def test_an_old_python_gets_one_line():
    script = str(ROOT / "scripts/apply_plan.py")

    result = python(f"import runpy; sys.version_info = (3, 8, 20); runpy.run_path({script!r})")

    assert (result.returncode, result.stderr.count("\n"), "3.9 or later" in result.stderr) == (2, 1, True)
