# write_program ASSIGNMENT VARIANT DIRECTORY [MACRO...]: writes the reference's VARIANT to
# DIRECTORY, and defines each MACRO in its options.h.
write_program() (
    source=$ROOT/tests/data/speed-course directory=$3
    rm -rf "$directory"
    mkdir -p "$directory"
    cp "$source/skeletons/$1"/* "$directory"
    cp "$source/reference/$1/$2"/* "$directory"
    shift 3
    for macro in "$@"; do echo "#define $macro" >>"$directory/options.h"; done
)
