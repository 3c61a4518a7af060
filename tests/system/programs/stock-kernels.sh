# Each stock kernel assignment validates in OpenCL; cuda-solutions.sh covers the CUDA files.
for part in assignments devices reference skeletons; do cp -r "$ROOT/$part" .; done
sed -i '/^languages:/d' assignments/*/assignment.yaml
names=$(ls reference/*/solution.cl | cut -d / -f 2)
[ "$(echo "$names" | wc -l)" -ge 14 ]
for name in $names; do
    [ "$(ls "reference/$name"/faults/*.cl | wc -l)" -ge 4 ]
    ls "reference/$name"/alternatives/*.cl
done
assert_exit_status 0 clgrade validate $names --device pocl
