load helpers

@test "runs lists a recorded history on a Python with no packages" {
  cp -R "$ROOT/tests/fixtures/transcripts/old-2.1.112/projects" "$CLAUDE_CONFIG_DIR"
  run -0 bare_job runs --days 0
  contains "$output" "abstract:worker"
  contains "$output" "3 runs"
}

@test "runs says where it looked when there is no history" {
  run -0 job runs
  contains "$output" "No runs in 0 sessions"
}

@test "runs prints to a console that is not UTF-8" {
  cp -R "$ROOT/tests/fixtures/transcripts/inline-shell-and-reinvocation/projects" "$CLAUDE_CONFIG_DIR"
  COLUMNS=70 PYTHONIOENCODING=ascii run -0 job runs --days 0
  contains "$output" "8 runs"
}

@test "runs names a bad flag" {
  fails_with 2 "not a whole number" runs --days soon
}

@test "runs reads the sessions in CODEX_HOME" {
  export CODEX_HOME="$HOME/elsewhere"
  mkdir "$CODEX_HOME"
  cp -R "$ROOT/tests/fixtures/codex" "$CODEX_HOME/sessions"
  run -0 bare_job runs --days 0
  contains "$output" "typed (Codex)"
  contains "$output" "6 runs"
}
