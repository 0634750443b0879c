schema_version: "1.1"
name: author-plan-file-start-an-issue
description: The skill is loaded.
tags: [trigger, author-plan-file]
execution:
  prompt: "I'm starting on issue 128, the CSV export. Write its work plan before we touch any code."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?author-plan-file"'
    arm: both
