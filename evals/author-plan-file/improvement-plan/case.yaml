schema_version: "1.1"
name: author-plan-file-improvement-plan
description: A request for skill-improver.
tags: [near-miss, author-plan-file]
execution:
  prompt: "Apply improvement-plan-deploy.md to my deploy skill."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?author-plan-file"'
    min: 0
    max: 0
    arm: both
