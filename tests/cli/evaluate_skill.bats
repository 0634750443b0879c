load helpers

@test "evaluate_skill rates a run once" {
  cp -R "$ROOT/tests/fixtures/transcripts/stop-hook-block/projects" "$CLAUDE_CONFIG_DIR"
  run -0 bare_job evaluate_skill alpha --rating 2 --friction "too slow"
  contains "$output" "Rated 1 run 2 of 5"
  fails_with 1 "already rated 2" evaluate_skill alpha --rating 5
}

@test "evaluate_skill names a skill that never ran" {
  fails_with 2 "no run of alpha" evaluate_skill alpha --rating 3
}
