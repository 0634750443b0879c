# shellcheck shell=bash

# An agent's commit, and then one line changed by hand.
deliver_and_edit() {
  mkdir -p .claude/agents src
  printf -- '---\nname: developer\ndescription: Writes code.\n---\nWrite it.\n' >.claude/agents/developer.md
  printf 'fill()\nshut()\n' >src/jar.py
  git init -q && git add -A && git commit -qm 'feat: jars' -m 'Agent: developer'
  printf 'fill()\nseal()\n' >src/jar.py
}

# Runs the retrospective and hands in an answer with one proposal.
propose() {
  local name
  name=$(job retrospect --json | python -c '
import json, sys
found = json.load(sys.stdin)
id = found["hunks"][0]["id"]
hunk = {"id": id, "category": "accuracy", "confidence": "high", "summary": "seals"}
proposal = {"hunks": [id], "enforcement": "judgement", "observed": "seals", "edit": "Seal.", "rationale": "Spoils."}
with open(found["answer_file"], "w") as file:
    json.dump({"hunks": [hunk], "proposals": [proposal]}, file)
print(found["run"])')
  job record_learnings "$name" "--plugin-data=$HOME/data"
}
