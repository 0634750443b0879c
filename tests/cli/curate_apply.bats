#!/usr/bin/env bats

load helpers

@test "only --yes writes, and undo takes it back" {
  use_example
  mkdir -p "$CLAUDE_CONFIG_DIR/skills/fax"
  printf -- '---\ndescription: Sends a fax.\n---\nSend it.\n' >"$CLAUDE_CONFIG_DIR/skills/fax/SKILL.md"
  touch -t 202001010000 "$CLAUDE_CONFIG_DIR/skills/fax/SKILL.md"
  draft=$(job curate_draft switch-off fax | sed -n 's/^Draft: //p')
  run -0 job curate_apply "$draft"
  contains "$output" '+    "fax": "off"'
  [ ! -e "$CLAUDE_CONFIG_DIR/settings.json" ]
  run -0 job curate_apply "$draft" --yes
  contains "$(cat "$CLAUDE_CONFIG_DIR/settings.json")" '"fax": "off"'
  run -0 job undo --yes
  [ ! -e "$CLAUDE_CONFIG_DIR/settings.json" ]
}

@test "an unknown draft is refused in one line" {
  fails_with 2 "no draft 'abc' is waiting" curate_apply abc --yes
}
