#include "util/file_copy.h"
#include "util/arithmetic.h"
#include "util/fs.h"

#define MAX_COPY_BYTES (256 * MIB)

bool file_copy(const char *from, const char *to, GError **error)
{
    char *text;
    size_t size;
    if (!file_read(from, MAX_COPY_BYTES, &text, &size, error))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, size);
    return file_save_bytes(to, bytes, error);
}
