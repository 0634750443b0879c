load helpers
load plans

@test "lists a change and restores every byte" {
  make_plan
  cp "$SKILL" original
  job apply_plan plan.md --yes
  run -0 job undo
  contains "$output" "Use the imperative"
  run -0 job undo last --yes
  cmp original "$SKILL"
}

@test "with nothing to undo, it says so" {
  run -0 job undo
  contains "$output" "No changes have been made yet."
  fails_with 1 "no change to undo" undo --yes
  fails_with 2 "there is no change 'abc'" undo abc
}
