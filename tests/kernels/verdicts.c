// Small kernels with known verdicts: tests/kernels/cases as .sim files, and tests/kernels many to a
// file.
#include "evaluate/sim_run.h"
#include "executor/command.h"
#include "executor/sanitizer_client.h"
#include "frontend/compiler.h"
#include "frontend/unit.h"
#include "launch/signature.h"
#include "launch/sim.h"
#include "model/finding.h"
#include "model/gpu.h"
#include "model/plan.h"
#include "model/program.h"
#include "model/sources.h"
#include "sanitizer/instrument/pass.h"
#include "sanitizer/runtime/compiled_unit.h"
#include "sanitizer/runtime/kernel_code.h"
#include "sanitizer/runtime/memory.h"
#include "sanitizer/runtime/region.h"
#include "sanitizer/runtime/run_state.h"
#include "sanitizer/runtime/symbols.h"
#include "sanitizer/trace/trace.h"
#include "serialize/finding.h"
#include "serialize/gpu.h"
#include "session/session.h"
#include "support.h"
#include "llvm/compat.h"
#include "llvm/target.h"

#include <glob.h>
#include <llvm-c/Core.h>
#include <unistd.h>

static void check_verdict(const char *name, const char *verdict, const GPtrArray *findings)
{
    // A verdict is "clean", the kind of an error, or the kind of a note followed by "-note".
    const bool has_suffix = g_str_has_suffix(verdict, "-note");
    const bool is_note = has_suffix || g_str_equal(verdict, "order-dependent");
    g_autofree char *kind = g_strndup(verdict, strlen(verdict) - has_suffix * strlen("-note"));
    bool found = g_str_equal(verdict, "clean");
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const bool is_expected =
            g_str_equal(finding_kind_get_name(finding->kind), kind) && finding->is_note == is_note;
        ck_assert_msg(is_expected || finding->is_note, "%s should be %s, but line %u: %s", name,
                      verdict, finding->at.line, finding->message);
        found |= is_expected;
    }
    ck_assert_msg(found, "%s should be %s", name, verdict);
}

static void check_line(const char *name, const GPtrArray *findings)
{
    bool found = !findings_have_error(findings);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        found |= (finding->at.source && strstr(finding->at.source, "<-")) ||
                 (finding->other.source && strstr(finding->other.source, "<-"));
    }
    ck_assert_msg(found, "%s: no finding is on the marked line", name);
}

static void check_values(const char *name, const Sim *sim, const SimRun *run, const char *expected)
{
    g_autoptr(GString) dump = g_string_new(NULL);
    sim_dump(sim, sim_run_get_memory(run), dump);
    g_autoptr(GRegex) labels = g_regex_new("\\s*Argument.*|\\s+\\w+\\[\\d+\\] =|\\s+$", 0, 0, NULL);
    g_autofree char *values = g_regex_replace(labels, dump->str, -1, 0, "", 0, NULL);
    ck_assert_msg(g_str_equal(g_strstrip(values), expected), "%s gives %s, not %s", name, values,
                  expected);
}

// Compiles `sources` into `*run` for the first kernel, and gives it a new plan for each later one.
static bool prepare_run(SimRun **run, Sim *sim, const Sources *sources, GPtrArray *findings,
                        GError **error)
{
    if (!*run) {
        *run = sim_prepare(sim, sources, findings, error);
        return *run && (*run)->program;
    }
    sanitize_outcome_clear(&(*run)->outcome);
    g_clear_pointer(&(*run)->plan, plan_free);
    if (!kernel_is_supported(program_find_kernel((*run)->program, sim_get_kernel_name(sim)),
                             findings))
        return true;
    (*run)->plan = sim_make_plan(sim, (*run)->program, error);
    if (!(*run)->plan || !session_allocate_buffers((*run)->session, (*run)->plan, error))
        return false;
    plan_fill((*run)->plan, sim_run_get_memory(*run), true);
    return true;
}

