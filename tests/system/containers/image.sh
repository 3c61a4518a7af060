# The students' image is built, and used as documented.
image=localhost/gpu-course:1
assert_exit_status 2 "$ROOT/docker/build" "$ROOT" $image
mkdir course
cp -r "$ROOT/assignments" "$ROOT/devices" "$ROOT/reference" "$ROOT/skeletons" course
echo "image: $image" >course/course.yaml
clgrade kit kit --course course
ENGINE=$engine "$ROOT/docker/build" kit $image --isolation chroot --pull=never --layers=false
echo "figure: $(($($engine image inspect --format '{{.Size}}' $image) / 1000000)) MB"

$engine save --format docker-dir -o saved $image
mkdir layers
for blob in saved/*; do tar -tf "$blob" >/dev/null 2>&1 && tar -xf "$blob" -C layers || cp "$blob" layers; done
test -e layers/usr/share/clgrade/course/assignments/scan/harness.c
"$ROOT/tests/secrets" "$ROOT" layers
[ "$(contain --network none --entrypoint id $image -u)" = 1000 ]

for encoding in WINDOWS-1252 UTF-16; do
    contain --network none --entrypoint iconv $image -f $encoding -t UTF-8 /dev/null
done

student() { contain --network none --user 1234:1234 -v "$work_directory:/work" $image "$@"; }
install -d -o 1234 home && work_directory=$PWD/home
assert_exit_status 0 student doctor
assert_exit_status 0 student start histogram
work_directory=$PWD/home/histogram
cat "$ROOT/reference/histogram/faults/plain-increment.cl" >home/histogram/histogram.cl
assert_exit_status 1 student check --html report.html
assert_contains 'error: data race'
assert_absent 'check only kernels that you trust'
[ -z "$(find home ! -user 1234)" ]
cat "$ROOT/reference/histogram/solution.cl" >home/histogram/histogram.cl
assert_exit_status 0 student
assert_contains 'passed, 90 / 90'
contain --network none --user 1234:1234 -v "$work_directory:/work" --entrypoint git $image log

cp "$ROOT"/tests/data/programs/scale.c home/histogram
assert_exit_status 1 student run -- scale.c early-read
assert_contains '[api-error]'
assert_exit_status 0 student run -- sh -c 'make -s scale LDLIBS=-lOpenCL && ./scale'
assert_contains 'values[5] = 10'
cp "$ROOT/tests/data/programs/cuda/counters.cu" "$ROOT/reference/histogram/solution.cu" home/histogram
assert_exit_status 1 student run -- counters.cu
assert_contains 'counters.cu:12:'
assert_exit_status 0 student check histogram solution.cu
assert_contains 'passed, 90 / 90'
rm home/histogram/*.cu home/histogram/scale*

for name in host-program transfers; do
    work_directory=$PWD/home
    assert_exit_status 0 student start $name
    work_directory=$PWD/home/$name
    cp "$ROOT/reference/$name"/solution/* "$work_directory"
    assert_exit_status 0 student
    assert_contains 'passed, 90 / 90'
done

# The recipes run as they are written, with `docker` running Podman and `id` reporting a CI runner's user.
mkdir bin
cat >bin/docker <<END
#!/bin/sh
command=\$1
shift
[ "\$command" != build ] || exec $engine build --isolation chroot --pull=never "\$@"
exec $engine "\$command" $run_options "\$@"
END
printf '#!/bin/sh\necho 1001\n' >bin/id
chmod +x bin/*
recipe_path=$PWD/bin:$PATH

# print_recipe HEADING LANGUAGE ASSIGNMENT: that section's code block in docs/distributing.md.
print_recipe() {
    sed -n "/^### $1\$/,/^##/p" "$ROOT/docs/distributing.md" | sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/p" |
        sed "/^\`\`\`/d; s/REGISTRY/localhost/g; s/\\bNAME\\b/$3/" | grep .
}

# print_json_value FILE KEY...
print_json_value() {
    python3 -c 'import functools, json, sys
print(functools.reduce(dict.__getitem__, sys.argv[2:], json.load(open(sys.argv[1]))))' "$@"
}

for platform in prairielearn github devcontainer; do
    mkdir $platform
    (cd $platform && . "$ROOT/tests/system/containers/image/$platform.sh")
done
