schema_version: "1.1"
name: author-plan-file-query-plan
description: Checking a plan for issues, of a query.
tags: [near-miss, author-plan-file]
execution:
  prompt: "Check this Postgres query plan for issues: Seq Scan on orders (cost=0.00..18334.00 rows=1000000)."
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
