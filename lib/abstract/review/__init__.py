"""Review the text of skills, agents and commands: one set of rules, two scores."""
