#include "sanitizer/instrument/accesses.h"
#include "sanitizer/instrument/checked_calls.h"
#include "sanitizer/instrument/conditionals.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/flow.h"
#include "sanitizer/instrument/indices.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/instrument/shadows.h"
#include "sanitizer/instrument/sites.h"
#include "sanitizer/instrument/variables.h"
#include "sanitizer/runtime/bounds.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/memory.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/shadow_word.h"
#include "sanitizer/runtime/site.h"
#include "sanitizer/runtime/symbols.h"
#include "sanitizer/runtime/uninitialized.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

void instrument_address(Pass *pass, const Site *site, LLVMValueRef pointer)
{
    shadow_check(pass, pointer, USE_ADDRESS);
    // The optimizer is free to spread an offset over the indices as it likes.
    if (!pass->is_profile)
        indices_check(pass, site, pointer);
}

bool emit_private_address(const Pass *pass, LLVMValueRef base, LLVMValueRef pointer, size_t size,
                          uint32_t misalignment, ViewPointers *view)
{
    size_t id;
    const Region *region = variables_find_region(pass, LLVMIsAAllocaInst(base), &id);
    if (!region || size > region->size || region->declaration)
        return false;
    LLVMBuilderRef builder = pass->builder;
    // LLVM cannot fold a constant offset out of an address, and would keep its check.
    uint64_t constant_offset;
    LLVMValueRef offset = indices_get_constant_offset(pass, pointer, base, &constant_offset)
                              ? emit_number(pass, constant_offset)
                              : LLVMBuildSub(builder, emit_word(pass, pointer),
                                             emit_number(pass, region_get_address(id)), "");
    // In a host program's bitcode it can be poison, which could pass the check and then differ.
    if (pass->compiled->unit->sources->modules->len > 0 && !LLVMIsAConstantInt(offset))
        offset = LLVMBuildFreeze(builder, offset, "");
    view->is_invalid = LLVMBuildOr(
        builder,
        LLVMBuildICmp(builder, LLVMIntUGT, offset, emit_number(pass, region->size - size), ""),
        LLVMBuildIsNotNull(builder,
                           LLVMBuildAnd(builder, offset, emit_number(pass, misalignment), ""), ""),
        "");
    offset = LLVMBuildSelect(builder, view->is_invalid, emit_number(pass, 0), offset, "");
    view->bytes = emit_offset(pass, emit_offset(pass, pass->private_memory, offset),
                              emit_number(pass, region->private_offset));
    view->uninitialized =
        emit_offset(pass, view->bytes, emit_number(pass, pass->code->private_bytes));
    return true;
}

// A private variable that the code names has no races, so it needs no call unless it is overrun.
static bool emit_checked_private_address(Pass *pass, const Site *site, LLVMValueRef pointer,
                                         size_t size, ViewPointers *view)
{
    if (!emit_private_address(pass, flow_get_base(pointer), pointer, size, site->misalignment,
                              view))
        return false;
    if (emit_if(pass, view->is_invalid)) {
        EMIT_CALL(pass, pass->void_type, bounds_report, emit_site(pass, site),
                  emit_word(pass, pointer), emit_number(pass, size));
        emit_return_to_current(pass);
    }
    return true;
}

// clang compiles `v.x = 1` as a load of all of v, a change to some lanes and a store. Returns
// that load, and marks the lanes that the store leaves unchanged.
static LLVMValueRef find_component_load(LLVMValueRef store, uint8_t *kept_lanes)
{
    LLVMValueRef change = LLVMGetOperand(store, 0);
    if (!LLVMIsAInsertElementInst(change) && !LLVMIsAShuffleVectorInst(change))
        return NULL;
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(change, 0));
    if (!load || LLVMGetOperand(load, 0) != LLVMGetOperand(store, 1) ||
        LLVMTypeOf(load) != LLVMTypeOf(change))
        return NULL;
    for (unsigned lane = 0; kept_lanes && lane < ir_get_lane_count(LLVMTypeOf(load)); lane++) {
        LLVMValueRef index = LLVMIsAInsertElementInst(change) ? LLVMGetOperand(change, 2) : NULL;
        kept_lanes[lane] =
            index ? !LLVMIsAConstantInt(index) || LLVMConstIntGetZExtValue(index) != lane
                  : LLVMGetMaskValue(change, lane) == (int)lane;
    }
    return load;
}

static bool starts_component_store(LLVMValueRef load)
{
    EACH_USE (change, load) {
        EACH_USE (use, LLVMGetUser(change)) {
            if (LLVMIsAStoreInst(LLVMGetUser(use)) &&
                find_component_load(LLVMGetUser(use), NULL) == load)
                return true;
        }
    }
    return false;
}

static void record_components(const Pass *pass, Site *site)
{
    uint8_t kept_lanes[MAX_VALUE_SIZE] = {};
    LLVMValueRef load = find_component_load(pass->current, kept_lanes);
    if (!load)
        return;
    site->is_component = true;
    site->padding_mask = g_byte_array_set_size(g_byte_array_new(), site->size);
    for (size_t i = 0; i < site->size; i++)
        site->padding_mask->data[i] =
            kept_lanes[i * ir_get_lane_count(LLVMTypeOf(load)) / site->size];
}

