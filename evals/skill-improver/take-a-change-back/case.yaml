schema_version: "1.1"
name: skill-improver-take-a-change-back
description: The skill is loaded.
tags: [trigger, skill-improver]
execution:
  prompt: "that plan we applied to the release-notes skill yesterday made it worse, can you take it back out"
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?skill-improver"'
    arm: both
