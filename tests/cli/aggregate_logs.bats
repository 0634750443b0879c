#!/usr/bin/env bats

load helpers

@test "writes LEARNINGS.md on bare Python" {
  use_example
  run -0 bare_job aggregate_logs --days 0
  contains "$output" "15 runs of 4 skills on record"
  grep -q '^| .run-tests. | 5 | 100.0% |' "$CLAUDE_CONFIG_DIR/skills/LEARNINGS.md"
}

@test "works with no history, and takes the days bare" {
  run -0 job aggregate_logs 7
  grep -q 'Last 7 days' "$CLAUDE_CONFIG_DIR/skills/LEARNINGS.md"
}

@test "leaves a LEARNINGS.md that it cannot read" {
  mkdir "$CLAUDE_CONFIG_DIR/skills"
  printf 'caf\xe9' >"$CLAUDE_CONFIG_DIR/skills/LEARNINGS.md"
  fails_with 2 "Save it as UTF-8" aggregate_logs
  [ "$(wc -c <"$CLAUDE_CONFIG_DIR/skills/LEARNINGS.md")" -eq 4 ]
}
