# A regrade runs a kernel again when the harness's includes, its data or clgrade's build change.
write_kernel correct class/ada
cd course/assignments/twice
mkdir lib
sed -i '/^timed/d; /^performance/d' assignment.yaml
sed -i 's|^#include <clgrade/harness.h>|&\n#include "lib/factor.h"|; s|2 \* in\[i\]|FACTOR * in[i]|' harness.c
header=$PWD/lib/factor.h
cd ../../..

echo '#define FACTOR 3' >"$header"
grade 0 class --skip-speed
assert_scores ada,failed,0
cat >"$header" <<END
#include <stdio.h>
static int read_factor(void) {
    FILE *file = fopen("$PWD/factor.txt", "r");
    const int factor = fgetc(file) - '0';
    fclose(file);
    return factor; }
#define FACTOR read_factor()
END
echo 2 >factor.txt
grade 0 class --skip-speed
assert_scores ada,passed,45
echo 3 >factor.txt
grade 0 class --skip-speed
assert_scores ada,failed,0

count_evidence() { ls out/.staff/evidence | wc -l; }
before=$(count_evidence)
mkdir copy
cp -r "$CLGRADE" "$(dirname "$CLGRADE")/libexec" copy
CLGRADE=$PWD/copy/clgrade
grade 0 class --skip-speed
[ "$(count_evidence)" = "$before" ]
echo >>copy/libexec/clgrade-sanitizer
grade 0 class --skip-speed
[ "$(count_evidence)" = $((before + 1)) ]
