# A class whose includes need the preprocessor, which runs on several threads.
for student in ada bob cy dee; do
    mkdir -p "class/$student"
    echo '#define TWICE doubled[i] = 2 * in[i];' >"class/$student/twice.h"
    cat - "$ROOT/tests/data/course/reference/twice/solution.cl" >"class/$student/twice.cl" <<'END'
#define QUOTE(name) #name
#include QUOTE(twice.h)
#if 0
#include "table.h"
#endif
END
done
truncate -s 2M class/bob/table.h class/cy/twice.h
echo '#define TWICE doubled[i] = 3 * in[i];' >class/dee/twice.h
clgrade grade twice class --out out --course course --skip-speed >output.txt 2>&1 || true
assert_scores ada,passed bob,passed cy,review, dee,failed
assert_contains 'twice.h takes the submission past its limit' out/cy/result.json
