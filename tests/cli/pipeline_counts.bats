load helpers

@test "absent files count 0, on bare Python" {
  echo 2 >n
  run -0 bare_job pipeline_counts --worktask-id=w --run-index=0 --context-set=a --changes=b --mapped=c --appended=n --dataset=data/l.jsonl
  contains "$output" "self-improve-counts: context_paths=0 changed_paths=0 mapped_rows=0 appended_rows=2"
  grep -q '"dataset_source":"explicit"' data/pipeline-counts.jsonl
}

@test "bad usage exits 1" {
  fails_with 1 "--mapped, --appended must be given" pipeline_counts --worktask-id=w --run-index=0 --context-set=a --changes=b
  fails_with 1 "not a stage code" pipeline_counts --stage=st
}

@test "tests itself" {
  run -0 bare_job pipeline_counts --self-test
}
