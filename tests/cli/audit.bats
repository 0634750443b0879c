#!/usr/bin/env bats

load helpers

@test "prints a packet with the numbered text and the runs" {
  use_example
  run -0 job audit --skill release-notes --days 0
  contains "$output" "12|   git log <tag>..HEAD --no-merge --format=%s"
  contains "$output" "error: Exit code 128"
}

@test "counts a pattern over all runs" {
  use_example
  run -0 job audit --skill release-notes --days 0 --count 'no-merges'
  contains "$output" "in 3 of 3 runs, in 3 sessions"
}

@test "says so when there is nothing to read" {
  run -0 job audit
  contains "$output" "There is no run to read"
}

@test "bad input gets one line" {
  use_example
  echo '{"skill": "release-notes", "runs": ["0123456789"], "lessons": []}' >lessons.json
  fails_with 1 "'0123456789' is no run of this skill" audit --record lessons.json
  echo '{"skill": "release-notes"}' >lessons.json
  fails_with 2 "'lessons' is a required property" audit --record lessons.json
  fails_with 2 "is not a regular expression" audit --skill release-notes --count '('
  fails_with 2 "Add --skill NAME" audit --run 0123456789
}
