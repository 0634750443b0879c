#!/usr/bin/env bats

load helpers
load workplan

@test "a review on standard input is recorded" {
  place_plan
  finish_all
  run -0 job record_acceptance "$PLAN" --review - <<<'{"criteria": [
    {"number": 1, "verdict": "met", "evidence": "Booked one."},
    {"number": 2, "verdict": "not_met", "evidence": "The list stays put."}]}'
  contains "$output" "Decision: rejected."
}

@test "an active plan is refused" {
  place_plan
  fails_with 1 "it is active" record_acceptance "$PLAN"
}
