# The stock program assignments validate, and a student gets their marks from a kit.
assert_exit_status 0 clgrade validate host-program transfers --course "$ROOT" --device pocl
assert_exit_status 0 clgrade kit kit host-program transfers --course "$ROOT"

# assert_marks NAME VARIANT MARKS: the reference's VARIANT earns MARKS in a started repository.
assert_marks() {
    [ -d "$1" ] || clgrade start "$1" --course kit
    cp "$ROOT/reference/$1/$2"/* "$1"
    assert_exit_status 0 clgrade check "$1" "$1" --device pocl
    assert_contains "passed, $3 / 90"
}
assert_marks host-program alternatives/copy-and-map 90
assert_marks host-program baseline 70
assert_marks transfers alternatives/registered-memory 90
assert_marks transfers baseline 40

# The handouts' commands for running a program at any size.
(cd host-program && make && assert_exit_status 0 clgrade run -- ./filter 1000 3)
(cd transfers && make NVCC="$(dirname "$CLGRADE")/clgrade-nvcc" && assert_exit_status 0 clgrade run -- ./tone streamed 1000)
