#!/usr/bin/env bats

load helpers
load workplan

@test "the active worktask is a tree" {
  place_plan
  run -0 bare_job show_worktask
  contains "$output" "└─ 2. Offer the form (#44)"
}

@test "an issue with no plan gets one line" {
  fails_with 2 "does not exist" show_worktask 7
}
