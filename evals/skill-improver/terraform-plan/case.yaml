schema_version: "1.1"
name: skill-improver-terraform-plan
description: Applying and undoing a plan, but not a skill's.
tags: [near-miss, skill-improver]
execution:
  prompt: "Apply the terraform plan in infra/prod.tfplan, and tell me how to undo it if it goes wrong."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?skill-improver"'
    min: 0
    max: 0
    arm: both
