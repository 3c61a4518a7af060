# The forecast, the rules and the times of program assignments.
. "$ROOT/tests/data/speed-course/functions.inc"
. "$ROOT/tests/e2e/devices/mock_icd.inc"
cp -r "$ROOT/tests/data/speed-course" course
assert_exit_status 0 clgrade calibrate --course course --device pocl

# check_program STATUS ASSIGNMENT [OPTION...]: checks ./work. The result is JSON.
check_program() {
    program_status=$1 assignment=$2
    shift 2
    assert_exit_status "$program_status" clgrade check "$assignment" work --course course --json --device pocl "$@"
}
assert_failed_rules() {
    [ "$(sed -n '/^  "rules"/,/^  \]/p' output.txt | grep -B 1 '"failed"' | sed -n 's/.*"name": "\(.*\)",/\1/p' | xargs)" = "$1" ]
}
print_profile() { sed -n '/^  "profile"/,/^  }/p' output.txt; }
assert_speed() { sed -n '/^  "performance"/,/^  }/p' output.txt | tr -d ' \n' | grep "\"basis\":\"$1\"" | grep -q "\"score\":$2"; }

# A kit has neither the secret data nor the secret sample, and gets the same profile.
write_program transpose baseline work
check_program 0 transpose
assert_failed_rules 'tiled coalesced'
assert_speed forecast 0.0
print_profile >staff.json
assert_contains '"file": "transpose.cl"' staff.json
assert_contains '"method": "sample"' staff.json
clgrade kit kit --course course
assert_exit_status 0 clgrade check transpose work --course kit --json --device pocl
print_profile | cmp - staff.json
assert_speed forecast 0.0

# Each kind of memory has its transfers counted.
for variant in PAGEABLE:'pinned overlap time' SERIAL:'overlap time' MANAGED:'pinned overlap time' \
    'MANAGED PREFETCH': ZERO_COPY:'overlap time'; do
    write_program scale solution work ${variant%:*}
    check_program 0 scale
    assert_failed_rules "${variant#*:}"
    assert_contains '"bytes_to_device": 1048588.0'
    assert_contains '"bytes_to_host": 1048576.0'
    assert_speed forecast 40.0
done
cd work
assert_exit_status 0 clgrade profile -- main.cu 4096
assert_contains 'To the host: 16,384 bytes in 4 transfers'
cd ..

# The host does most of the work, at the timed size only.
write_program scale solution work
sed -i 's|^    const int count = n / STREAM_COUNT;|    const int count = n > 4096 ? 16384 : n / STREAM_COUNT;|
    s|^        const size_t size = count.*|&\n        if (n > 4096 \&\& first > 0) {\n            for (int i = first; i < first + count; i++)\n                output[i] = 3 * input[i];\n            continue;\n        }|' work/main.cu
check_program 2 scale
assert_contains '"status": "review"'

# The launches are replayed through libcuda, with their pointers and variables.
install_mock_gpu
export LD_LIBRARY_PATH="$PWD/driver"
install_mock_cuda
mkdir course/devices
cp "$ROOT/devices/nvidia-h200.json" course/devices/mock-gpu.json
sed -i 's/4194304/8192/' course/assignments/scale/assignment.yaml
write_program scale solution class/ada
write_program scale baseline class/bob MANAGED
# A sub-buffer, an image or, as here, a fence of system scope cannot be replayed.
write_program scale solution class/cy
sed -i 's/^        atomicAdd(&launch_count, 1);/        atomicAdd_system(\&launch_count, 1);/' class/cy/main.cu
# The mock driver adds 1, so its memory differs from the sanitizer's.
write_program scale solution class/di
sed -i 's/^        atomicAdd(&launch_count, 1);/        atomicAdd(\&launch_count, 2);/' class/di/main.cu
assert_exit_status 0 clgrade calibrate scale --course course --device gpu
assert_contains 'scale, timed: solution 1 ms, baseline 4 ms'
assert_exit_status 2 clgrade grade scale class --out out --course course --device gpu
assert_scores ada,passed,100,100,timed 'bob,passed,[0-9]*,100,timed' cy,passed,100,100,forecast di,review
assert_contains '"ratio": 4.0' out/bob/result.json
assert_contains 'because a kernel has an atomic or a fence of system scope' out/cy/result.json
assert_contains '"kind": "device-disagrees"' out/di/result.json

install_mock_cuda -DFAILURE='"wrong-result"'
assert_exit_status 2 clgrade calibrate scale --course course --device gpu
assert_contains "differs from the sanitizer's; use 'basis: forecast'"
