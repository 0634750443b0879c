schema_version: "1.1"
name: self-improvement-learn-from-edits
description: The skill is loaded.
tags: [trigger, self-improvement]
execution:
  prompt: "I rewrote a good part of what you delivered this morning. Look at my edits and work out what your skills should do differently next time."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?self-improvement"'
    arm: both
