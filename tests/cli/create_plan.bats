#!/usr/bin/env bats

load helpers
load workplan

@test "a draft becomes a valid plan, once" {
  echo 'issue: {number: 42, title: Booking}' >context.yaml
  run -0 job create_plan --context context.yaml --draft "$ROOT/tests/fixtures/workplan/plan.md"
  contains "$output" '"created": true'
  run -1 job check_plan --plan "$PLAN"
  run -0 job create_plan --context context.yaml
  contains "$output" '"created": false'
}

@test "a context with no title gets one line" {
  echo '{"issue": {"number": 42}}' >context.json
  fails_with 2 "'title' is a required property" create_plan --context context.json
}
