schema_version: "1.1"
name: metacognitive-self-mod-editor-settings
description: Settings from past results, of a linter.
tags: [near-miss, metacognitive-self-mod]
execution:
  prompt: "Propose better ruff settings for this project from the warnings we've had in the past."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?metacognitive-self-mod"'
    min: 0
    max: 0
    arm: both
