#include "submission/reftable.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"

#define MAX_TABLE_BYTES (16 * MIB)
#define MAX_TABLE_COUNT 256
#define MAX_NAME_BYTES 1024
#define MAX_REFERENCE_COUNT 100'000
#define OID_BYTES 20

enum { VALUE_DELETION, VALUE_OID, VALUE_PEELED_OID, VALUE_SYMBOLIC };

typedef struct {
    const uint8_t *next;
    const uint8_t *end;
} Cursor;

// Returns NULL if fewer than `size` bytes are left.
static const uint8_t *read_bytes(Cursor *cursor, uint64_t size)
{
    if (size > (uint64_t)(cursor->end - cursor->next))
        return NULL;
    cursor->next += size;
    return cursor->next - size;
}

static bool read_varint(Cursor *cursor, uint64_t *value)
{
    *value = UINT64_MAX; // each byte adds 1 to the value before it
    for (const uint8_t *byte; (byte = read_bytes(cursor, 1));) {
        *value = (*value + 1) << 7 | (*byte & 0x7f);
        if (!(*byte & 0x80))
            return true;
    }
    return false;
}

static char *read_value(Cursor *cursor, uint64_t type)
{
    uint64_t size = type == VALUE_PEELED_OID ? 2 * OID_BYTES : OID_BYTES;
    if (type > VALUE_SYMBOLIC || (type == VALUE_SYMBOLIC && !read_varint(cursor, &size)))
        return NULL;
    const uint8_t *bytes = read_bytes(cursor, size);
    if (!bytes)
        return NULL;
    if (type == VALUE_SYMBOLIC)
        return g_strdup_printf("ref: %.*s", (int)size, (const char *)bytes);
    GString *hex = g_string_new(NULL);
    for (size_t i = 0; i < OID_BYTES; i++)
        g_string_append_printf(hex, "%02x", bytes[i]);
    return g_string_free(hex, FALSE);
}

// `name` contains the previous record's name, with which this one shares a prefix.
static bool read_record(Cursor *cursor, GString *name, GHashTable *references)
{
    uint64_t prefix_size, suffix_and_type, update_index;
    if (!read_varint(cursor, &prefix_size) || !read_varint(cursor, &suffix_and_type))
        return false;
    const uint64_t suffix_size = suffix_and_type >> 3;
    const uint8_t *suffix = read_bytes(cursor, suffix_size);
    if (!suffix || prefix_size > name->len || prefix_size + suffix_size > MAX_NAME_BYTES ||
        !read_varint(cursor, &update_index))
        return false;
    g_string_append_len(g_string_truncate(name, prefix_size), (const char *)suffix,
                        (gssize)suffix_size);
    if ((suffix_and_type & 7) == VALUE_DELETION) {
        g_hash_table_remove(references, name->str);
        return true;
    }
    char *value = read_value(cursor, suffix_and_type & 7);
    if (value)
        g_hash_table_insert(references, g_strdup(name->str), value);
    return value && g_hash_table_size(references) <= MAX_REFERENCE_COUNT;
}

// A block is 'r', a 24-bit size, records, 24-bit restart offsets and their 16-bit count. The first
// block's size includes the file's header. Zeros can pad a block.
static bool read_table(const uint8_t *table, size_t size, GHashTable *references)
{
    Cursor file = {table, table + size};
    const uint8_t *header = read_bytes(&file, 24);
    if (!header || memcmp(header, "REFT", 4) != 0 || (header[4] == 2 && !read_bytes(&file, 4)))
        return false;
    g_autoptr(GString) name = g_string_new(NULL);
    for (const uint8_t *block = table; (header = read_bytes(&file, 4)) && header[0] == 'r';
         block = file.next) {
        const size_t block_size = (size_t)header[1] << 16 | (size_t)header[2] << 8 | header[3];
        const size_t header_size = (size_t)(file.next - block);
        Cursor records = {file.next};
        if (block_size < header_size + 2 || !read_bytes(&file, block_size - header_size))
            return false;
        const size_t trailer_size = 2 + 3 * ((size_t)file.next[-2] << 8 | file.next[-1]);
        if (trailer_size > block_size - header_size)
            return false;
        for (records.end = file.next - trailer_size; records.next < records.end;) {
            if (!read_record(&records, name, references))
                return false;
        }
        while (file.next < file.end && *file.next == 0)
            file.next++;
    }
    return header != NULL; // another kind of block, or the footer, must follow
}

bool reftable_read(const char *directory, GHashTable *references, GError **error)
{
    g_autofree char *list_path = g_build_filename(directory, "tables.list", NULL);
    g_autofree char *list = file_read_text(list_path, MIB, error);
    if (!list)
        return false;
    g_auto(GStrv) names = g_strsplit(g_strchomp(list), "\n", MAX_TABLE_COUNT);
    for (GStrv name = names; *name; name++) {
        if (strchr(*name, '/'))
            return error_set(error, ERROR_UNREADABLE,
                             "the repository's tables.list names a file outside it");
        g_autofree char *path = g_build_filename(directory, *name, NULL);
        g_autofree char *table = NULL;
        size_t size;
        if (!file_read(path, MAX_TABLE_BYTES, &table, &size, error))
            return false;
        if (!read_table((const uint8_t *)table, size, references))
            return error_set(error, ERROR_INPUT,
                             "cannot read the repository: reftable %s is damaged", *name);
    }
    return true;
}
