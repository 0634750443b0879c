schema_version: "1.1"
name: quality-loop-raise-the-score
description: The skill is loaded.
tags: [trigger, quality-loop]
execution:
  prompt: "My pdf-merge skill only scores 5.5. Keep fixing it until it gets at least 8 out of 10."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?quality-loop"'
    arm: both
