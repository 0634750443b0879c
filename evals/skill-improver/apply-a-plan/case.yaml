schema_version: "1.1"
name: skill-improver-apply-a-plan
description: The skill is loaded.
tags: [trigger, skill-improver]
execution:
  prompt: "The review left improvement-plan-deploy.md in this folder. Go ahead and put its high priority items into my deploy skill."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?skill-improver"'
    arm: both
