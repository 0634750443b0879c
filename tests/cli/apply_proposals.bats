#!/usr/bin/env bats

load helpers

proposed() {
  draft=$(example_draft)
  { head -n 2 "$draft"; printf -- '- **%s**: x\n' Hypothesis 'Kind of change' 'Expected impact' 'Examples tried'; tail -n +3 "$draft"; } >edits.md
  job propose "$draft" <edits.md | sed -n 's/^Choice: //p'
}

@test "writes only with --yes" {
  choice=$(proposed)
  run -0 job apply_proposals "$choice"
  diff -r "$ROOT/evals/example/project/.claude" .claude
  run -0 job apply_proposals "$choice" --yes
  contains "$output" "Version: 1.2.0 → 1.2.1"
  grep -q -e --no-merges .claude/skills/release-notes/SKILL.md
}

@test "a name that is no proposal gets one line" {
  fails_with 2 "is not of the form NAME@DIGEST" apply_proposals ship --yes
  fails_with 2 "there is no proposal ship@0123456789" apply_proposals ship@0123456789 --yes
  fails_with 2 "no proposal was named" apply_proposals --yes
}
