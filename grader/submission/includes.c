// clang's preprocessor lists the includes, in a confined worker. It is not started for sources in
// which every include is a literal name outside all conditionals, since those are executed whatever
// the macros.
#include "submission/includes.h"
#include "frontend/opencl/worker/protocol.h"
#include "model/sources.h"
#include "sandbox/process.h"
#include "serialize/sources.h"
#include "util/directives.h"
#include "util/error.h"
#include "util/json.h"

// A fallback only: clang has tighter limits of its own.
static const WorkerLimit worker_limit = {.seconds = 30};

// The worker's replies by sources digest. Lateness and `check --watch` read the same files often.
static json_t *reply_cache;
// Protects `reply_cache`, and serializes worker_start(), which is not thread-safe.
static GMutex mutex;

static void clear_include(void *data)
{
    Include *include = data;
    g_free(include->includer);
    g_free(include->name);
}

// Returns false unless `operand` is exactly "name" or <name>.
static bool append_include(GArray *includes, const char *includer, const char *operand,
                           bool is_unconditional)
{
    const bool is_angled = operand[0] == '<';
    if (!is_angled && operand[0] != '"')
        return false;
    const size_t length = strcspn(operand + 1, is_angled ? ">" : "\"");
    if (length + 2 != strlen(operand))
        return false;
    const Include include = {g_strdup(includer), g_strndup(operand + 1, length), is_angled,
                             is_unconditional};
    g_array_append_val(includes, include);
    return true;
}

// Returns false if only the preprocessor can determine what the file `path` includes.
static bool append_unconditional_includes(GArray *includes, const char *path, const char *text)
{
    if (strstr(text, "?\?=") || strstr(text, "?\?/")) // the trigraphs for '#' and backslash
        return false;
    g_autoptr(GArray) directives = directives_scan(text);
    int conditional_depth = 0;
    for (guint i = 0; i < directives->len; i++) {
        const Directive *directive = &g_array_index(directives, Directive, i);
        const char *name = directive->name;
        conditional_depth += g_str_has_prefix(name, "if") - g_str_equal(name, "endif");
        if (strstr(directive->operands, "__has_include") || g_str_equal(name, "include_next") ||
            g_str_equal(name, "import"))
            return false;
        if (g_str_equal(name, "include") &&
            (conditional_depth != 0 || includes->len == INCLUDE_SCAN_MAX_COUNT ||
             !append_include(includes, path, directive->operands, true)))
            return false;
    }
    return true;
}

// The paths are sorted, so that a file past a limit is the same one in every run.
static bool list_without_clang(const Sources *sources, GArray *includes)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(sources->files), (GCompareFunc)g_strcmp0);
    for (const GList *path = paths; path; path = path->next) {
        if (!append_unconditional_includes(includes, path->data,
                                           g_hash_table_lookup(sources->files, path->data)))
            return false;
    }
    return true;
}

static json_t *call_worker(IncludeScanner *scanner, const Sources *sources, GError **error)
{
    g_mutex_lock(&mutex);
    if (!scanner->worker)
        scanner->worker = worker_start("compile", NULL, NULL, error);
    g_mutex_unlock(&mutex);
    if (!scanner->worker)
        return NULL;
    g_autoptr(json_t) request =
        json_pack("{ss so}", "do", "list-includes", "sources", sources_to_json(sources));
    json_t *reply = NULL;
    const WorkerOutcome outcome =
        worker_call(scanner->worker, request, worker_limit, &reply, error);
    if (outcome == WORKER_DIED || outcome == WORKER_TIMED_OUT)
        error_set(error, ERROR_WORKER, "the preprocessor stopped: %s",
                  worker_get_exit_description(scanner->worker));
    return reply;
}

// The reply belongs to the cache, which never changes or removes an entry.
static const json_t *get_reply(IncludeScanner *scanner, const Sources *sources, GError **error)
{
    g_autofree char *digest = sources_compute_digest(sources);
    g_mutex_lock(&mutex);
    if (!reply_cache)
        reply_cache = json_object();
    const json_t *cached = json_object_get(reply_cache, digest);
    g_mutex_unlock(&mutex);
    g_autoptr(json_t) reply = cached ? NULL : call_worker(scanner, sources, error);
    if (!reply)
        return cached;
    g_mutex_lock(&mutex);
    if (!json_object_get(reply_cache, digest))
        json_object_set(reply_cache, digest, reply);
    cached = json_object_get(reply_cache, digest);
    g_mutex_unlock(&mutex);
    return cached;
}

IncludeScanStatus include_scanner_scan(IncludeScanner *scanner, const Sources *sources,
                                       GArray **includes, GError **error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Include));
    g_array_set_clear_func(found, clear_include);
    IncludeScanStatus status = INCLUDE_SCAN_COMPLETE;
    if (!list_without_clang(sources, found)) {
        const json_t *reply = get_reply(scanner, sources, error);
        if (!reply)
            return INCLUDE_SCAN_ERROR;
        status = (IncludeScanStatus)CLAMP(json_get_unsigned(reply, "status"), INCLUDE_SCAN_COMPLETE,
                                          INCLUDE_SCAN_OVER_LIMIT);
        g_array_set_size(found, 0);
        size_t index;
        const json_t *entry;
        json_array_foreach (json_object_get(reply, "includes"), index, entry)
            append_include(found, json_get_string(entry, "includer"),
                           json_get_string(entry, "operand"), false);
    }
    *includes = g_steal_pointer(&found);
    return status;
}

void include_scanner_clear(IncludeScanner *scanner)
{
    g_clear_pointer(&scanner->worker, worker_free);
}
