#include "util/subprocess.h"
#include "util/error.h"

bool subprocess_collect_failure(const char *const *command, char **diagnostics, GError **error)
{
    int status;
    if (!g_spawn_sync(NULL, (char **)command, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      diagnostics, &status, error))
        return false;
    if (status == 0)
        g_clear_pointer(diagnostics, g_free);
    return true;
}

bool subprocess_run(const char *const *command, GError **error)
{
    g_autofree char *diagnostics = NULL;
    return subprocess_collect_failure(command, &diagnostics, error) &&
           (!diagnostics || error_set(error, ERROR_SYSTEM, "%.300s", g_strchomp(diagnostics)));
}
