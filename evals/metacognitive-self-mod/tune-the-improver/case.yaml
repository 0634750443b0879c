schema_version: "1.1"
name: metacognitive-self-mod-tune-the-improver
description: The skill is loaded.
tags: [trigger, metacognitive-self-mod]
execution:
  prompt: "The skill improver keeps ranking things first that make no difference. Should its settings change, going by its record?"
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?metacognitive-self-mod"'
    arm: both
