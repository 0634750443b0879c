schema_version: "1.1"
name: metacognitive-self-mod-what-has-worked
description: The skill is loaded.
tags: [trigger, metacognitive-self-mod]
execution:
  prompt: "Of all the changes we've made to my skills so far, which kinds actually helped?"
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?metacognitive-self-mod"'
    arm: both
