#include "session/upload_log.h"
#include "util/arithmetic.h"

#include <string.h>

#define MAX_LOGGED_BYTES (16 * MIB)
#define MAX_SEARCHED_BYTES GIB
#define MIN_MATCHED_BYTES 64 // a shorter result can occur in an upload by chance

typedef struct {
    size_t begin; // offsets in `contents`
    size_t end;
    uint64_t digest;
} Upload;

struct UploadLog {
    GByteArray *contents;
    GArray *uploads; // of Upload
    uint64_t searched_bytes;
};

UploadLog *upload_log_new(void)
{
    UploadLog *log = g_new(UploadLog, 1);
    *log = (UploadLog){g_byte_array_new(), g_array_new(FALSE, FALSE, sizeof(Upload))};
    return log;
}

void upload_log_free(UploadLog *log)
{
    g_byte_array_unref(log->contents);
    g_array_unref(log->uploads);
    g_free(log);
}

void upload_log_append(UploadLog *log, const uint8_t *bytes, size_t size, uint64_t digest)
{
    const Upload upload = {log->contents->len, log->contents->len + size, digest};
    if (upload.end > MAX_LOGGED_BYTES)
        return;
    g_byte_array_append(log->contents, bytes, (guint)size);
    g_array_append_val(log->uploads, upload);
}

GArray *upload_log_find(UploadLog *log, const uint8_t *bytes, size_t size)
{
    const GByteArray *contents = log->contents;
    if (size < MIN_MATCHED_BYTES || size > contents->len ||
        log->searched_bytes > MAX_SEARCHED_BYTES)
        return NULL;
    log->searched_bytes += contents->len;
    const uint8_t *match = memmem(contents->data, contents->len, bytes, size);
    if (!match)
        return NULL;
    const size_t begin = (size_t)(match - contents->data);
    GArray *digests = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint i = 0; i < log->uploads->len; i++) {
        const Upload *upload = &g_array_index(log->uploads, Upload, i);
        if (upload->begin < begin + size && upload->end > begin)
            g_array_append_val(digests, upload->digest);
    }
    return digests;
}
