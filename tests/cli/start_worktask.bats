#!/usr/bin/env bats

load helpers
load workplan

@test "a sentence on standard input gets a local number" {
  run -0 bare_job start_worktask - <<<"paint the gardener's shed"
  contains "$output" '"issue": 900001'
  contains "$(cat .abstract/issues/900001/context/plan-context.json)" "paint the gardener's shed"
}

@test "an empty request gets one line" {
  fails_with 2 "no worktask was named" start_worktask " "
}
