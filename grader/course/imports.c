#include "course/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

// The functions of libm are accepted too. Output functions are harmless, since they cannot change a
// case.
#define PURE_FUNCTIONS                                                                             \
    "^(clg_\\w+|(__)?(mem|str)(cpy|move|set|cmp|chr|len|ncmp|ncpy)(_chk)?|bcmp|"                   \
    "(m|c|re|aligned_)alloc|free|qsort|bsearch|l?l?(abs|div)|s?rand|ldexp[fl]?|frexp[fl]?|"        \
    "abort|exit|__assert_fail|__stack_chk_fail|__errno_location|__tls_get_addr|"                   \
    "(__)?(f|s|sn)?printf(_chk)?|f?puts|putchar|fputc|fwrite|fflush|stdout|stderr)$"
#define DATA_FUNCTIONS "^clg_(read_|find_file|param_text)"

static bool is_pure_function(const char *name)
{
    Dl_info origin;
    void *address = dlsym(RTLD_DEFAULT, name);
    return g_regex_match_simple(PURE_FUNCTIONS, name, G_REGEX_RAW, 0) ||
           (address && dladdr(address, &origin) && strstr(origin.dli_fname, "/libm.so"));
}

// The file is the compiler's output and has already been loaded, so its offsets are valid.
LibraryImports library_read_imports(const char *path)
{
    const LibraryImports unknown = {.has_impure_function = true};
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || size < sizeof(ElfW(Ehdr)))
        return unknown;
    const ElfW(Ehdr) *header = (const void *)bytes;
    const ElfW(Shdr) *sections = (const void *)(bytes + header->e_shoff);
    if (header->e_shoff + header->e_shnum * sizeof *sections > size)
        return unknown;
    for (size_t i = 0; i < header->e_shnum; i++) {
        if (sections[i].sh_type != SHT_DYNSYM)
            continue;
        const ElfW(Sym) *symbols = (const void *)(bytes + sections[i].sh_offset);
        const char *names = bytes + sections[sections[i].sh_link].sh_offset;
        LibraryImports imports = {};
        for (size_t j = 1; j < sections[i].sh_size / sizeof *symbols; j++) {
            // Weak imports belong to the C runtime's start-up code.
            if (symbols[j].st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbols[j].st_info) != STB_GLOBAL)
                continue;
            const char *name = names + symbols[j].st_name;
            imports.has_impure_function |= !is_pure_function(name);
            imports.has_data_function |= g_regex_match_simple(DATA_FUNCTIONS, name, G_REGEX_RAW, 0);
        }
        return imports;
    }
    return unknown;
}
