load helpers

@test "forget deletes only with --yes, and for good" {
  cp -R "$ROOT/tests/fixtures/transcripts/stop-hook-block/projects" "$CLAUDE_CONFIG_DIR"
  job runs
  run -0 bare_job forget --all
  contains "$output" "runs: 1"
  contains "$(job runs --days 0)" "abstract:alpha"
  run -0 bare_job forget --all --yes
  contains "$(job runs --days 0)" "No runs"
}

@test "forget names a project that it does not know" {
  fails_with 2 "is no folder" forget /no/such/project
}
