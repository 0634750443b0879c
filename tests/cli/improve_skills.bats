#!/usr/bin/env bats

load helpers

@test "names the line at fault, with the three factors" {
  use_example
  run -0 job improve_skills --days 0
  contains "$output" "act: priority 27.0 = frequency 3 × impact 9 ÷ ease 1"
  contains "$output" ".claude/skills/release-notes/SKILL.md:12"
}

@test "prints on a console that is not UTF-8" {
  use_example
  PYTHONIOENCODING=ascii run -0 job improve_skills --days 0
  contains "$output" "1. release-notes"
}

@test "says how to see more when nothing reaches the threshold" {
  use_example
  run -0 job improve_skills --days 0 --threshold 100
  contains "$output" "Nothing reaches priority 100."
  contains "$output" "--threshold 0"
}

@test "a missing path, an empty folder, a wrong name and a bad flag each get one line" {
  use_example
  mkdir empty
  fails_with 2 "nowhere does not exist. Check the path." improve_skills nowhere
  fails_with 2 "no skill, command or agent was found in empty" improve_skills empty
  fails_with 2 "Did you mean release-notes?" improve_skills --skill release-note
  fails_with 2 "'-1' is not a whole number" improve_skills --top=-1
  fails_with 2 "See \`improve_skills.py --help\`" improve_skills --fast
}

@test "an unreadable LEARNINGS.md or settings file is named" {
  printf 'caf\xe9' >LEARNINGS.md
  fails_with 2 "is not UTF-8 text (line 1). Save it as UTF-8." improve_skills LEARNINGS.md
  mkdir .abstract
  echo '{"collect": }' >.abstract/settings.json
  fails_with 2 "settings.json is not valid JSON (line 1" improve_skills
}
