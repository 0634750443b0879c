"""Turn runs into eval cases, and run a skill's cases on its text before and after a plan."""
