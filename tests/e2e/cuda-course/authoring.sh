# new, start and kit in each language.
assert_exit_status 2 clgrade new squares --language hip --course own
assert_contains "a language is opencl or cuda, not 'hip'"
assert_exit_status 0 clgrade new squares --language opencl,cuda --course own
assert_contains 'languages: [opencl, cuda]' own/assignments/squares/assignment.yaml
assert_contains '__global__ void run_squares(' own/assignments/squares/README.md

assert_exit_status 0 clgrade start squares both --course own
[ "$(git -C both ls-files | xargs)" = '.clgrade.yaml README.md squares.cl squares.cu' ]
assert_exit_status 0 clgrade start squares one --language cuda --course own
[ "$(git -C one ls-files | xargs)" = '.clgrade.yaml README.md squares.cu' ]
assert_exit_status 2 clgrade start twice none --language cuda --course course
assert_contains 'twice does not take CUDA'
test ! -e none

cp own/reference/squares/solution.cu own/skeletons/squares/squares.cu
assert_exit_status 2 clgrade kit kit --course own
assert_contains 'squares.cu looks secret'

for setting in 'languages: []' 'languages: [cuda, cuda]' 'languages: [hip]' 'file: twice.cu'; do
    rm -rf invalid && cp -r course invalid && echo "$setting" >>invalid/assignments/twice/assignment.yaml
    assert_exit_status 2 clgrade list --course invalid
    assert_contains 'assignment.yaml:6'
done
