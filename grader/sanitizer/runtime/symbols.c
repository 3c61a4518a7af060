#include "sanitizer/runtime/symbols.h"
#include "sanitizer/runtime/arithmetic.h"
#include "sanitizer/runtime/atomics.h"
#include "sanitizer/runtime/bounds.h"
#include "sanitizer/runtime/budget.h"
#include "sanitizer/runtime/checked_accesses.h"
#include "sanitizer/runtime/collectives.h"
#include "sanitizer/runtime/copies.h"
#include "sanitizer/runtime/device_heap.h"
#include "sanitizer/runtime/device_library.h"
#include "sanitizer/runtime/direct_memory.h"
#include "sanitizer/runtime/images.h"
#include "sanitizer/runtime/memory.h"
#include "sanitizer/runtime/print.h"
#include "sanitizer/runtime/scheduler.h"
#include "sanitizer/runtime/scoped_order.h"
#include "sanitizer/runtime/spin_waits.h"
#include "sanitizer/runtime/sync_graph.h"
#include "sanitizer/runtime/uninitialized.h"
#include "sanitizer/trace/trace.h"

#define SYMBOL(function) {RUNTIME_SYMBOL(function), (void (*)(void))(function)}
#define CHECKED_ACCESS_SYMBOLS(size) SYMBOL(checked_load_##size), SYMBOL(checked_store_##size),

const RuntimeSymbol *runtime_get_symbols(size_t *count)
{
    static const RuntimeSymbol symbols[] = {SYMBOL(arithmetic_apply_rounded),
                                            SYMBOL(atomics_apply),
                                            SYMBOL(atomics_should_yield),
                                            SYMBOL(bounds_report),
                                            SYMBOL(bounds_report_index),
                                            SYMBOL(budget_handle_exhaustion),
                                            SYMBOL(checked_add_4),
                                            SYMBOL(collective_append_position),
                                            SYMBOL(collective_get_result),
                                            SYMBOL(collective_set_operands),
                                            SYMBOL(copies_request),
                                            SYMBOL(copies_wait),
                                            SYMBOL(device_heap_allocate),
                                            SYMBOL(device_heap_release),
                                            SYMBOL(device_library_abort),
                                            SYMBOL(device_library_read_clock),
                                            SYMBOL(direct_memory_find),
                                            SYMBOL(direct_memory_gather),
                                            SYMBOL(direct_memory_scatter),
                                            SYMBOL(division_report),
                                            SYMBOL(half_from_double),
                                            SYMBOL(half_to_float),
                                            SYMBOL(images_query),
                                            SYMBOL(images_read),
                                            SYMBOL(images_write),
                                            SYMBOL(memory_copy),
                                            SYMBOL(memory_fill),
                                            SYMBOL(memory_load),
                                            SYMBOL(memory_mark_uninitialized),
                                            SYMBOL(memory_peek),
                                            SYMBOL(memory_store),
                                            SYMBOL(print_format),
                                            SYMBOL(print_push),
                                            SYMBOL(scheduler_get_frame),
                                            SYMBOL(scoped_order_add_fence),
                                            SYMBOL(scoped_order_add_volatile_store),
                                            SYMBOL(spin_acquire_address),
                                            SYMBOL(spin_record_poll),
                                            SYMBOL(sync_graph_add_fence),
                                            SYMBOL(trace_enter),
                                            SYMBOL(uninitialized_record_condition),
                                            SYMBOL(uninitialized_report_use),
                                            EACH_CHECKED_SIZE(CHECKED_ACCESS_SYMBOLS)};
    *count = G_N_ELEMENTS(symbols);
    return symbols;
}
