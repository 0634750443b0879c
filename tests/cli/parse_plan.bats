load helpers
load plans

@test "reads a plan from standard input, on a Python with no packages" {
  make_plan
  run -0 bare_job parse_plan - <plan.md
  contains "$output" '"suggested": "Stir."'
}

@test "problems fail only with --strict" {
  make_plan
  run -1 job parse_plan plan.md --strict
  contains "$output" "the item has no Impact field"
}

@test "bad input gets one line" {
  fails_with 2 "does not exist" parse_plan absent.md
  echo "# Shopping list" >list.md
  fails_with 2 "is not an improvement plan" parse_plan list.md
  head -c 6000000 /dev/zero >huge.md
  fails_with 2 "over the limit of 5 MB" parse_plan huge.md
}

@test "--brief gives the problems first, and only the start of a long text" {
  make_plan
  sed "s/^Stir\.$/$(printf 'Stir well. %.0s' {1..400})/" plan.md >long.md
  run -0 job parse_plan long.md --brief
  contains "${lines[2]}" '"problems"'
  contains "$output" '…"'
  ((${#output} < 2000))
}
