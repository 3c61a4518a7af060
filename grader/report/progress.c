#include "report/progress.h"

#include <glib.h>
#include <unistd.h>

#define LOG_SECONDS 10

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static char *rough_duration(double seconds)
{
    return seconds < 90 ? g_strdup_printf("%.0f s", seconds)
                        : g_strdup_printf("%.0f min", seconds / 60);
}

// Takes over `tail`.
static void show(Progress *progress, char *tail, bool stays)
{
    g_autofree char *owned = tail;
    const bool in_place = isatty(fileno(progress->stream));
    (void)fprintf(progress->stream, "%s%s: %zu of %zu%s%s", in_place ? "\r\033[K" : "",
                  progress->label, progress->done, progress->count, owned,
                  stays || !in_place ? "\n" : "");
    (void)fflush(progress->stream);
    progress->shown = now();
}

Progress progress_start(FILE *stream, const char *label, size_t count)
{
    Progress progress = {stream, label, count, .started = now()};
    show(&progress, g_strdup(" submissions"), false);
    return progress;
}

void progress_advance(Progress *progress)
{
    progress->done++;
    if (!isatty(fileno(progress->stream)) && now() - progress->shown < LOG_SECONDS)
        return;
    const double each = (now() - progress->started) / (double)progress->done;
    g_autofree char *left = rough_duration(each * (double)(progress->count - progress->done));
    show(progress, g_strdup_printf(", about %s left", left), false);
}

void progress_finish(Progress *progress)
{
    g_autofree char *spent = rough_duration(now() - progress->started);
    show(progress, g_strdup_printf(" in %s", spent), true);
}
