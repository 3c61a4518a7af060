# Compiler built-ins give the expected values under the sanitizer, in the profile and on PoCL.
mkdir work
cp "$ROOT/tests/data/frontend/builtins.cl" work
cat - "$ROOT/tests/data/course/reference/twice/solution.cl" >work/twice.cl <<'END'
#include "builtins.cl"
#define TWICE int asm = i % 1024 ? 0 : check_builtins(n > 0, in + i); doubled[i] = 2 * in[i] + asm;
END
assert_exit_status 0 clgrade check twice work --course course --device pocl --json
assert_contains '"status": "passed"'
assert_contains '"basis": "forecast"'
