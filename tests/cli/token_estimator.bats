#!/usr/bin/env bats

load helpers

@test "every format reports on a skill" {
  for format in text json summary table; do
    run -0 job token_estimator --file "$ROOT/skills/skill-quality-reviewer/SKILL.md" -f "$format"
    contains "$output" "optimal"
  done
}

@test "quiet is one line, and verbose lists the sections" {
  run -0 job token_estimator "$ROOT/skills/skill-quality-reviewer" -q
  [ "${#lines[@]}" -eq 1 ]
  run -0 job token_estimator "$ROOT/skills/skill-quality-reviewer" -v
  contains "$output" "Steps"
}

@test "bad input gets one line" {
  fails_with 2 "no skill was given" token_estimator
  printf '\0' >SKILL.md
  fails_with 2 "is binary" token_estimator SKILL.md
}
