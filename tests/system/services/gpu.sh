# Oclgrind reports itself as a GPU, so a batch takes the GPU path: timings run last, exclusively.
mkdir drivers
ls /usr/lib/oclgrind/liboclgrind-rt-icd.so >drivers/oclgrind.icd
sed -i 's/1000001/3001/g; s/basis: auto/basis: forecast/' course/assignments/twice/assignment.yaml
write_kernel correct class/ada && write_kernel racy class/bob
OCL_ICD_VENDORS=$PWD/drivers grade 0 class --device gpu
assert_contains 'Running alone: 1 of 1'
assert_contains '"copy_bytes_per_second"' out/ada/result.json
assert_scores ada,passed,90,90 bob,failed,10,90

# Rescoring needs no GPU, and a CPU may not add to its results.
grade 0 class
assert_scores ada,passed,90,90
write_kernel fails-hidden class/eve
grade 2 class
assert_contains 'come from Oclgrind'
