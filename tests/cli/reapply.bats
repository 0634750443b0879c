load helpers

@test "with nothing lost, it says so" {
  run -0 job reapply --yes
  contains "$output" "No kept change has been lost."
}

@test "an unknown change gets one line" {
  fails_with 2 "there is no change 'abc'" reapply abc
}
