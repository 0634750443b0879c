schema_version: "1.1"
name: quality-loop-get-past-the-gate
description: The skill is loaded.
tags: [trigger, quality-loop]
execution:
  prompt: "CI rejects skills under 8/10 and skills/changelog is at 6. Iterate on it until it passes, running make test each round."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?quality-loop"'
    arm: both
