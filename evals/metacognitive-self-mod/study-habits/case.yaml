schema_version: "1.1"
name: metacognitive-self-mod-study-habits
description: Metacognition, of a person.
tags: [near-miss, metacognitive-self-mod]
execution:
  prompt: "Which metacognitive strategies work best for improving how I revise for exams?"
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
