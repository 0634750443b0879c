load helpers
load retro

@test "writes the learnings and tells of the labels" {
  deliver_and_edit
  run -0 propose
  contains "$output" "1 proposal from 1 hunk; 1 label recorded"
  contains "$output" "SELF_IMPROVE_LABELS=0 turns this off"
  grep -q '^- \[ \] \*\*#1 — .claude/agents/developer.md' .context/learnings.md
}

@test "an unknown run is one line" {
  fails_with 2 "Run retrospect again" record_learnings self-improve-20300102-030405
}
