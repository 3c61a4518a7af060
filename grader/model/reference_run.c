#include "model/reference_run.h"

ReferenceRun *reference_run_new(DeviceActivity *activity)
{
    ReferenceRun *run = g_new(ReferenceRun, 1);
    *run = (ReferenceRun){g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref), activity};
    return run;
}

void reference_run_free(ReferenceRun *run)
{
    g_ptr_array_unref(run->outputs);
    device_activity_free(run->activity);
    g_free(run);
}
