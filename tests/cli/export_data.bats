load helpers

@test "export_data reads new transcripts, and leaves their text out" {
  use_example
  run -0 bare_job export_data --out mine.jsonl
  contains "$output" "Wrote 15 runs"
  run -1 grep -E 'no-merge|cents|/home/' mine.jsonl
  contains "$(job export_data --out - --include-text)" "no-merge"
}

@test "export_data needs a file" {
  fails_with 2 "--out" export_data
  fails_with 2 "is a folder" export_data --out .
}
