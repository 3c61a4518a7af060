# install_mock_gpu [COMPILER_OPTION...]: makes mock_icd.c the only driver in ./vendors. Its library
# is in a directory that only the ICD file names.
install_mock_gpu() {
    mkdir -p vendors driver
    ${CC:-cc} -std=gnu2x -shared -fPIC -w "$@" -o driver/libmock.so "$ROOT/tests/e2e/devices/mock_icd.c"
    echo "$PWD/driver/libmock.so" >vendors/mock.icd
    chmod -R a+rX vendors driver && chmod a+x .
    export OCL_ICD_VENDORS="$PWD/vendors"
}

# install_mock_cuda [COMPILER_OPTION...]: builds mock_cuda.c as ./driver/libcuda.so.1.
install_mock_cuda() {
    ${CC:-cc} -std=gnu2x -shared -fPIC "$@" -o driver/libcuda.so.1 "$ROOT/tests/e2e/devices/mock_cuda.c"
    chmod a+r driver/libcuda.so.1
}

# check_case STATUS [OPTION...]: checks one case of ./work, with JSON output.
check_case() {
    expected_status=$1
    shift
    assert_exit_status "$expected_status" clgrade check twice work --course course --case one --json "$@"
}

assert_fallback() {
    check_case 0
    assert_contains 'falling back to PoCL on the CPU'
    assert_contains "$1"
    assert_contains '"kind": "cpu"'
}
