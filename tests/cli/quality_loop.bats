#!/usr/bin/env bats
# shellcheck disable=SC2154

load helpers

make_skill() {
  mkdir pump
  printf -- '---\nname: pump\ndescription: Use when: a pump stalls\n---\n# Pump\n' >pump/SKILL.md
}

@test "shows a diff, the report and what blocks it, and writes nothing" {
  make_skill
  run -1 --separate-stderr job quality_loop pump
  contains "$output" '+description: "Use when: a pump stalls"'
  contains "$output" "Final Quality Report"
  contains "$output" "Blocking issues:"
  contains "$output" "quality_loop.py pump --yes"
  contains "$stderr" "Repair the frontmatter"
  grep -q '^description: Use when' pump/SKILL.md
}

@test "writes with --yes, and exits 0 at the threshold" {
  make_skill
  run -0 job quality_loop pump --min-score 1 --test 'test -f SKILL.md' --yes
  contains "$output" "Quality threshold met"
  grep -q '^description: "Use when' pump/SKILL.md
}

@test "bad usage gets one line" {
  make_skill
  mkdir empty
  fails_with 2 "no skills, agents or commands were found" quality_loop empty
  fails_with 2 "does not exist" quality_loop nowhere
  fails_with 2 "out of 10" quality_loop pump --min-score 80
  fails_with 2 "one skill" quality_loop pump pump --plan pump/SKILL.md
}
