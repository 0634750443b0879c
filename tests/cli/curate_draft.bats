#!/usr/bin/env bats

load helpers

@test "a draft needs a form, one id and a text" {
  fails_with 2 "invalid choice" curate_draft essay abc </dev/null
  fails_with 2 "give one candidate's id" curate_draft skill </dev/null
  fails_with 2 "standard input is empty" curate_draft skill abc </dev/null
  fails_with 2 "no candidate has the id" curate_draft skill abc <<<"text"
}

@test "with nothing unused there is nothing to switch off" {
  fails_with 1 "there is no unused skill" curate_draft switch-off
}
