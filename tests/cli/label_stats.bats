load helpers

@test "shows what recurs, on bare Python" {
  for id in a b c; do echo "{\"worktask_id\":\"$id\",\"target\":\"agents/cook.md\",\"category\":\"tone\"}"; done >l.jsonl
  run -0 bare_job label_stats --dataset=l.jsonl
  contains "$output" "taxonomy trigger: 3/100 rows — not yet"
  contains "$output" "3  agents/cook.md  recurring (>=3)"
}

@test "no data is no failure, and a bad format is" {
  run -0 job label_stats --dataset=absent
  contains "$output" "no labels yet"
  fails_with 1 "invalid choice" label_stats --format=xml
}

@test "tests itself" {
  run -0 bare_job label_stats --self-test
}
