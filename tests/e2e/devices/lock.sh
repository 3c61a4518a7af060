# The lock belongs to the physical GPU, whatever its index and the results directory.
. "$ROOT/tests/e2e/devices/mock_icd.inc"
export CUDA_VISIBLE_DEVICES=0
write_kernel correct class/ada
# The process ID keeps concurrent runs of this test on different locks.
install_mock_gpu -DUUID_TAG=$(($$ % 65536))
get_lock_path() { ROCR_VISIBLE_DEVICES=$1 clgrade doctor | sed -n 's/.*, lock //p'; }
(umask 077 && ROCR_VISIBLE_DEVICES=1 grade 0 class --skip-speed)
lock_path=$(get_lock_path 1)
trap 'rm -f "$lock_path" "${lock_path%1.lock}2.lock"' EXIT
[ "$(stat -c %a "$lock_path")" = 444 ] # so that every user can lock it

exec 8<"$lock_path"
flock 8
ROCR_VISIBLE_DEVICES=2 grade 0 class --skip-speed --fresh
assert_absent 'waiting for another job'
ROCR_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=3 "$CLGRADE" grade twice class --course course \
    --out other --skip-speed >log 2>&1 8<&- &
until grep -qs 'waiting for another job' log; do kill -0 $!; sleep 0.1; done
[ ! -e other/grades.csv ]
flock -u 8
wait $!
assert_contains ada,passed other/grades.csv

# Without a UUID: cl_khr_pci_bus_info, then NVIDIA's bus ID.
for query in CL_DEVICE_PCI_BUS_INFO_KHR 0x4008; do
    install_mock_gpu -DID_QUERY=$query -DFAILURE='"context"'
    [ "$(basename "$(get_lock_path 2)")" = clgrade-PCI-0000-42-00.0.lock ]
done
