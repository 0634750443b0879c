schema_version: "1.1"
name: self-improvement-worktask-ended
description: The skill is loaded.
tags: [trigger, self-improvement]
execution:
  prompt: "Worktask 42 is finished and I've made my own corrections on top. Run the retrospective."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?self-improvement"'
    arm: both
