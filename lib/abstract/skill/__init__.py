"""What a skill, command or agent is made of, and where it is found."""
