load helpers

@test "maps standard input on bare Python" {
  echo agents/developer.md >set.txt
  LOG_OUT=log run -0 bare_job map_and_filter --context-set=set.txt <<<$'src/a.c\t3\t1\r\nREADME.md\t1\t0\r'
  [ "$output" = $'src/a.c\t13\tagents/developer.md\t3\t1' ]
  grep -q "DISCARD README.md  reason: out-of-context-target" log
}

@test "bad usage and a bad row exit 1" {
  fails_with 1 "--context-set must be given" map_and_filter
  touch set.txt
  fails_with 1 "line 1: 1 of 3" map_and_filter --context-set=set.txt <<<'a 1 1'
}

@test "tests itself" {
  run -0 bare_job map_and_filter --self-test
}
