#!/usr/bin/env bats

load helpers

@test "with no history it says what would count, and needs no package" {
  run -0 bare_job curate
  contains "$output" "No request or error recurs in three sessions"
}

@test "the JSON has all five kinds" {
  use_example
  run -0 --separate-stderr job curate --days 0 --json
  for key in new_skills pitfalls missed unused overlaps; do contains "$output" "\"$key\": ["; done
}

@test "an unknown id and a bad period are refused in one line" {
  fails_with 2 "no candidate has the id 'abc'" curate --show abc
  fails_with 2 "no candidate has the id 'abc'" curate --decline abc
  fails_with 2 "not a whole number" curate --days soon
}
