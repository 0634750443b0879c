#!/usr/bin/env bats

load helpers

@test "shows the evidence and the numbered file" {
  run -0 job show_evidence "$(example_draft)"
  contains "$output" "failed:      git log v1.0..HEAD --no-merge --format=%s"
  contains "$output" "EDITS --bump patch"
  contains "$output" "  12|   git log <tag>..HEAD --no-merge --format=%s"
}

@test "a file that is no draft gets one line" {
  fails_with 2 "is not a draft" show_evidence plan.md
}
