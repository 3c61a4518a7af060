# Completion for bash, and for zsh after bashcompinit. It asks clgrade, so it is never out of date.
_clgrade() {
    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices=
    if [ "$COMP_CWORD" = 1 ]; then
        choices=$(clgrade --help | sed -n 's/^  \([a-z]\)/\1/p' | cut -d' ' -f1)
    elif [[ $word == -* ]]; then
        choices=$(clgrade "$command" --help 2>/dev/null | grep -o '^  --[a-z-]*')
    elif [ "${COMP_WORDS[COMP_CWORD - 1]}" = --to ]; then
        choices='canvas moodle csv feedback similarity'
    elif [ "${COMP_WORDS[COMP_CWORD - 1]}" = --layout ]; then
        choices='canvas canvas-groups moodle blackboard gradescope plain'
    elif [ "$COMP_CWORD" = 2 ] && clgrade "$command" --help 2>/dev/null | grep -q '] \[\?NAME'; then
        choices=$(clgrade list 2>/dev/null | cut -d' ' -f1 | grep -x '[[:alnum:]_-]*')
    fi
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _clgrade clgrade
