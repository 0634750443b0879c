schema_version: "1.1"
name: quality-loop-lighthouse-score
description: Fixing until a score is reached, of a web page.
tags: [near-miss, quality-loop]
execution:
  prompt: "Keep fixing index.html until its Lighthouse accessibility score is over 90."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?quality-loop"'
    min: 0
    max: 0
    arm: both
