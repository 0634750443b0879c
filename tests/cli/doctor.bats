load helpers

@test "doctor finds no problem with the example" {
  use_example
  run -0 job doctor
  contains "$output" "Found 4 sessions"
  contains "$output" "store.db"
}

@test "doctor works with no packages, and still finds a misspelt setting" {
  mkdir .abstract
  echo '{"colect": false}' >.abstract/settings.json
  run -1 bare_job doctor
  contains "$output" "Did you mean collect?"
  contains "$output" "PyYAML, for reviews and ranking, is missing"
  [ ! -e "$CLAUDE_CONFIG_DIR/abstract/packages" ]
}
