#!/usr/bin/env bats

load helpers

@test "metacognitive says when there is too little data, with no packages" {
  run -0 bare_job metacognitive
  contains "$output" "Too little data"
}

@test "metacognitive has no way to apply its proposals" {
  fails_with 2 "--yes" metacognitive --yes
}

@test "metacognitive names a broken setting" {
  mkdir .abstract
  echo '{"improve": {"weights": []}}' >.abstract/settings.json
  fails_with 2 "improve.weights must be an object" metacognitive
}