// `parts` are the verdict, the launch, the values and the kernel's name, from 1.
static void check_kernel(SimRun **run, const Sources *sources, GStrv parts)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) findings = findings_new();
    g_autofree char *text = g_strjoin(" ", sources->main, parts[4], parts[2], NULL);
    g_autoptr(Sim) sim = sim_open(parts[4], text, &error);
    const bool has_run = sim && prepare_run(run, sim, sources, findings, &error) &&
                         (!(*run)->plan || sim_sanitize(*run, 0, findings, &error));
    ck_assert_msg(has_run, "%s: %s", parts[4], error ? error->message : "does not compile");
    findings_add_source_lines(findings, sources);
    check_verdict(parts[4], parts[1], findings);
    check_line(parts[4], findings);
    if (parts[3][0])
        check_values(parts[4], sim, *run, parts[3]);
}

static const char *const kernel_files[] = {"races.cl",        "atomics.cl",       "barriers.cl",
                                           "bounds.cl",       "uninitialized.cl", "language.cl",
                                           "conditionals.cl", "lifetimes.cl",     "cpp.cu",
                                           "spaces.cu",       "warps.cu",         "scopes.cu"};

START_TEST(kernels_get_their_verdicts)
{
    g_autofree char *path = g_strdup_printf("tests/kernels/%s", kernel_files[_i]);
    g_autofree char *text = read_file(path);
    g_autoptr(Sources) sources = sources_new(kernel_files[_i]);
    sources_add(sources, sources->main, text, strlen(text));
    g_autoptr(GRegex) pattern =
        g_regex_new("^// ([a-z-]+) \\| (.*?)(?: => (.*))?\\n"
                    ".*?(?:kernel|__global__) void (?:__launch_bounds__\\S* )?(\\w+)",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(SimRun) run = NULL;
    ck_assert(g_regex_match(pattern, text, 0, &match));
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        check_kernel(&run, sources, parts);
    }
}
END_TEST

static void check_case(const char *path)
{
    g_autofree char *text = read_file(path);
    g_autofree char *verdict =
        g_strndup(text + strlen("# expect: "), strcspn(text, "\n") - strlen("# expect: "));
    g_auto(Run) run = CLGRADE("sanitize", "--json", path);
    g_autoptr(GPtrArray) findings = findings_new();
    ck_assert_msg(findings_from_json(json_object_get(run.json, "findings"), findings, NULL), "%s",
                  run.err);
    check_verdict(path, verdict, findings);
    ck_assert_int_eq(run.status, !g_str_equal(verdict, "clean"));
}

