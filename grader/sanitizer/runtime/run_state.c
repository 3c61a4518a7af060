#include "sanitizer/runtime/run_state.h"
#include "model/finding.h"
#include "sanitizer/runtime/compiled_unit.h"
#include "sanitizer/runtime/site.h"
#include "util/arithmetic.h"

#define DEFAULT_PRINTED_BYTES (256 * KIB)

// Returns a new run with the options of `options`, and no results.
static RunState *create_run(RunState options)
{
    RunState *run = g_memdup2(&options, sizeof options);
    run->findings = findings_new();
    run->reported = g_hash_table_new(NULL, NULL);
    run->printed = g_string_new(NULL);
    run_state_clear(run);
    return run;
}

RunState *run_state_new(CompiledUnit *compiled)
{
    for (guint i = 0; i < compiled->sites->len; i++) {
        Site *site = compiled->sites->pdata[i];
        g_clear_pointer(&site->uninitialized_element, g_free);
        site->uninitialized_writer = NULL;
    }
    return create_run((RunState){.compiled = compiled, .max_printed_bytes = DEFAULT_PRINTED_BYTES});
}

RunState *run_state_derive(const RunState *run, AddressMap *address_map)
{
    RunState *derived = create_run(*run);
    derived->address_map = address_map;
    return derived;
}

RunState *run_state_take_output(RunState *run)
{
    RunState *taken = run_state_derive(run, NULL);
    SWAP(taken->findings, run->findings);
    SWAP(taken->reported, run->reported);
    SWAP(taken->printed, run->printed);
    return taken;
}

void run_state_drop_notes_after_error(RunState *run)
{
    for (guint i = run->findings->len; findings_have_error(run->findings) && i-- > 0;) {
        if (((const Finding *)run->findings->pdata[i])->is_note)
            g_ptr_array_remove_index(run->findings, i);
    }
}

void run_state_clear(RunState *run)
{
    run->range = NULL;
    run->step_usage = (StepUsage){};
    run->has_failed_assertion = false;
    g_ptr_array_set_size(run->findings, 0);
    g_hash_table_remove_all(run->reported);
    g_string_truncate(run->printed, 0);
}

void run_state_free(RunState *run)
{
    g_string_free(run->printed, TRUE);
    g_hash_table_unref(run->reported);
    g_ptr_array_unref(run->findings);
    g_free(run);
}
