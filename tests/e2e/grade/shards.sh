# Shards run concurrently, and the merge runs no kernel.
write_kernel correct class/ada && write_kernel broken class/bob && write_kernel racy class/eve
clgrade grade twice class --out out --course course --device pocl --skip-speed --shard 1/2 >first &
grade 0 class --device pocl --skip-speed --shard 2/2
wait $!
cat first >>output.txt
assert_absent '3 of 3'
test ! -e out/grades.csv
grade 0 class --skip-speed
assert_absent Checking
assert_scores ada,passed,50 bob,failed,0 eve,failed,10

# Results from a CPU cannot be added to results from a GPU.
sed -i 's/"kind": "cpu"/"kind": "gpu"/; s/"name": "[^"]*"/"name": "Some GPU"/' out/.staff/device.json
grade 2 class --device pocl --skip-speed
assert_contains 'come from Some GPU'
assert_scores ada,passed,50
grade 0 class --device pocl --skip-speed --fresh
assert_contains 'Checking: 3 of 3'
