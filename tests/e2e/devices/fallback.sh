# check falls back to PoCL if its default GPU does not start. A named device and grade do not.
. "$ROOT/tests/e2e/devices/mock_icd.inc"
write_kernel correct work
write_kernel correct class/ada

install_mock_gpu -DFAILURE='"list-crash"'
assert_fallback 'listing the OpenCL devices failed'
check_case 2 --device gpu
check_case 0 --device pocl
assert_absent 'falling back'
grade 2 class --skip-speed
assert_contains 'listing the OpenCL devices failed'

install_mock_gpu -DFAILURE='"build"'
assert_fallback 'Mock GPU cannot run a known-good kernel'

install_mock_gpu -DFAILURE='"context"'
assert_fallback 'the device is not available'
check_case 2 --device mock
assert_absent 'falling back'
grade 2 class --skip-speed
assert_contains 'Mock GPU cannot run a known-good kernel'
rm -f /run/lock/clgrade-GPU-ab000000-*0.lock /tmp/clgrade-GPU-ab000000-*0.lock

# A worker refuses another GPU of the same model.
install_mock_gpu -DFAILURE='"other-gpu"'
check_case 2 --device gpu
assert_contains 'Mock GPU is not visible inside the sandbox'
