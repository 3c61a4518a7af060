# Functions for the tests' shell scripts. $ROOT is the repository, and $CLGRADE the program.
export GIT_CONFIG_GLOBAL=/dev/null

clgrade() { "$CLGRADE" "$@"; }

# commit DIRECTORY [DATE]: commits all files in DIRECTORY, creating the repository if necessary.
commit() {
    git -C "$1" init -q -b main 2>/dev/null
    git -C "$1" add -A
    GIT_COMMITTER_DATE=${2:-} git -C "$1" -c user.name=test -c user.email=test@example.invalid commit -qm work
}

# assert_exit_status STATUS COMMAND...: COMMAND must exit with STATUS. Its output goes to "output.txt".
assert_exit_status() {
    expected_status=$1 status=0
    shift
    (set +x && exec >output.txt 2>&1 && "$@") || status=$?
    cat output.txt >&2
    [ "$status" = "$expected_status" ]
}

# assert_contains TEXT [FILE]: FILE must contain TEXT. The default FILE is the last command's output.
assert_contains() { [ -n "$1" ] && grep -qF -- "$1" "${2:-output.txt}" || { cat "${2:-output.txt}" >&2 && false; }; }

# assert_absent TEXT [PATH]: no file under PATH may contain TEXT. The default PATH is the last command's output.
assert_absent() { grep -rF -- "$1" "${2:-output.txt}" >&2 && return 1 || [ $? = 1 ]; }

# write_kernel KIND DIRECTORY: writes DIRECTORY/twice.cl, a kernel for the test course's "twice".
write_kernel() {
    mkdir -p "$2"
    case $1 in
    correct) ;;
    fails-hidden) echo '#define TWICE doubled[i] = (n == 777 ? 3 : 2) * in[i];' ;;
    fails-public) echo '#define TWICE doubled[i] = (n == 300 ? 3 : 2) * in[i];' ;;
    racy) echo '#define ADD *total += doubled[i];' ;;
    broken) echo 'not a kernel' ;;
    *) return 1 ;;
    esac >"$2/twice.cl"
    cat "$ROOT/tests/data/course/reference/twice/solution.cl" >>"$2/twice.cl"
}

# grade STATUS SOURCE [OPTION...]: grades "twice" of ./course into ./out.
grade() {
    expected_status=$1
    shift
    assert_exit_status "$expected_status" clgrade grade twice "$@" --out out --course course
}

# assert_scores ROW...: each ROW is a regular expression for the first cells of a row of out/grades.csv.
assert_scores() {
    [ $# -gt 0 ] || return 1
    for row in "$@"; do
        grep -q "^$row," out/grades.csv || { cat out/grades.csv >&2 && return 1; }
    done
}
