load helpers

@test "import_data adds a teammate's runs, and refuses a bundle cut at a line's end" {
  use_example
  job export_data --out theirs.jsonl
  export CLAUDE_CONFIG_DIR="$HOME/other"
  head -n 5 theirs.jsonl >cut.jsonl
  fails_with 2 "is cut short" import_data theirs.jsonl cut.jsonl
  contains "$(job runs --days 0)" "No runs"
  run -0 bare_job import_data theirs.jsonl
  contains "$(job improve_skills --days 0)" "release-notes/SKILL.md:12"
}

@test "import_data names a file that is missing" {
  fails_with 2 "does not exist" import_data nothing.jsonl
}
