# The README on Debian 12. Its own GCC is too old, so `cc` is conda-forge's GCC 16.
"$ROOT/scripts/conda-gcc" 16 gcc
mkdir bin
ln -s /opt/gcc/cc bin/cc
echo /opt/gcc/lib >gcc.conf # for the runtime libraries of ASan and UBSan
test_readme $bare -v "$PWD/gcc:/opt/gcc:ro" -v "$PWD/bin:/usr/local/bin:ro" \
    -v "$PWD/gcc.conf:/etc/ld.so.conf.d/zz-gcc.conf:ro"
