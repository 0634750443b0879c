#!/usr/bin/env bats

load helpers

@test "shows the diff and changes no skill" {
  draft=$(example_draft)
  { head -n 2 "$draft"; printf -- '- **%s**: x\n' Hypothesis 'Kind of change' 'Expected impact' 'Examples tried'; tail -n +3 "$draft"; } >edits.md
  run -0 job propose "$draft" --bump minor <edits.md
  contains "$output" "+version: 1.3.0"
  diff -r "$ROOT/evals/example/project/.claude" .claude
}

@test "edits with no hypothesis are refused in one line" {
  draft=$(example_draft)
  cp "$draft" edits.md
  fails_with 1 "**Hypothesis** is missing" propose "$draft" <edits.md
}
