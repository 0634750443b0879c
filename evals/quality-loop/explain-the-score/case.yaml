schema_version: "1.1"
name: quality-loop-explain-the-score
description: A request for skill-quality-reviewer.
tags: [near-miss, quality-loop]
execution:
  prompt: "Why did my changelog skill get 6 out of 10? Just explain the score, no edits."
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
