load helpers
load retro

@test "lists the agent in a trailer" {
  deliver_and_edit
  run -0 job build_context_set
  [ "$output" = .claude/agents/developer.md ]
}

@test "an empty set and a broken ledger are no failure" {
  mkdir .context && echo '{' >.context/state.json
  run -0 --separate-stderr job build_context_set
  [ -z "$output" ]
  contains "$stderr" "the ledger is left out"
}
