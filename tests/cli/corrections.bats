#!/usr/bin/env bats

load helpers

doubtful_history() {
  mkdir -p "$CLAUDE_CONFIG_DIR/projects/demo"
  sed 's/no, that is wrong; try again/no dialog appeared/' \
    "$ROOT"/tests/fixtures/transcripts/model-invoked-skill/projects/*/*.jsonl >"$CLAUDE_CONFIG_DIR/projects/demo/a.jsonl"
}

@test "says when there is nothing to settle" {
  run -0 bare_job corrections
  contains "$output" "No doubtful corrections."
}

@test "lists the words, then stores the answer" {
  doubtful_history
  run -0 bare_job corrections --days 0
  contains "$output" "words    no dialog appeared"
  run -0 bare_job corrections --days 0 --confirm "${lines[0]%% *}"
  contains "$output" "Confirmed 1 and dismissed 0; 0 left."
}

@test "runs leads to the id of an outright correction, which can be dismissed" {
  mkdir -p "$CLAUDE_CONFIG_DIR"
  cp -R "$ROOT/tests/fixtures/transcripts/model-invoked-skill/projects" "$CLAUDE_CONFIG_DIR"
  run -0 bare_job runs --days 0
  contains "$output" "1 failure"
  contains "$output" "corrections.py --all --days 0"
  run -0 bare_job corrections --days 0
  contains "$output" "1 correction already counted"
  run -0 bare_job corrections --all --days 0
  contains "${lines[0]}" "counts against the run"
  run -0 bare_job corrections --dismiss "${lines[0]%% *}"
  run -0 bare_job runs --days 0
  contains "$output" "1 success"
}

@test "refuses an unknown id, and two answers for one" {
  fails_with 2 "no correction with the id 'abc'" corrections --dismiss abc
  fails_with 2 "both confirmed and dismissed" corrections --confirm abc --dismiss abc
}
