# A driver gets the variables that select its device and its own files, and nothing else.
. "$ROOT/tests/e2e/devices/mock_icd.inc"
write_kernel correct work
export RUSTICL_ENABLE=iris ROCR_VISIBLE_DEVICES=1 CUDA_DEVICE_ORDER=PCI_BUS_ID RUSTICL_TOKEN=secret
install_mock_gpu -DCONDITION='getenv("RUSTICL_ENABLE") && getenv("ROCR_VISIBLE_DEVICES") && getenv("CUDA_DEVICE_ORDER") && !getenv("RUSTICL_TOKEN") && is_sandboxed() == (open("'"$PWD"'/driver/twice.solution.cl", O_RDONLY) < 0)'
echo secret >driver/twice.solution.cl && chmod a+r driver/twice.solution.cl
OCL_ICD_VENDORS=$PWD/vendors/mock.icd check_case 0
assert_contains '"name": "Mock GPU"'
assert_absent 'falling back'
