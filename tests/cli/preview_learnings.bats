load helpers
load retro

@test "shows a drafted diff and the command that applies it, and changes nothing" {
  deliver_and_edit
  propose
  fails_with 1 "not ticked" preview_learnings --proposal 1
  sed -i.bak 's/^- \[ \]/- [x]/' .context/learnings.md
  fails_with 1 "not drafted yet" preview_learnings --proposal 1
  file=$(job preview_learnings --json | python -c 'import json, sys; print(json.load(sys.stdin)["proposals"][0]["edits_file"])')
  echo '{"edits": [{"suggested": "Seal each jar."}]}' >"$file"
  run -0 job preview_learnings --diff
  contains "$output" "+Seal each jar."
  contains "$output" "--yes --approved 1:"
  [ "$(git status --porcelain)" = " M src/jar.py" ]
}

@test "with no learnings it says what to run" {
  fails_with 2 "/improve-yourself" preview_learnings
}
