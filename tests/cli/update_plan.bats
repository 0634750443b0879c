#!/usr/bin/env bats

load helpers
load workplan

@test "finishing an item moves the now mark, on a bare Python" {
  place_plan
  run -0 bare_job update_plan --plan "$PLAN" --finish 2 --as built --note "Not merged."
  contains "$(cat "$PLAN")" "- **2. Built: Offer the form** — #44. Not merged."
  contains "$(cat "$PLAN")" "### 3. Confirm by mail — now"
}

@test "a refused update leaves the file alone" {
  place_plan
  fails_with 1 "new problem" update_plan --plan "$PLAN" --edit 3 --what ""
  cmp "$PLAN" "$ROOT/tests/fixtures/workplan/plan.md"
}

@test "a missing plan gets one line" {
  fails_with 2 "does not exist" update_plan --plan gone.md --now 1
}
