#include "executor/opencl/build_log.h"

#include <glib.h>

static json_int_t parse_number_before(const char *entry, const char *suffix)
{
    g_autofree char *pattern = g_strconcat("(\\d{1,9}) ", suffix, NULL);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, entry, G_REGEX_RAW, 0);
    return parts[0] && parts[1] ? g_ascii_strtoll(parts[1], NULL, 10) : 0;
}

json_t *device_read_build_log(const char *log)
{
    json_t *kernels = json_object();
    g_auto(GStrv) entries = g_strsplit(log, "Compiling entry function '", -1);
    for (guint i = 1; i < g_strv_length(entries); i++) {
        g_autofree char *name = g_strndup(entries[i], strcspn(entries[i], "'"));
        json_object_set_new(
            kernels, name,
            json_pack("{sI sI sI}", "registers", parse_number_before(entries[i], "registers"),
                      "spill_bytes", parse_number_before(entries[i], "bytes spill stores"),
                      "stack_bytes", parse_number_before(entries[i], "bytes stack frame")));
    }
    return kernels;
}
