load helpers
load retro

@test "prints the table and writes the diff" {
  deliver_and_edit
  DIFF_OUT=out.diff LOG_OUT=out.log run -0 job detect_user_changes
  [ "$output" = $'src/jar.py\t1\t1' ]
  git apply --unidiff-zero --reverse --check out.diff
}

@test "exits 1 without its variables, and 2 on a bad ref" {
  deliver_and_edit
  fails_with 1 "DIFF_OUT and LOG_OUT must be set" detect_user_changes
  DIFF_OUT=out.diff LOG_OUT=out.log fails_with 2 "not a commit" detect_user_changes nonesuch
}
