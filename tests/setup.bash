# shellcheck shell=bash
# Sourced from the repository's root. Installs the tests' tools under tests/, again only when their pins change.
# PYTHON chooses the interpreter, and TEST_VENV where its environment goes.

export TEST_VENV=${TEST_VENV:-$PWD/tests/.venv}

if ! cmp -s tests/requirements.txt "$TEST_VENV/requirements.txt"; then
  echo "Installing the Python test tools into $TEST_VENV" >&2
  "${PYTHON:-python3}" -m venv "$TEST_VENV"
  "$TEST_VENV/bin/python" -m pip install --quiet --disable-pip-version-check -r tests/requirements.txt
  cp tests/requirements.txt "$TEST_VENV/"
fi

if ! cmp -s tests/package-lock.json tests/node_modules/installed-lock.json; then
  if ! command -v npm >/dev/null; then
    echo "npm was not found. Install Node.js 18 or newer: bats, Claude Code and Codex come from it." >&2
    exit 2
  fi
  echo "Installing bats, Claude Code and Codex into tests/node_modules" >&2
  (cd tests && npm ci --no-audit --no-fund --loglevel=error)
  cp tests/package-lock.json tests/node_modules/installed-lock.json
fi
