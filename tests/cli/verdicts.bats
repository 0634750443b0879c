#!/usr/bin/env bats

load helpers

seed_regression() {
  PYTHONPATH="$ROOT/lib:$ROOT/tests" python -c '
from abstract import store
from support.trials import Trial
with store.connect() as db:
    Trial().ran("a", "+++++").applied("a", "b", id="c1").ran("b", "-----").save(db)'
}

@test "verdicts says what to do when nothing has changed" {
  run -0 bare_job verdicts
  contains "$output" "No change yet"
  contains "$output" "Next:"
}

@test "verdicts gives a regression's counts and its undo command, with no packages" {
  seed_regression
  run -0 bare_job verdicts --skill deploy
  contains "$output" "regressed: a new fault showed in 0 of 5 runs before, 5 of 5 since"
  contains "$output" "undo.py c1"
}

@test "verdicts sets a corrupt memory aside and goes on" {
  seed_regression
  mkdir "$CLAUDE_CONFIG_DIR/skills"
  echo '{"outcomes": ' >"$CLAUDE_CONFIG_DIR/skills/improvement_memory.json"
  run -0 job verdicts --json
  contains "$output" "It is kept as improvement_memory.json.corrupt"
  grep -q '"after_score": 0.0' "$CLAUDE_CONFIG_DIR/skills/improvement_memory.json"
}

@test "verdicts refuses an unknown flag" {
  fails_with 2 "--undo" verdicts --undo
}
