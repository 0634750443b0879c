load helpers

@test "with no cases it is no measurement, and says how to get some" {
  run -4 job verify_plan "$(example_draft)"
  contains "$output" "Result: no measurement"
  contains "$output" "export_evals.py"
}

@test "without --yes it says what it would run, and the cap" {
  plan=$(example_draft)
  job export_evals release-notes --days 0 --yes
  run -0 job verify_plan "$plan" --skill .claude/skills/release-notes --max-cost 2
  contains "$output" "This would start 6 runs"
  contains "$output" "Cost cap: \$2."
  contains "$output" "--max-cost 2.0 --yes"
}

@test "bad input gets one line" {
  plan=$(example_draft)
  fails_with 2 "does not exist" verify_plan nonesuch.md
  fails_with 2 "--max-cost must be over 0" verify_plan "$plan" --max-cost 0
  fails_with 2 "is not a folder" verify_plan "$plan" --cases nonesuch
  fails_with 2 "the plan cannot be tested" verify_plan "$plan" --skill api-docs
}
