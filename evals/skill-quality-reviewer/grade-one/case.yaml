schema_version: "1.1"
name: skill-quality-reviewer-grade-one
description: The skill is loaded.
tags: [trigger, skill-quality-reviewer]
execution:
  prompt: "How good is my .claude/skills/deploy skill? Grade it, but don't change anything."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?skill-quality-reviewer"'
    arm: both
