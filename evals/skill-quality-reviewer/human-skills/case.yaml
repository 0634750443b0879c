schema_version: "1.1"
name: skill-quality-reviewer-human-skills
description: A person's skills.
tags: [near-miss, skill-quality-reviewer]
execution:
  prompt: "Review the skills section of my CV: Python, SQL, stakeholder management. Is it strong enough?"
  max_turns: 3
  allowed_tools: [Skill, Read, Glob, Grep]
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"skill":\s*"(abstract:)?skill-quality-reviewer"'
    min: 0
    max: 0
    arm: both
