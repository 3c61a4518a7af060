#include "sanitizer/instrument/simple_builtins.h"
#include "sanitizer/instrument/emit.h"
#include "llvm/ir.h"

#include <llvm-c/Core.h>

#define MAX_OPERANDS 3

typedef struct {
    const Pass *pass;
    char type_code; // as in a mangled name
    LLVMValueRef operands[MAX_OPERANDS + 1];
} Overload;

static bool is_float(const Overload *overload)
{
    return strchr("fd", overload->type_code);
}

// Returns `right` if the two are unordered.
static LLVMValueRef emit_extreme(const Overload *overload, LLVMValueRef left, LLVMValueRef right,
                                 bool is_max)
{
    LLVMBuilderRef builder = overload->pass->builder;
    const LLVMIntPredicate less = strchr("il", overload->type_code) ? LLVMIntSLT : LLVMIntULT;
    LLVMValueRef low = is_max ? right : left;
    LLVMValueRef high = is_max ? left : right;
    LLVMValueRef keeps_left = is_float(overload)
                                  ? LLVMBuildFCmp(builder, LLVMRealOLT, low, high, "")
                                  : LLVMBuildICmp(builder, less, low, high, "");
    return LLVMBuildSelect(builder, keeps_left, left, right, "");
}

// The same, but ignores an operand that is NaN.
static LLVMValueRef emit_extreme_number(const Overload *overload, LLVMValueRef left,
                                        LLVMValueRef right, bool is_max)
{
    LLVMBuilderRef builder = overload->pass->builder;
    LLVMValueRef extreme = emit_extreme(overload, left, right, is_max);
    return is_float(overload)
               ? LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, right, right, ""),
                                 left, extreme, "")
               : extreme;
}

static LLVMValueRef emit_min(const Overload *overload)
{
    return emit_extreme(overload, overload->operands[0], overload->operands[1], false);
}

static LLVMValueRef emit_max(const Overload *overload)
{
    return emit_extreme(overload, overload->operands[0], overload->operands[1], true);
}

static LLVMValueRef emit_fmin(const Overload *overload)
{
    return emit_extreme_number(overload, overload->operands[0], overload->operands[1], false);
}

static LLVMValueRef emit_fmax(const Overload *overload)
{
    return emit_extreme_number(overload, overload->operands[0], overload->operands[1], true);
}

static LLVMValueRef emit_clamp(const Overload *overload)
{
    return emit_extreme_number(overload, emit_fmax(overload), overload->operands[2], false);
}

static LLVMValueRef emit_abs(const Overload *overload)
{
    LLVMValueRef value = overload->operands[0];
    return emit_extreme(overload, value, LLVMBuildNeg(overload->pass->builder, value, ""), true);
}

static LLVMValueRef emit_product(const Overload *overload)
{
    return LLVMBuildBinOp(overload->pass->builder, is_float(overload) ? LLVMFMul : LLVMMul,
                          overload->operands[0], overload->operands[1], "");
}

static LLVMValueRef emit_product_sum(const Overload *overload)
{
    return LLVMBuildBinOp(overload->pass->builder, is_float(overload) ? LLVMFAdd : LLVMAdd,
                          emit_product(overload), overload->operands[2], "");
}

typedef struct {
    const char *name;
    const char *type_codes;
    unsigned operand_count;
    LLVMValueRef (*emit)(const Overload *overload); // NULL for LLVM's intrinsic of the same name
} SimpleBuiltin;

static const SimpleBuiltin simple_builtins[] = {
    {"min", "ijlmfd", 2, emit_min},
    {"max", "ijlmfd", 2, emit_max},
    {"fmin", "fd", 2, emit_fmin},
    {"fmax", "fd", 2, emit_fmax},
    {"clamp", "ijlmfd", 3, emit_clamp},
    {"abs", "il", 1, emit_abs},
    {"mul24", "ij", 2, emit_product},
    {"mad24", "ij", 3, emit_product_sum},
    {"mad", "fd", 3, emit_product_sum},
    {"fma", "fd", 3},
    {"fabs", "fd", 1},
    {"sqrt", "fd", 1},
    {"floor", "fd", 1},
    {"ceil", "fd", 1},
};

// A CUDA program can declare a function with such a name and another result.
static bool is_overload_of(LLVMValueRef builtin, const SimpleBuiltin *simple, char type_code)
{
    g_autofree char *codes = g_strnfill(simple->operand_count, type_code);
    g_autofree char *name = g_strdup_printf("_Z%zu%s%s", strlen(simple->name), simple->name, codes);
    return strchr(simple->type_codes, type_code) && g_str_equal(ir_get_name(builtin), name) &&
           LLVMCountParams(builtin) == simple->operand_count &&
           LLVMGetReturnType(LLVMGlobalGetValueType(builtin)) ==
               LLVMTypeOf(LLVMGetParam(builtin, 0));
}

void builtin_begin_definition(const Pass *pass, LLVMValueRef builtin)
{
    LLVMSetValueName2(builtin, "", 0); // the library's may have the same name
    LLVMSetLinkage(builtin, LLVMInternalLinkage);
    LLVMRemoveEnumAttributeAtIndex(builtin, IR_FUNCTION, ir_get_attribute_kind("convergent"));
    LLVMPositionBuilderAtEnd(pass->builder,
                             LLVMAppendBasicBlockInContext(pass->context, builtin, ""));
    LLVMSetCurrentDebugLocation2(pass->builder, NULL);
}

bool simple_builtin_define(const Pass *pass, LLVMValueRef builtin)
{
    const char *name = ir_get_name(builtin);
    Overload overload = {pass, name[strlen(name) - 1]};
    for (size_t i = 0; i < G_N_ELEMENTS(simple_builtins); i++) {
        const SimpleBuiltin *simple = &simple_builtins[i];
        if (!is_overload_of(builtin, simple, overload.type_code))
            continue;
        builtin_begin_definition(pass, builtin);
        LLVMGetParams(builtin, overload.operands);
        g_autofree char *intrinsic =
            g_strdup_printf("llvm.%s.f%d", simple->name, overload.type_code == 'f' ? 32 : 64);
        LLVMBuildRet(pass->builder, simple->emit
                                        ? simple->emit(&overload)
                                        : emit_named(pass, LLVMTypeOf(overload.operands[0]),
                                                     intrinsic, overload.operands));
        return true;
    }
    return false;
}
