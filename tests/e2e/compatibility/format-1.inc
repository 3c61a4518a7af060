# Replaces ./course with the one in tests/data/format-1, and adds its ./kit, ./collection and ./results.
rm -r course
cp -r "$ROOT"/tests/data/format-1/*/ .
find collection -name .gitkeep -delete
sed -i "s|@DIRECTORY@|$PWD|" results/.staff/class.json collection/*/*/config
stored_grades=$ROOT/tests/data/format-1/results/grades.csv

# assert_same_grades FILE: FILE has the stored results' rows, including ratios, commits and findings.
assert_same_grades() { diff "$stored_grades" "$1" >&2; }

# assert_regraded FILE: the same for a new run, which locates the wrong output at its store on line 22,
# where the stored row has the kernel's first line.
assert_regraded() { sed 's/wrong-output, line 18/wrong-output, line 22/' "$stored_grades" | diff - "$1" >&2; }
