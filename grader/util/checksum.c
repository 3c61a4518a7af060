#include "util/checksum.h"
#include "util/tokens.h"

void checksum_add_string(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

void checksum_add_printf(GChecksum *checksum, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    checksum_add_string(checksum, text);
}

void checksum_add_tokens(GChecksum *checksum, const char *text)
{
    for (Token token; (token = token_next(&text)).kind != TOKEN_END;) {
        g_checksum_update(checksum, (const guchar *)token.start, (gssize)token.length);
        g_checksum_update(checksum, (const guchar *)" ", 1);
    }
}

bool checksum_add_file_contents(GChecksum *checksum, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;
    const size_t size = g_mapped_file_get_length(file);
    checksum_add_printf(checksum, "%zu", size);
    if (size > 0)
        g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(file), (gssize)size);
    return true;
}
