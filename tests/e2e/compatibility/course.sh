# The forecasts and timings of a format 1 course and kit still match their fingerprints.
. "$ROOT/tests/e2e/compatibility/format-1.inc"
write_kernel correct work

# A kit has no reference kernels, so its marks for speed can come only from the stored forecast.
assert_exit_status 0 clgrade check twice work --course kit --device pocl
assert_contains 'passed, 75 / 75'
assert_exit_status 1 clgrade check twice collection/bob/*/twice.cl --course kit --device pocl
assert_contains 'failed, 10 / 75'
assert_exit_status 0 clgrade check twice work --course course --device pocl --json
assert_contains '"score": 90.0'

# Timings are stored per device, so give the stored file the name of this machine's device.
slug=$(sed -n '/^  "device"/,$s/^    "name": "\(.*\)",$/\1/p' output.txt | head -n 1 |
    tr A-Z a-z | sed 's/[^a-z0-9]/-/g')
mv course/reference/twice/timings/*.json timings.json
mv timings.json "course/reference/twice/timings/$slug.json"
sed -i 's/basis: auto/basis: timed/' course/assignments/twice/assignment.yaml
assert_exit_status 1 clgrade check twice collection/bob/*/twice.cl --course course --device pocl --json
assert_contains '"baseline_ratio": 6.3155'
