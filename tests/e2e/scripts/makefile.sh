# An object is rebuilt when the compiler or a flag changes, and only then.
object=$PWD/build/obj/grader/util/error.o
make_object() { env -u MAKEFLAGS -u MAKELEVEL make -C "$ROOT" BUILD="$PWD/build" CC="$PWD/cc" "$@"; }

# write_compiler MAJOR_VERSION: a compiler that only passes or fails the version check, and creates its output.
write_compiler() {
    cat >cc <<END
#!/bin/sh
case \$1 in
--version) echo $1 ;;
-E) [ $1 -ge 13 ] ;;
*) touch "$object" ;;
esac
END
    chmod +x cc
}
assert_compiles() { assert_exit_status 0 make_object "$object" "$@" && assert_contains 'CC  grader/util/error.c'; }

write_compiler 13
assert_compiles CFLAGS=-O1
assert_exit_status 0 make_object "$object" CFLAGS=-O1
assert_absent 'CC  '
assert_compiles CFLAGS=-O2
write_compiler 16
assert_compiles CFLAGS=-O2
write_compiler 12
assert_exit_status 2 make_object "$object" CFLAGS=-O2
assert_contains 'needs GCC 13'
