# After kill -9 the rerun resumes where the first run stopped, and no scratch directory is left.
for name in a b c d; do
    write_kernel fails-hidden class/$name && echo "// $name" >>class/$name/twice.cl
done
mkdir -m 755 tmp && chmod 755 .
TMPDIR=$PWD/tmp "$CLGRADE" grade twice class --out out --course course --device pocl --skip-speed --jobs 1 >log &
until ls out/.staff/evidence/*.json >/dev/null 2>&1; do kill -0 $!; sleep 0.05; done
kill -9 $!
until [ -z "$(ls tmp)" ]; do sleep 0.1; done
test ! -e out/grades.csv
grade 0 class --skip-speed
assert_absent 'of 4'
assert_scores a,failed,35,50 b,failed,35,50 c,failed,35,50 d,failed,35,50

# A rerun also recovers from records that a power failure left empty.
truncate -s 0 "$(ls out/.staff/evidence/*.json | head -n 1)" out/a/result.json
grade 0 class --skip-speed
assert_contains 'Checking: 1 of 1'
assert_contains '"score": 35.0' out/a/result.json

# A device that has stopped working ends the run, and changes no score.
mkdir -p lost/libexec
workers=$(dirname "$CLGRADE")/libexec
cp "$CLGRADE" lost
ln -s "$workers/clgrade-sanitizer" lost/libexec
printf '#!/bin/sh\n[ "$1" = probe ] && exec "%s" probe\n' "$workers/clgrade-device" >lost/libexec/clgrade-device
chmod +x lost/libexec/clgrade-device
write_kernel correct class/a
assert_exit_status 2 lost/clgrade grade twice class --out out --course course --skip-speed
assert_contains 'cannot run a known-good kernel'
assert_scores a,failed,35,50
grade 0 class --skip-speed
assert_scores a,passed,50,50 b,failed,35,50
[ -z "$(find out -maxdepth 0 -perm /o=rwx)" ]
