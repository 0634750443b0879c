schema_version: "1.1"
name: skill-improver-score-only
description: A request for skill-quality-reviewer.
tags: [near-miss, skill-improver]
execution:
  prompt: "How good is my .claude/skills/deploy skill? Grade it, but don't change anything."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?skill-improver"'
    min: 0
    max: 0
    arm: both
