load helpers

@test "appends once, on bare Python" {
  for count in 1 0; do
    run -0 bare_job append_labels --worktask-id=wt-7 --dataset=l.jsonl --count-out=n <<<$'src/jar.py\ta.md\ttone\tlow\t3\t1\tseal lids'
    [ "$(cat n)" = "$count" ]
  done
  [ "$(grep -c '"label_id":"3c2c2aa12518c515"' l.jsonl)" = 1 ]
}

@test "bad usage exits 1" {
  fails_with 1 "--worktask-id must be given" append_labels
  fails_with 1 "not a whole number" append_labels --worktask-id=w --run-index=x
}

@test "tests itself" {
  run -0 bare_job append_labels --self-test
}
