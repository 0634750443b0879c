#!/usr/bin/env bats

load helpers
load workplan

@test "an active plan exits 1 on a bare Python, and the report's folder is made" {
  place_plan
  run -1 bare_job check_plan --plan "$PLAN" --out new/report.json
  contains "$output" '"valid": true'
  contains "$(cat new/report.json)" '"done": false'
}

@test "a done plan exits 0, and 3 once it is gone, with no old verdict left" {
  place_plan
  finish_all
  run -0 bare_job check_plan --plan "$PLAN" --out report.json
  rm "$PLAN"
  run -3 bare_job check_plan --plan "$PLAN" --out report.json
  run -1 grep '"done"' report.json
}

@test "an invalid plan exits 2" {
  echo notes >plan.md
  run -2 bare_job check_plan --plan plan.md
  contains "$output" '"no front matter"'
}

@test "bad usage exits 4" {
  fails_with 4 "--plan" check_plan
}
