#!/usr/bin/env bats

load helpers

@test "shows the evidence and the numbered file" {
  run -0 job show_evidence "$(example_draft)"
  contains "$output" "failed:      git log v1.0..HEAD --no-merge --format=%s"
  contains "$output" ".md --bump patch"
  contains "$output" "  12|   git log <tag>..HEAD --no-merge --format=%s"
}

@test "a proposal is shown with its evidence, and can be handed in again" {
  draft=$(example_draft)
  { head -n 2 "$draft"; printf -- '- **%s**: x\n' Hypothesis 'Kind of change' 'Expected impact' 'Examples tried'; tail -n +3 "$draft"; } >edits.md
  proposal=$(job propose "$draft" <edits.md | sed -n 's/^Proposal: //p')
  run -0 job show_evidence "$proposal"
  contains "$output" "Plan: $draft"
  sed -n '/^# Skill Improvement Plan/,/^````$/p' <<<"$output" | sed '$d; s/--no-merges/--no-merges --reverse/' >again.md
  run -0 job propose "$draft" <again.md
  contains "$output" "+   git log <tag>..HEAD --no-merges --reverse"
}

@test "a file that is no draft gets one line" {
  fails_with 2 "is not a draft" show_evidence plan.md
}
