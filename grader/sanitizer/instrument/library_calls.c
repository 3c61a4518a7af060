#include "sanitizer/instrument/library_calls.h"
#include "frontend/intrinsic_names.h"
#include "sanitizer/instrument/emit.h"
#include "sanitizer/instrument/pass_state.h"
#include "sanitizer/instrument/shadows.h"
#include "sanitizer/instrument/sites.h"
#include "sanitizer/runtime/device_heap.h"
#include "sanitizer/runtime/device_library.h"
#include "sanitizer/runtime/uninitialized.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

void instrument_library_call(Pass *pass)
{
    LLVMValueRef call = pass->current;
    pass->code->is_serial |= ir_is_call_to(call, INTRINSIC_CLOCK) ||
                             ir_is_call_to(call, INTRINSIC_MALLOC) ||
                             ir_is_call_to(call, INTRINSIC_FREE);
    if (ir_is_call_to(call, INTRINSIC_CLOCK)) {
        emit_replace(pass, EMIT_CALL(pass, pass->i64, device_library_read_clock));
        return;
    }
    LLVMValueRef argument = LLVMGetOperand(call, 0);
    shadow_check(pass, argument, USE_ARGUMENT);
    if (ir_is_call_to(call, INTRINSIC_MALLOC)) {
        LLVMValueRef address = EMIT_CALL(pass, pass->i64, device_heap_allocate, argument);
        emit_replace(pass, LLVMBuildIntToPtr(pass->builder, address, pass->pointer, ""));
        return;
    }
    Site *site = site_new(pass);
    if (ir_is_call_to(call, INTRINSIC_FREE)) {
        EMIT_CALL(pass, pass->void_type, device_heap_release, emit_site(pass, site),
                  emit_word(pass, argument));
        emit_replace(pass, NULL);
        return;
    }
    site_set_access(pass, site, argument, ACCESS_READ, 1, 1);
    EMIT_CALL(pass, pass->void_type, device_library_abort, emit_site(pass, site),
              emit_word(pass, argument),
              emit_number(pass, ir_is_call_to(call, INTRINSIC_ASSERTION)));
    emit_replace(pass, NULL);
}
