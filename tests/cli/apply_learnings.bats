load helpers
load retro

@test "applies a ticked proposal as one commit, and only with --yes" {
  deliver_and_edit
  propose
  echo '{"edits": [{"suggested": "Seal each jar."}]}' >"$HOME/edits.json"
  fails_with 1 "not ticked" apply_learnings --proposal 1 --edits "$HOME/edits.json" --yes
  sed -i.bak 's/^- \[ \]/- [x]/' .context/learnings.md
  run -0 job apply_learnings
  contains "$output" "abstract:prompt-engineer"
  run -0 job apply_learnings --proposal 1 --edits - <"$HOME/edits.json"
  [ "$(git rev-list --count HEAD)" = 1 ]
  run -0 job apply_learnings --proposal 1 --edits - --yes <"$HOME/edits.json"
  [ "$(git rev-list --count HEAD)" = 2 ]
  [ "$(git status --porcelain)" = " M src/jar.py" ]
}

@test "with no learnings it says what to run" {
  fails_with 2 "/improve-yourself" apply_learnings
}
