load helpers

@test "shows the cases, and writes them only with --yes" {
  use_example
  run -0 job export_evals api-docs --days 0
  contains "$output" "Prices are in cents, not dollars."
  [ ! -e .claude/skills/api-docs/evals ]

  run -0 job export_evals --skill .claude/skills/api-docs --days 0 --yes
  [ -f .claude/skills/api-docs/evals/evals.json ]
  contains "$(cat .claude/skills/api-docs/evals/correction-*/case.yaml)" "Prices are in cents"

  run -0 job export_evals api-docs --days 0 --yes
  contains "$output" "0 new cases, and 3 exported before"
}

@test "bad input gets one line" {
  use_example
  fails_with 2 "name one skill" export_evals
  fails_with 2 "no skill, command or agent called nonesuch" export_evals nonesuch
  fails_with 2 "--skip names no case: typo" export_evals api-docs --skip typo --yes
  fails_with 2 "--top must be from 1" export_evals api-docs --top 0
}
