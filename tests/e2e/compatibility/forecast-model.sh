# A course keeps the first forecast model, and so its scores, until it is calibrated again.
. "$ROOT/tests/e2e/compatibility/format-1.inc"

get_forecast() {
    assert_exit_status 0 clgrade check twice course/reference/twice/baseline.cl --course "$1" --device pocl --json
    sed -n '/"forecast": {/,$s/^ *"seconds": \(.*\),$/\1/p' output.txt | head -n 1
}

get_stored_baseline() {
    sed -n '/"baseline": {/,$s/^ *"seconds": \(.*\),$/\1/p' course/assignments/twice/forecast.json | head -n 1
}

first=$(get_forecast kit)
test "$(get_forecast course)" = "$first"
assert_exit_status 0 clgrade calibrate twice --course course --device pocl
grep -q '"model": 2' course/assignments/twice/forecast.json
test "$(get_stored_baseline)" != "$first"
test "$(get_forecast course)" = "$(get_stored_baseline)"