START_TEST(cases_get_their_verdicts)
{
    glob_t found;
    ck_assert_int_eq(glob("tests/kernels/cases/*.sim", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check_case(found.gl_pathv[i]);
    globfree(&found);
}
END_TEST

START_TEST(global_offset_moves_the_ids)
{
    g_auto(Compiled) compiled = {};
    compiled_open(&compiled,
                  "kernel void k(global int *out) { out[get_global_id(0) - get_global_offset(0)] = "
                  "get_global_id(0) * 100 + get_group_id(0); }");
    g_autoptr(Plan) plan = compiled_make_plan(&compiled, "k 4 1 1 2 1 1 <size=16 noinit>");
    ((Launch *)plan->launches->pdata[0])->range.offset[0] = 7;
    g_autoptr(GPtrArray) findings = findings_new();
    g_auto(SanitizeOutcome) outcome = {};
    ck_assert(
        sanitizer_run(compiled.sanitizer, plan, &(SanitizeOptions){}, &outcome, findings, NULL));
    ck_assert_uint_eq(findings->len, 0);
    ck_assert_mem_eq(compiled.shared_memory.bytes, ((int32_t[]){700, 800, 901, 1001}),
                     4 * sizeof(int32_t));
}
END_TEST

// Uses every kind of runtime state that compiled code can refer to.
static const char runtime_state_source[] =
    "typedef struct { int row[4]; int total; } Record;\n"
    "kernel void k(global int *out, global Record *records, global half *halves, int n) {\n"
    "  local int tile[8]; int own[4], value; size_t id = get_global_id(0);\n"
    "  event_t event = async_work_group_copy(tile, out, 8, 0);\n"
    "  wait_group_events(1, &event);\n"
    "  for (int i = 0; i < n; i++) own[i] = tile[i] / n;\n"
    "  if (own[n] > 0) value = out[n]; else value = 1;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE); mem_fence(CLK_GLOBAL_MEM_FENCE);\n"
    "  records[id] = records[n];\n"
    "  vstore_half(vload_half(0, halves), id, halves);\n"
    "  out[id] = atomic_inc(out) + records->row[n]; printf(\"%d\", value);\n"
    "}\n";

typedef struct {
    LLVMContextRef context;
    Unit *unit;
    CompiledUnit *compiled;
    RunState *run;
    Gpu gpu;
    KernelCode *code;
    char *assembly;
} Instrumented;

static void instrumented_clear(Instrumented *instrumented)
{
    LLVMDisposeMessage(instrumented->assembly);
    kernel_code_free(instrumented->code);
    g_clear_pointer(&instrumented->run->trace, trace_free);
    run_state_free(instrumented->run);
    compiled_unit_free(instrumented->compiled);
    unit_free(instrumented->unit);
    LLVMContextDispose(instrumented->context);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Instrumented, instrumented_clear)

static void instrument_source(Instrumented *result, bool is_profile)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) findings = findings_new();
    result->context = LLVMContextCreate();
    llvm_use_opaque_pointers(result->context);
    // The compiler writes temporary files in the working directory.
    g_autofree char *original_directory = g_get_current_dir();
    ck_assert_int_eq(chdir(make_test_path(".")), 0);
    result->unit =
        unit_compile(make_sources(runtime_state_source), result->context, findings, &error);
    ck_assert_int_eq(chdir(original_directory), 0);
    ASSERT_SUCCEEDS(result->unit && result->unit->program);

    result->compiled = compiled_unit_new(result->unit);
    result->run = run_state_new(result->compiled);
    result->gpu = gpu_get_builtin();
    result->run->trace = is_profile ? trace_new(result->unit, &result->gpu, 1) : NULL;
    LLVMTargetMachineRef target = target_create_for_host();
    LLVMModuleRef module = llvm_clone_with_pointer_events(result->unit->module, &error);
    ASSERT_SUCCEEDS(module != NULL);
    result->code = pass_run(result->run, module, program_find_kernel(result->unit->program, "k"),
                            target, &error);
    ASSERT_SUCCEEDS(result->code != NULL);
    result->assembly = LLVMPrintModuleToString(module);
    LLVMDisposeModule(module);
    LLVMDisposeTargetMachine(target);
}

// Every address that a kernel can form from a variable is at least region_get_address(1).
static void assert_pointer_constants_are_regions(const char *text)
{
    static const char cast[] = "inttoptr (i64 ";
    for (const char *at = text; (at = strstr(at, cast));) {
        at += strlen(cast);
        ck_assert_uint_ge(g_ascii_strtoull(at, NULL, 10), region_get_address(1));
    }
}

// Two instances of the runtime state have different addresses, and must give the same code.
START_TEST(instrumented_code_has_no_host_address)
{
    const bool is_profile = _i;
    g_auto(Instrumented) first = {};
    g_auto(Instrumented) second = {};
    instrument_source(&first, is_profile);
    instrument_source(&second, is_profile);
    ck_assert_msg(g_str_equal(first.assembly, second.assembly),
                  "the code depends on the addresses of the runtime state");
    assert_pointer_constants_are_regions(first.assembly);
    ASSERT_CONTAINS(first.assembly,
                    is_profile ? RUNTIME_SYMBOL(memory_load) : RUNTIME_SYMBOL(checked_load_4));
    ck_assert_int_eq(strstr(first.assembly, RUNTIME_SYMBOL(trace_enter)) != NULL, is_profile);
}
END_TEST

void add_verdict_tests(TCase *tests)
{
    tcase_add_loop_test(tests, kernels_get_their_verdicts, 0, G_N_ELEMENTS(kernel_files));
    tcase_add_test(tests, cases_get_their_verdicts);
    tcase_add_test(tests, global_offset_moves_the_ids);
    tcase_add_loop_test(tests, instrumented_code_has_no_host_address, 0, 2);
}
