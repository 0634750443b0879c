schema_version: "1.1"
name: self-improvement-sprint-retro
description: A retrospective, among people.
tags: [near-miss, self-improvement]
execution:
  prompt: "Draft an agenda for our team's sprint retrospective on Thursday."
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
