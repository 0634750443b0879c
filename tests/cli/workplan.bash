# shellcheck shell=bash
PLAN=.abstract/issues/42/specs/plan.md

place_plan() {
  mkdir -p "${PLAN%/*}"
  cp "$ROOT/tests/fixtures/workplan/plan.md" "$PLAN"
}

finish_all() {
  for item in 2 3 4; do job update_plan --plan "$PLAN" --finish "$item" --as shipped; done
}
