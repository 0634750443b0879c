load helpers
load plans

@test "previews, and the command that it prints applies that diff" {
  make_plan
  run -0 job apply_plan plan.md --bump patch
  contains "$output" "+Stir."
  grep -q "You should stir." "$SKILL"
  run -0 eval "python ${output##*To apply this diff: python3 }"
  grep -qx "Stir." "$SKILL"
  grep -q "version: 0.1.0" "$SKILL"
}

@test "takes a plan on standard input" {
  make_plan
  run -0 job apply_plan - --skill "${SKILL%/*}" --yes <plan.md
  grep -qx "Stir." "$SKILL"
}

@test "bad input gets one line" {
  make_plan
  fails_with 2 "does not exist" apply_plan plan.md --skill ./absent
  fails_with 2 "picks nothing" apply_plan plan.md --only 7
  fails_with 2 "invalid choice" apply_plan plan.md --bump huge
  fails_with 1 "built into Claude Code" apply_plan plan.md --skill simplify
}
