# shellcheck shell=bash
# Sourced from the repository's root. Installs the tests' tools, again only when their pins change.
# Claude Code copies all of a clone when it installs from one, except links that lead out of it. So the tools and
# caches live in TEST_TOOLS, and tests/.venv and tests/node_modules are links to them.
# PYTHON chooses the interpreter, and TEST_VENV another place for its environment.

export TEST_TOOLS=${TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/abstract-tests}
caches=$TEST_TOOLS/caches-$(pwd | cksum | cut -d' ' -f1)
export MYPY_CACHE_DIR=$caches/mypy RUFF_CACHE_DIR=$caches/ruff
unset PYTHONDONTWRITEBYTECODE # or every script that a test starts compiles the library again

# tools_for FILE NAME: a folder of its own for each set of pins, so that clones with different ones can share a machine.
tools_for() { echo "$TEST_TOOLS/$2-$(cksum <"$1" | cut -d' ' -f1)"; }

link() { rm -rf "$2" && ln -s "$1" "$2"; }

install_python_tools() {
  cmp -s tests/requirements.txt "$1/requirements.txt" && "$1/bin/python" -c '' && return
  echo "Installing the Python test tools into $1" >&2
  "${PYTHON:-python3}" -m venv "$1"
  "$1/bin/python" -m pip install --quiet --disable-pip-version-check -r tests/requirements.txt
  cp tests/requirements.txt "$1/"
}

install_node_tools() {
  cmp -s tests/package-lock.json "$1/node_modules/installed-lock.json" && return
  if ! command -v npm >/dev/null; then
    echo "npm was not found. Install Node.js 18 or newer: bats, Claude Code and Codex come from it." >&2
    exit 2
  fi
  echo "Installing bats, Claude Code and Codex into $1" >&2
  mkdir -p "$1"
  cp tests/package.json tests/package-lock.json tests/.npmrc "$1/"
  (cd "$1" && npm ci --no-audit --no-fund --loglevel=error)
  cp tests/package-lock.json "$1/node_modules/installed-lock.json"
}

export TEST_VENV=${TEST_VENV:-$PWD/tests/.venv}
if [ "$TEST_VENV" != "$PWD/tests/.venv" ]; then
  install_python_tools "$TEST_VENV"
elif ! cmp -s tests/requirements.txt tests/.venv/requirements.txt; then
  folder=$(tools_for tests/requirements.txt venv)
  install_python_tools "$folder"
  link "$folder" tests/.venv
fi

if ! cmp -s tests/package-lock.json tests/node_modules/installed-lock.json; then
  folder=$(tools_for tests/package-lock.json node)
  install_node_tools "$folder"
  link "$folder/node_modules" tests/node_modules
fi
