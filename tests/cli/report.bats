#!/usr/bin/env bats

load helpers

@test "report writes to the private folder by default, even with nothing to show" {
  run -0 job report
  contains "$output" "0 skills and 0 runs in the last 30 days"
  contains "$output" "Next: open file://$CLAUDE_CONFIG_DIR/abstract/reports/report.html"
  [ -s "$CLAUDE_CONFIG_DIR/abstract/reports/report.html" ]
  [ -z "$(ls -A)" ]
}

@test "report names what to fix first, and writes where it is told, again and again" {
  mkdir "$CLAUDE_CONFIG_DIR/projects"
  cp -R "$ROOT/evals/example/history" "$CLAUDE_CONFIG_DIR/projects/shop"
  cp -R "$ROOT/evals/example/project/.claude" .
  job report --out "new folder/skills"
  run -0 job report --days 0 --out "new folder/skills"
  contains "$output" "Fix release-notes first"
  contains "$output" "new%20folder/skills"
  grep -q "unrecognized argument" "new folder/skills"
}

@test "report --out takes a folder" {
  run -0 job report --out .
  [ -s report.html ]
}

@test "report --open hands the page to the browser" {
  printf '#!/bin/sh\necho "$''1" >opened\n' >browser
  chmod +x browser
  BROWSER="$PWD/browser" job report --out page.html --open
  contains "$(cat opened)" "/page.html"
}

@test "report leaves a file that is not a report alone" {
  echo mine >SKILL.md
  fails_with 2 "is not a report" report --out SKILL.md
  [ "$(cat SKILL.md)" = mine ]
  echo '<!doctype html><title>My shop</title>' >index.html
  fails_with 2 "is not a report" report --out index.html
  grep -q "My shop" index.html
}

@test "report refuses bad arguments in one line" {
  touch file
  fails_with 2 "not a whole number" report --days soon
  fails_with 2 "--out is empty" report --out ""
  fails_with 2 "Check the path" report --out file/page.html
}
