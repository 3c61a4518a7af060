#include "util/error.h"

#include <errno.h>

static void set_error(GError **error, ErrorCode code, const char *cause, const char *format,
                      va_list arguments) G_GNUC_PRINTF(4, 0);

static void set_error(GError **error, ErrorCode code, const char *cause, const char *format,
                      va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_set_error(error, CLGRADE_ERROR, (int)code, "%s%s%s", message, cause ? ": " : "",
                cause ? cause : "");
}

bool error_set(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, code, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_errno(GError **error, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_SYSTEM, cause, format, arguments);
    va_end(arguments);
    return false;
}

bool error_has_code(const GError *error, ErrorCode code)
{
    return g_error_matches(error, CLGRADE_ERROR, (int)code);
}
