schema_version: "1.1"
name: skill-quality-reviewer-code-review
description: A review with a score, of code.
tags: [near-miss, skill-quality-reviewer]
execution:
  prompt: "Review the quality of src/billing/invoice.py and score it out of 10."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?skill-quality-reviewer"'
    min: 0
    max: 0
    arm: both
