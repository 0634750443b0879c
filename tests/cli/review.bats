#!/usr/bin/env bats

load helpers

@test "one of our own skills passes at 9" {
  run -0 job review "$ROOT/skills/skill-quality-reviewer" --min-score 9
  contains "$output" "0 errors, 0 warnings"
}

@test "a cut description is an error at its line" {
  mkdir fix
  printf -- '---\nname: fix\ndescription: Fixes issue #12\n---\n' >fix/SKILL.md
  run -1 job review fix
  contains "$output" "fix/SKILL.md:3: error:"
  contains "$output" "description-cut"
}

@test "with no path it reviews what is installed" {
  mkdir -p "$CLAUDE_CONFIG_DIR/skills/empty"
  touch "$CLAUDE_CONFIG_DIR/skills/empty/SKILL.md"
  run -1 job review --format github
  contains "$output" "title=frontmatter-missing"
}

@test "finding nothing is never a pass" {
  fails_with 2 "no skills, agents or commands were found" review .
  fails_with 2 "does not exist" review nowhere
}

@test "a damaged baseline is refused in one line" {
  echo '{' >accepted.json
  fails_with 2 "not valid JSON" review "$ROOT/skills/skill-quality-reviewer" --baseline accepted.json
}
