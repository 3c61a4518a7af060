# Drivers that need ROCm's and WSL 2's files and a device group, and drivers that hang.
. "$ROOT/tests/e2e/devices/mock_icd.inc"
write_kernel correct work

# These mounts are private to the test.
mkdir dev
cp -a /dev/null /dev/zero /dev/random /dev/urandom dev
mount -t tmpfs -o mode=755 tmpfs /dev
cp -a dev/* /dev
mount -t tmpfs -o mode=755 tmpfs /sys/devices/virtual
mkdir -p /dev/dri /sys/devices/virtual/kfd/kfd/topology
touch /dev/dxg /dev/kfd /dev/dri/renderD128 /sys/devices/virtual/kfd/kfd/topology/generation_id
chmod 660 /dev/dxg /dev/kfd /dev/dri/renderD128
chgrp 44 /dev/dxg && chgrp 105 /dev/kfd /dev/dri/renderD128
install_mock_gpu -DCONDITION='open("/dev/dxg", O_RDWR) >= 0 && open("/dev/kfd", O_RDWR) >= 0 && open("/dev/dri", O_RDONLY) >= 0 && open("/dev/dri/renderD128", O_RDWR) >= 0 && open("/sys/devices/virtual/kfd/kfd/topology/generation_id", O_RDONLY) >= 0'
check_case 0 --device gpu

# A worker never joins root's group.
chgrp 0 /dev/kfd
assert_fallback 'not visible inside the sandbox'

install_mock_gpu -DFAILURE='"sandbox-crash"'
assert_fallback 'the driver did not start'
install_mock_gpu -DFAILURE='"list-hang"'
assert_fallback 'listing the OpenCL devices failed'
install_mock_gpu -DFAILURE='"context-hang"'
assert_fallback 'did not finish within 15 s'
