# Data files, structs and float parameters, from validate to a kit and a regrade.
cp -r "$ROOT/tests/data/bodies" bodies
assignment=bodies/assignments/bodies reference=bodies/reference/bodies
mkdir -p class/ada class/bob
# This struct names its padding, and leaves it uninitialized.
sed 's/^#include.*/struct Body { char is_fixed; float position[2]; short id, unused; float speed; };\nstruct Settings { int count; float step; };/' $reference/solution.cu >class/ada/bodies.cu
cat >class/ada/launch.yaml <<'END'
scratch:
  spare: Body[length(in)]
launches:
  - {run: "move(in, spare, settings)", size: "floor(step * DRAG * 8)"}
  - {run: "move(in, out, settings)", size: settings.count}
END
# This kernel is wrong only on the hidden file, and tries to print it.
sed 's/^    out\[i\] = body;/    if (body.position[0] > 7000) body.id = printf("%f", in[i].position[0]) + 9;\n&/' $reference/solution.cl >class/bob/bodies.cl
assert_exit_status 0 clgrade grade bodies class --out out --course bodies
assert_scores ada,passed bob,failed,16,20
assert_contains "whose data is hidden" out/bob/result.json
assert_absent 7654. out/bob
assert_exit_status 1 clgrade replay out bob --case secret
assert_contains 'out[0].id: expected 0, got'
assert_contains "Only the field 'id' is wrong."

# A changed hidden file is graded again.
sed -i s/7654/654/ $reference/data/secret.csv
rm -r class/ada
assert_exit_status 0 clgrade grade bodies class --out out --course bodies
assert_contains '"status": "passed"' out/bob/result.json
assert_scores bob,passed

# A copy of a hidden file among the public ones stays out of a kit, which works from any directory.
cp $reference/data/secret.csv $assignment/data/copy.csv
assert_exit_status 0 clgrade kit kit --course bodies
assert_contains 'Left out assignments/bodies/data/copy.csv'
assert_absent '654, 2' kit
sed 's/^#include.*/struct Body { char is_fixed; float2 position; short id; float speed; };\nstruct Settings { int count; float step; };/; s/n\[0\]/n.x/g; s/n\[1\]/n.y/g' $reference/solution.cu >bodies.cu
assert_exit_status 1 clgrade check bodies bodies.cu --course kit --case few
assert_contains 'Its type has 24 bytes, and Body has 20.'

# A public case never reads a hidden file.
sed -i '/name: few/s/few.csv/secret.csv/' $assignment/assignment.yaml
assert_exit_status 2 clgrade check bodies class/bob --course bodies --case few
assert_contains "the data file 'data/secret.csv' is only in"
