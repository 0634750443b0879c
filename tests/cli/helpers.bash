# shellcheck shell=bash disable=SC2154
# Every case runs in its own home and project, so none can touch the real ~/.claude or ~/.codex.

bats_require_minimum_version 1.5.0

setup() {
  ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
  export ROOT HOME="$BATS_TEST_TMPDIR/home" ABSTRACT_NO_INSTALL=1 GIT_CONFIG_NOSYSTEM=1
  unset "${!CLAUDE@}" "${!ANTHROPIC@}" "${!XDG_@}" COLUMNS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
  export CLAUDE_CONFIG_DIR="$HOME/.claude" CODEX_HOME="$HOME/.codex"
  mkdir -p "$CLAUDE_CONFIG_DIR" "$HOME/project"
  printf '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n' >"$HOME/.gitconfig"
  cd "$HOME/project" || return
}

python() { "${TEST_VENV:-$ROOT/tests/.venv}/bin/python" "$@"; }

# job NAME [ARGUMENTS…]
job() { python "$ROOT/scripts/$1.py" "${@:2}"; }

# The same, on a Python that can see no packages.
bare_job() { python -S "$ROOT/scripts/$1.py" "${@:2}"; }

contains() {
  [[ $1 == *"$2"* ]] || { printf 'expected: %s\nin: %s\n' "$2" "$1" >&2; return 1; }
}

# fails_with CODE TEXT NAME [ARGUMENTS…]: that exit code, and one line on stderr that holds the text.
fails_with() {
  run "-$1" --separate-stderr job "${@:3}"
  contains "$stderr" "$2"
  [ "${#stderr_lines[@]}" -eq 1 ]
}

# The example project and its history, in this case's home.
use_example() {
  cp -R "$ROOT/evals/example/project/." .
  mkdir -p "$CLAUDE_CONFIG_DIR/projects"
  cp -R "$ROOT/evals/example/history" "$CLAUDE_CONFIG_DIR/projects/shop"
}

# Prints the path of the example's first draft plan.
example_draft() {
  use_example
  job improve_skills --days 0 --top 1 >/dev/null
  ls "$CLAUDE_CONFIG_DIR"/abstract/plans/*/improvement-plan-*.md
}
