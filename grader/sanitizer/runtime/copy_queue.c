#include "sanitizer/runtime/copy_queue.h"

#include <glib.h>

Copies *copies_new(void)
{
    Copies *copies = g_new0(Copies, 1);
    copies->pending = g_array_new(FALSE, FALSE, sizeof(Copy));
    return copies;
}

void copies_free(Copies *copies)
{
    g_array_unref(copies->pending);
    g_free(copies);
}

bool copies_is_pending(const Copies *copies, unsigned item)
{
    const GArray *pending = copies->pending;
    for (guint i = 0; i < pending->len; i++) {
        if (g_array_index(pending, Copy, i).item == item)
            return true;
    }
    return false;
}
