# A program assignment gets the same marks from a kit, the platforms and each kind of download.
clgrade new squares --program opencl --course course
clgrade new cubes --program cuda --course course
clgrade validate --course course
solution=$PWD/course/reference/squares/solution
fault=$PWD/course/reference/squares/faults/no-guard
mkdir course/grading
cat >course/grading/week.yaml <<END
parts: {squares: 50, cubes: 50}
deadline: 2027-01-01 23:59 UTC
END

# A kit has the public cases' outputs, and so has the kit that an installation makes of it.
clgrade kit first-kit --course course && clgrade kit kit --course first-kit
assert_absent clCreateBuffer kit
assert_absent h1 kit/assignments/squares/assignment.yaml
clgrade start week work --course kit
cp "$solution"/* work/squares
assert_exit_status 0 clgrade check work/squares
assert_contains 'passed, 80 / 80'
sed -n 1p output.txt >kit-version
assert_exit_status 0 clgrade check work/squares/main.c --course course
assert_contains "$(cat kit-version)"
cp "$fault/kernel.cl" work/squares
assert_exit_status 1 clgrade check squares work --annotate --course kit
assert_contains '::error file=work/squares/kernel.cl,line=5,'

# The last commit before the deadline is graded, and each part with its own files.
cp "$solution/kernel.cl" work/squares && rm -rf work/.git && commit work '2027-01-01 10:00 UTC'
cp course/reference/cubes/solution/* work/cubes && commit work '2027-01-03 10:00 UTC'
mkdir class && cp -r work class/ada
assert_exit_status 0 clgrade grade week class --out out --course course
assert_scores 'ada,[a-z]*,50'
rm -r out

export CLASSROOM=c ASSIGNMENT=squares ASSIGNMENT_TYPE=individual OWNER=ada SUBMISSION_TAG=t COMMIT_URL=c RELEASE_URL=r
assert_exit_status 0 clgrade autograde classroom50 squares work --course kit --out result.json
assert_contains '"score": 80' result.json
clgrade gradescope squares --course course --out autograder.zip
mkdir unpacked && bsdtar -xf autograder.zip -C unpacked course
assert_exit_status 0 clgrade autograde gradescope squares work --course unpacked/course --out results.json
assert_contains 'passed, 100 / 100'

mkdir canvas moodle 'moodle/Ada L_11_assignsubmission_file_' blackboard
cp "$solution/main.c" canvas/ada_101_5001_main-2.c && cp "$solution/kernel.cl" canvas/ada_101_5002_kernel-1.cl
cp "$solution/main.c" canvas/bob_102_5003_main.c
bsdtar -acf 'moodle/Ada L_11_assignsubmission_file_/work.zip' -C "$solution/.." solution
for file in main.c kernel.cl; do cp "$solution/$file" "blackboard/HW_ada_attempt_2027-01-01-10-00-00_$file"; done
assert_exit_status 0 clgrade collect canvas --out collected
for source in canvas collected moodle blackboard; do
    clgrade grade squares $source --out out-$source --course course
    grep -qi '^"\?ada[^,]*,passed,100,' out-$source/grades.csv
done
grep -q '^bob_102,missing,0,' out-canvas/grades.csv

# A change to the solution invalidates the stored evidence.
sed -i 's/in\[i\] \* in\[i\]/in[i] + in[i]/' "$solution/kernel.cl"
clgrade grade squares canvas --out out-canvas --course course
grep -q '^ada_101,failed,0,' out-canvas/grades.csv
