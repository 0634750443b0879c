#!/usr/bin/env bats

load helpers

@test "every format reports on a skill" {
  for format in text json summary table; do
    run -0 job skill_analyzer --file "$ROOT/skills/skill-quality-reviewer/SKILL.md" -f "$format"
    contains "$output" "split"
  done
}

@test "quiet is one line, and verbose lists the sections" {
  run -0 job skill_analyzer "$ROOT/skills/skill-quality-reviewer" -q
  [ "${#lines[@]}" -eq 1 ]
  run -0 job skill_analyzer "$ROOT/skills/skill-quality-reviewer" -v
  contains "$output" "Steps"
}

@test "bad input gets one line" {
  fails_with 2 "no skill was given" skill_analyzer
  printf '\0' >SKILL.md
  fails_with 2 "is binary" skill_analyzer SKILL.md
}