void instrument_load(Pass *pass)
{
    LLVMValueRef pointer = LLVMGetOperand(pass->current, 0);
    LLVMTypeRef type = LLVMTypeOf(pass->current);
    Site *site = site_get(pass, pass->current);
    const bool is_cas_initial_read = g_hash_table_contains(pass->cas_initial_reads, pass->current);
    site_set_access(pass, site, pointer,
                    is_cas_initial_read ? ACCESS_CAS_INITIAL_READ : ACCESS_READ,
                    ir_get_store_size(pass->module, type), LLVMGetAlignment(pass->current));
    site->is_volatile = LLVMGetVolatile(pass->current);
    site->is_component = starts_component_store(pass->current);
    instrument_address(pass, site, pointer);
    ViewPointers view;
    if (!emit_checked_private_address(pass, site, pointer, site->size, &view)) {
        checked_calls_emit_load(pass, site);
        return;
    }
    emit_replace(pass, emit_load(pass, type, view.bytes));
    shadow_set(pass, emit_load(pass, shadow_get_type(pass, type), view.uninitialized));
}

void instrument_store(Pass *pass)
{
    LLVMValueRef value = LLVMGetOperand(pass->current, 0);
    LLVMValueRef pointer = LLVMGetOperand(pass->current, 1);
    LLVMValueRef shadow = shadow_get(pass, value);
    LLVMValueRef taint = g_hash_table_lookup(pass->taints, pass->current);
    if (taint)
        shadow = shadow_emit_or(
            pass, shadow,
            shadow_expand_to_lanes(pass, emit_load(pass, pass->i1, taint), LLVMTypeOf(shadow)));
    Site *site = site_new(pass);
    site_set_access(pass, site, pointer, ACCESS_WRITE,
                    ir_get_store_size(pass->module, LLVMTypeOf(value)),
                    LLVMGetAlignment(pass->current));
    site->is_volatile = LLVMGetVolatile(pass->current);
    record_components(pass, site);
    instrument_address(pass, site, pointer);
    ViewPointers view = {.bytes = EMIT_THREAD_FIELD(pass, staged),
                         .uninitialized = EMIT_THREAD_FIELD(pass, staged_uninitialized)};
    const bool is_private = emit_checked_private_address(pass, site, pointer, site->size, &view);
    // Lanes that the source never gave a value are `undef`, which could differ at each use.
    emit_store(pass, LLVMBuildFreeze(pass->builder, value, ""), view.bytes);
    if (is_private || !LLVMIsNull(shadow))
        emit_store(pass, shadow, view.uninitialized);
    if (!is_private) {
        site_add_sources(pass, site, value);
        checked_calls_emit_store(pass, site, emit_word(pass, shadow_emit_any(pass, shadow)));
    }
    emit_replace(pass, NULL);
}

void instrument_copy(Pass *pass)
{
    LLVMValueRef to = LLVMGetOperand(pass->current, 0);
    LLVMValueRef from = LLVMGetOperand(pass->current, 1);
    Site *reader = site_get(pass, pass->current);
    Site *writer = site_new(pass);
    site_set_access(pass, reader, from, ACCESS_READ, 0,
                    ir_get_argument_alignment(pass->current, 1));
    site_set_access(pass, writer, to, ACCESS_WRITE, 0, ir_get_argument_alignment(pass->current, 0));
    site_add_sources(pass, writer, pass->current);
    // Without a type, any byte could be padding.
    LLVMTypeRef type = get_pointee_type(to) ? get_pointee_type(to) : get_pointee_type(from);
    site_set_padding(pass, writer,
                     type ? type
                          : LLVMStructTypeInContext(pass->context,
                                                    &(LLVMTypeRef){LLVMArrayType(pass->i8, 1)}, 1,
                                                    false));
    instrument_address(pass, reader, from);
    instrument_address(pass, writer, to);
    EMIT_CALL(pass, pass->void_type, memory_copy, emit_site(pass, writer), emit_word(pass, to),
              emit_site(pass, reader), emit_word(pass, from),
              emit_word(pass, LLVMGetOperand(pass->current, 2)));
    conditionals_taint_write(pass);
    emit_replace(pass, NULL);
}

void instrument_fill(Pass *pass)
{
    LLVMValueRef to = LLVMGetOperand(pass->current, 0);
    LLVMValueRef byte = LLVMGetOperand(pass->current, 1);
    Site *site = site_get(pass, pass->current);
    site_set_access(pass, site, to, ACCESS_WRITE, 0, 1);
    instrument_address(pass, site, to);
    EMIT_CALL(pass, pass->void_type, memory_fill, emit_site(pass, site), emit_word(pass, to),
              emit_word(pass, LLVMGetOperand(pass->current, 2)), emit_word(pass, byte),
              emit_word(pass, shadow_get(pass, byte)));
    conditionals_taint_write(pass);
    emit_replace(pass, NULL);
}
