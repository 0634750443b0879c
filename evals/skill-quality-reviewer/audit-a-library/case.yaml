schema_version: "1.1"
name: skill-quality-reviewer-audit-a-library
description: The skill is loaded.
tags: [trigger, skill-quality-reviewer]
execution:
  prompt: "We have about forty skills and agents under plugins/ops and I suspect some don't even load. Audit them before Friday's release."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?skill-quality-reviewer"'
    arm: both
