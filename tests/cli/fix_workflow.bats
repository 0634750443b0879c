#!/usr/bin/env bats

load helpers

@test "diagnoses the latest session alone" {
  use_example
  run -0 job fix_workflow
  contains "$output" "api-docs: correction"
  contains "$output" "(/abstract:fix-workflow starts it)"
  [[ $output != *release-notes* ]]
}

@test "says so when no session has run a skill" {
  run -0 job fix_workflow
  contains "$output" "No session has run a skill yet."
}

@test "an unknown session gets one line" {
  fails_with 2 "no skill ran in session 'zz'" fix_workflow --session zz
}
