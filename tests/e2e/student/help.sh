commands=$(clgrade --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
[ "$(echo "$commands" | wc -l)" -ge 12 ]
for command in $commands; do
    assert_exit_status 0 clgrade "$command" --help
    grep -A 1 '^Example:' output.txt | grep -q "^  clgrade $command"
done
assert_exit_status 2 clgrade chekc
assert_contains "did you mean 'check'"
assert_exit_status 2 clgrade start twise --course course
assert_contains "did you mean 'twice'"

get_completions() {
    (cd course && PATH=$(dirname "$CLGRADE"):$PATH bash -c '. "$0/packaging/clgrade.bash"
        COMP_WORDS=(clgrade "$@") COMP_CWORD=$#; _clgrade; echo "${COMPREPLY[*]}"' "$ROOT" "$@")
}
[ "$(get_completions ex)" = export ]
[ "$(get_completions check tw)" = twice ]
[ "$(get_completions grade --dea)" = --deadline ]
