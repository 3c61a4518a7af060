# A student sees a hidden case's verdict and one finding; coverage comes from the public cases.
mkdir -p class/coverage class/findings
cat >class/coverage/twice.cl <<'END'
int probe(int n) {
    volatile int seen = 0;
    if (n == 777)
        seen = 1;
    if (n == 778)
        seen = 2;
    return 2; }
#define TWICE doubled[i] = probe(n) * in[i];
END
cat >class/findings/twice.cl <<'END'
void leak(global int *doubled, int n) {
    doubled[n] = 0;
    doubled[n + 1] = 0;
    doubled[n + 2] = 0; }
#define TWICE doubled[i] = 2 * in[i]; if (n == 777) leak(doubled, n);
END
for student in class/*; do cat course/reference/twice/solution.cl >>"$student/twice.cl"; done
grade 0 class --skip-speed
assert_scores coverage,passed,50,50 findings,failed,35,50
assert_contains '"line": 4' out/coverage/result.json
assert_contains '"line": 6' out/coverage/result.json
[ "$(grep -c '"redacted"' out/findings/result.json)" = 1 ]
