#include "util/encoding.h"
#include "util/error.h"

bool encoding_has_utf16_bom(const char *bytes, size_t size)
{
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

size_t encoding_get_utf8_bom_length(const char *bytes, size_t size)
{
    return size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static GString *convert_bytes(const char *bytes, size_t size, const char *encoding)
{
    size_t length = 0;
    g_autofree char *text = g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, &length, NULL);
    return text ? g_string_new_len(text, (gssize)length) : NULL;
}

static GString *convert_utf16(const char *bytes, size_t size, bool allows_odd_byte)
{
    g_autoptr(GString) text = convert_bytes(bytes, size - size % 2, "UTF-16");
    if (!text || size % 2 == 0)
        return g_steal_pointer(&text);
    // A byte that was added or lost earlier misaligns the rest, which then is not ASCII.
    if (!allows_odd_byte || (bytes[size - 1] & 0x80) ||
        (text->len > 0 && (text->str[text->len - 1] & 0x80)))
        return NULL;
    g_string_append_c(text, bytes[size - 1]);
    return g_steal_pointer(&text);
}

GString *encoding_convert_to_utf8(const char *bytes, size_t size, TextKind kind, GError **error)
{
    if (encoding_has_utf16_bom(bytes, size)) {
        GString *text = convert_utf16(bytes, size, kind == TEXT_PLAIN);
        if (!text)
            error_set(error, ERROR_INPUT, "is damaged UTF-16: it has %s",
                      size % 2 ? "an odd number of bytes" : "an unpaired surrogate");
        return text;
    }
    if (kind == TEXT_PLAIN || g_utf8_validate_len(bytes, size, NULL))
        return g_string_new_len(bytes, (gssize)size);
    const size_t bom_length = encoding_get_utf8_bom_length(bytes, size);
    GString *text = convert_bytes(bytes + bom_length, size - bom_length, "WINDOWS-1252");
    if (!text)
        error_set(error, ERROR_INPUT, "is not text");
    return text;
}
