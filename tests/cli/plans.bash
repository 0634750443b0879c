# shellcheck shell=bash

export SKILL=.claude/skills/jam/SKILL.md

# A project skill, and plan.md with one edit to it.
make_plan() {
  mkdir -p "${SKILL%/*}"
  printf -- '---\nname: jam\ndescription: Makes jam. Use when asked for jam.\n---\nYou should stir.\n' >"$SKILL"
  cat >plan.md <<'PLAN'
# Skill Improvement Plan: jam

## High Priority Improvements

### 1. Use the imperative
**File**: SKILL.md:5

**Current**:
```
You should stir.
```

**Suggested**:
```
Stir.
```
PLAN
}
