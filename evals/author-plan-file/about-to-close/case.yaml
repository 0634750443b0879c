schema_version: "1.1"
name: author-plan-file-about-to-close
description: The skill is loaded.
tags: [trigger, author-plan-file]
execution:
  prompt: "All the tasks for issue 128 are done. Update its plan file and check that it's fit to close."
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?author-plan-file"'
    arm: both
