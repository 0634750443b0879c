load helpers
load retro

@test "gives an edit to the agent that delivered it" {
  deliver_and_edit
  run -0 job retrospect
  contains "$output" "src/jar.py  2      +1 -1   developer  path rule 13"
  contains "$output" "context_paths=1 changed_paths=1 mapped_rows=1"
}

@test "an empty folder says which stage was empty, and needs no packages" {
  run -0 bare_job retrospect
  contains "$output" "changed_paths is 0"
  grep -q "Result: no-changes" .context/logs/self-improve-*.log
  [ "$(cat .context/logs/self-improve-*.appended)" = 0 ]
}

@test "a bad --since or --target is one line" {
  deliver_and_edit
  fails_with 2 "'--output=x' is not a commit" retrospect --since=--output=x
  fails_with 2 "Choose from" retrospect --target widgets
  grep -q "Result: failed" .context/logs/self-improve-*.log
}
