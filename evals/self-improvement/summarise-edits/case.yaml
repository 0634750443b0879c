schema_version: "1.1"
name: self-improvement-summarise-edits
description: The user's edits, with nothing to learn from them.
tags: [near-miss, self-improvement]
execution:
  prompt: "Summarise my uncommitted edits so I can write the pull request description."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?self-improvement"'
    min: 0
    max: 0
    arm: both
