# Grades a class of 500, a homework and whole programs, and uses their pages in Chromium.
# With SCREENSHOT_DIRECTORY set, a picture of each page is saved there.
[ "$(node -p 'parseInt(process.versions.node)')" -ge 26 ] ||
    { echo 'The tests of the pages need Node.js 26.' >&2 && exit 1; }
for directory in assignments reference skeletons; do
    cp -r "$ROOT/$directory/transpose" "course/$directory"
done
mkdir course/grading

# add_student NAME FILE [TEAM]: adds a student who submits FILE as their transpose.
add_student() {
    mkdir -p "class/$1"
    cp "$2" "class/$1/transpose.${2##*.}"
    echo "$1,class/$1,Student $1,${3:-}" >>roster.csv
}
reference=course/reference/transpose
cat >partial.cl <<'END'
kernel void transpose(global const float *in, global float *out, int rows, int cols)
{
    const int col = get_global_id(0), row = get_global_id(1);
    if (row < rows && col < cols && col < 100)
        out[col * rows + row] = row > 110 ? 0 : in[row * cols + col];
}
END
cat >naive.cu <<'END'
__global__ void transpose(const float *in, float *out, int rows, int cols)
{
    const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols)
        out[col * rows + row] = in[row * cols + col];
}
END
sed 's/__syncthreads();//' $reference/solution.cu >racy.cu
sed 's/if (row/asm("trap;"); &/' naive.cu >assembly.cu
hostile_text='</table><script>document.title = "taken"</script><img src=x>'
{ echo "#error $hostile_text $(printf '%0300d' 0)" && printf '// \377\342\200\256\n'; } >hostile.cl
hostile_name="<img src=x onerror=document.title=1> '#%41 $(printf '%060d' 0)"

echo username,url,name,team >roster.csv
add_student fast $reference/solution.cl
add_student slow $reference/baseline.cl
add_student racy $reference/faults/no-barrier.cl
add_student partial partial.cl
add_student cuda-slow naive.cu
add_student cuda-racy racy.cu
add_student review assembly.cu
add_student reviewed assembly.cu
add_student "$hostile_name" hostile.cl
add_student team-late $reference/solution.cl red
echo 'team-on-time,class/team-late,,red' >>roster.csv
mkdir class/missing && echo 'missing,class/missing,,' >>roster.csv
set +x
for number in $(seq 488); do
    case $number in
    *0) add_student "s$number" partial.cl ;;
    *[123]) add_student "s$number" $reference/baseline.cl ;;
    *) add_student "s$number" $reference/solution.cl ;;
    esac
done
set -x
cat >course/grading/transpose.yaml <<'END'
late: {percent_a_day: 10, days: 3}
overrides:
  team-late: {late_days: 2, reason: Joined the team late}
  slow: {add: -5, reason: <b>No report</b>}
  reviewed: {score: 120, reason: Checked by hand}
END
assert_exit_status 2 clgrade grade transpose roster.csv --out class-results --course course --device pocl
assert_exit_status 2 clgrade export class-results --to feedback --out feedback

for name in ada bob eve; do
    write_kernel correct homework/$name
    cp $reference/baseline.cl homework/$name/transpose.cl
done
write_kernel fails-hidden homework/bob
write_kernel fails-public homework/fay
cat >course/grading/hw1.yaml <<'END'
parts: {transpose: 50, twice: 30}
manual: {report: 20}
late: {percent_a_day: 10, days: 3}
overrides: {bob: {late_days: 1, reason: Sent by email}}
END
printf 'student,report,comment\nada,15,No plots\nbob,20,\nfay,20,\n' >course/grading/hw1.csv
assert_exit_status 2 clgrade grade hw1 homework --out homework-results --course course --device pocl

echo '#define BODY if (l < 200) out[i] = l % 50 ? in[i ^ 1] * weights[0] : -1;' >gaps.cl
echo '#define BODY DIRECT(i)' >direct.cl
for name in gaps direct; do
    cat course/reference/shift/solution.cl >>$name.cl
done
{ yes "" | head -n 6000 && echo "not a kernel"; } >long.cl
assert_exit_status 1 clgrade check shift long.cl --course course --device pocl --html long.html
assert_exit_status 1 clgrade check shift gaps.cl --course course --device pocl --html gaps.html
assert_exit_status 0 clgrade check shift direct.cl --course course --device pocl --html direct.html

cp -r "$ROOT/tests/data/speed-course" program-course
. "$ROOT/tests/data/speed-course/functions.inc"
echo 'deductions: {leak: 0.25}' >>program-course/assignments/scale/assignment.yaml
write_program scale solution programs/slow PAGEABLE
for name in wrong invalid-call leak broken; do
    write_program scale solution programs/$name
done
sed -i 's/"%u\\n", checksum/"<b>\\t%u\\n", checksum + 1/' programs/wrong/main.cu
sed -i 's/cudaMalloc(&device_output, n \* sizeof(int))/cudaMalloc(\&device_output, n)/' programs/invalid-call/main.cu
sed -i '/cudaDeviceReset/d' programs/leak/main.cu
echo 'int value = "text";' >>programs/broken/options.h
assert_exit_status 0 clgrade grade scale programs --out program-results --course program-course

cp -r "$ROOT/tests/data/format-1/results" stored-results
assert_exit_status 0 clgrade export stored-results --to feedback --out stored-feedback

node --test-reporter=spec "$ROOT/tests/system/services/pages/pages.test.ts"
