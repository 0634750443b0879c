#!/usr/bin/env bats

load helpers

@test "shows a plan's diff and changes nothing" {
  draft=$(example_draft)
  run -0 job preview apply_plan "$draft" --bump patch
  contains "$output" "+version: 1.2.1"
  diff -r "$ROOT/evals/example/project/.claude" .claude
}

@test "writes, runs and records nothing" {
  draft=$(example_draft)
  fails_with 2 "a preview takes no --yes" preview apply_plan "$draft" --yes
  fails_with 2 "unrecognized arguments: --y" preview apply_plan "$draft" --y
  fails_with 2 "a preview takes no --decline" preview apply_plan "$draft" --decline
  fails_with 2 "a preview takes no --patch" preview apply_plan "$draft" --patch out.patch
  run -0 job preview quality_loop .claude/skills/release-notes --test 'touch ran' --brief
  fails_with 2 "a preview takes no --yes" preview undo --yes
  fails_with 2 "invalid choice" preview forget --all
  diff -r "$ROOT/evals/example/project/.claude" .claude
}
