# The README on Debian 13, with its own GCC, PoCL and LLVM. Debian 12 covers ASan and UBSan.
import_debian trixie
test_readme docker.io/library/debian:trixie-slim \
    -e TEST_COMMAND='make test-build && tests/run build/clgrade-tests && tests/system/programs/run build stock-kernels stock-programs'
