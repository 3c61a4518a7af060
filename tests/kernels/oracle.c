// Seeded random kernels, checked by the sanitizer and by a plain happens-before oracle that keeps
// a vector clock for each work-item and compares every pair of accesses.
#include "executor/command.h"
#include "executor/sanitizer_client.h"
#include "kernels/thread_counts.h"
#include "model/finding.h"
#include "model/plan.h"
#include "support.h"
#include "util/arithmetic.h"

enum { GROUPS = 2, GROUP_SIZE = 3, ITEMS = GROUPS * GROUP_SIZE, BYTES = 16, MAX_STEPS = 8 };
enum { BATCHES = 6, KERNELS_IN_BATCH = 100 };
enum { LOCAL = 0, GLOBAL = 1, SPACES = 2, BOTH_FLAGS = 3 }; // a space's fence flag is 1 << space

typedef enum {
    STEP_READ,
    STEP_WRITE,
    STEP_FAILED_SWAP,
    STEP_ATOMIC,
    STEP_BARRIER,
    STEP_FENCE
} StepKind;

typedef struct {
    StepKind kind;
    unsigned space;
    unsigned flags;
    unsigned size;
    unsigned item_mask; // a bit for each work-item that does it
    unsigned offset[ITEMS];
    unsigned value[ITEMS]; // of every byte
} Step;

typedef struct {
    bool synchronizes; // the results of atomics are used
    unsigned count;
    Step steps[MAX_STEPS];
} Scenario;

static unsigned random_below(uint64_t *random, unsigned limit)
{
    return (unsigned)(random_next(random) % limit);
}

static bool is_atomic_step(const Step *step)
{
    return step->kind == STEP_FAILED_SWAP || step->kind == STEP_ATOMIC;
}

static Step generate_step(uint64_t *random, bool synchronizes)
{
    static const StepKind kinds[] = {STEP_READ,    STEP_READ,   STEP_WRITE,
                                     STEP_WRITE,   STEP_ATOMIC, STEP_BARRIER,
                                     STEP_BARRIER, STEP_FENCE,  STEP_FAILED_SWAP};
    Step step = {.kind = kinds[random_below(random, G_N_ELEMENTS(kinds))],
                 .space = random_below(random, SPACES)};
    // What a partial fence passes along a chain is a choice, so scenarios that synchronize use both
    // flags.
    step.flags = synchronizes ? BOTH_FLAGS : random_below(random, BOTH_FLAGS + 1);
    step.size = is_atomic_step(&step) ? 4 : 1U << random_below(random, 4);
    step.item_mask = 1U << random_below(random, ITEMS);
    step.item_mask |= 1U << random_below(random, ITEMS);
    if (random_below(random, 4) == 0)
        step.item_mask |= random_below(random, 1 << ITEMS);
    for (unsigned item = 0; item < ITEMS; item++) {
        step.offset[item] = random_below(random, BYTES / step.size) * step.size;
        step.value[item] = random_below(random, 4) == 0;
    }
    return step;
}

// Random steps seldom form a release/acquire edge, so this starts from one and mutates it.
static void add_release_acquire_pattern(uint64_t *random, Scenario *scenario)
{
    static const StepKind shape[MAX_STEPS] = {STEP_WRITE, STEP_FENCE, STEP_ATOMIC, STEP_ATOMIC,
                                              STEP_READ,  STEP_FENCE, STEP_ATOMIC, STEP_WRITE};
    const unsigned space = random_below(random, SPACES);
    const unsigned producer = 1U << random_below(random, ITEMS);
    const unsigned consumer = 1U << random_below(random, ITEMS);
    scenario->count = MAX_STEPS - random_below(random, 4);
    for (unsigned i = 0; i < scenario->count; i++) {
        Step *step = &scenario->steps[i];
        if (random_below(random, 8) == 0)
            continue;
        const bool is_atomic = shape[i] == STEP_ATOMIC;
        *step = (Step){shape[i], space, BOTH_FLAGS, .size = 4,
                       .item_mask = i < 3 ? producer : consumer};
        if (shape[i] == STEP_FENCE && random_below(random, 3) == 0)
            step->kind = STEP_BARRIER;
        if (is_atomic && random_below(random, 4) == 0)
            step->kind = STEP_FAILED_SWAP;
        if (is_atomic && random_below(random, 2))
            step->item_mask = producer | consumer | random_below(random, 1 << ITEMS);
        for (unsigned item = 0; item < ITEMS; item++)
            step->offset[item] = is_atomic ? 12 : 0;
    }
}

static Scenario generate_scenario(uint64_t *random)
{
    Scenario scenario = {.synchronizes = random_below(random, 2),
                         .count = 2 + random_below(random, MAX_STEPS - 1)};
    for (unsigned i = 0; i < MAX_STEPS; i++)
        scenario.steps[i] = generate_step(random, scenario.synchronizes);
    if (scenario.synchronizes)
        add_release_acquire_pattern(random, &scenario);
    return scenario;
}

static void write_access(GString *source, const Scenario *scenario, const Step *step, unsigned item)
{
    static const char *const types[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"};
    g_autofree char *operand =
        g_strdup_printf("*(%s %s *)(%s + %u)", step->space == LOCAL ? "local" : "global",
                        types[step->size], step->space == LOCAL ? "l" : "g", step->offset[item]);
    g_string_append_printf(source, "    if (id == %u) ", item);
    if (step->kind == STEP_READ)
        g_string_append_printf(source, "sink ^= %s;\n", operand);
    else if (step->kind == STEP_WRITE)
        g_string_append_printf(source, "%s = %u * 0x0101010101010101UL;\n", operand,
                               step->value[item]);
    else if (step->kind == STEP_ATOMIC)
        g_string_append_printf(source, "%satomic_inc(&%s);\n",
                               scenario->synchronizes ? "sink ^= " : "", operand);
    else if (step->kind == STEP_FAILED_SWAP) // no scenario stores the expected value
        g_string_append_printf(source, "%satomic_cmpxchg(&%s, 0x7f000000U, 5U);\n",
                               scenario->synchronizes ? "sink ^= " : "", operand);
    else
        g_string_append_printf(source, "mem_fence(%u);\n", step->flags);
}

static char *generate_kernel(const Scenario *scenario, unsigned number)
{
    GString *source = g_string_new(NULL);
    g_string_printf(source,
                    "kernel void k%u(global uchar *g, local uchar *l)\n{\n"
                    "    const int id = get_global_id(0);\n    ulong sink = 0;\n",
                    number);
    for (const Step *step = scenario->steps; step < scenario->steps + scenario->count; step++) {
        if (step->kind == STEP_BARRIER)
            g_string_append_printf(source, "    barrier(%u);\n", step->flags);
        for (unsigned item = 0; step->kind != STEP_BARRIER && item < ITEMS; item++) {
            if (step->item_mask >> item & 1)
                write_access(source, scenario, step, item);
        }
    }
    return g_string_free(g_string_append(source, "}\n"), FALSE);
}

// For each space and work-item, how many of its steps are known to have happened.
typedef struct {
    unsigned steps[SPACES][ITEMS];
} Clock;

typedef struct {
    const Scenario *scenario;
    unsigned next[ITEMS];
    Clock known[ITEMS];
    Clock fenced[ITEMS];
    Clock words[GROUPS + 1][BYTES]; // each group's local memory, then global memory
    bool has_race;
    bool used_release_acquire;
} OracleState;

static void merge_clock(Clock *clock, const Clock *other, unsigned flags)
{
    for (unsigned space = 0; space < SPACES; space++) {
        for (unsigned item = 0; flags >> space & 1 && item < ITEMS; item++)
            clock->steps[space][item] = MAX(clock->steps[space][item], other->steps[space][item]);
    }
}

static bool steps_conflict(const Step *a, unsigned a_item, const Step *b, unsigned b_item)
{
    if (a->kind > STEP_ATOMIC || !(a->item_mask >> a_item & 1) || a->space != b->space ||
        (a->space == LOCAL && a_item / GROUP_SIZE != b_item / GROUP_SIZE))
        return false;
    const bool overlap = a->offset[a_item] < b->offset[b_item] + b->size &&
                         b->offset[b_item] < a->offset[a_item] + a->size;
    if (a->kind == STEP_FAILED_SWAP || b->kind == STEP_FAILED_SWAP)
        return overlap && (a->kind == STEP_WRITE || b->kind == STEP_WRITE);
    return overlap &&
           (a->kind != b->kind || (a->kind == STEP_WRITE && a->value[a_item] != b->value[b_item]));
}

static void execute_step(OracleState *oracle, unsigned item, const Step *step)
{
    Clock *known = &oracle->known[item];
    if (step->kind == STEP_FENCE) {
        oracle->fenced[item] = *known;
        return;
    }
    for (unsigned other = 0; other < ITEMS; other++) {
        for (unsigned i = 0; other != item && i < oracle->next[other]; i++) {
            if (!steps_conflict(&oracle->scenario->steps[i], other, step, item))
                continue;
            oracle->has_race |= i >= known->steps[step->space][other];
            oracle->used_release_acquire |= other / GROUP_SIZE != item / GROUP_SIZE;
        }
    }
    if (is_atomic_step(step) && oracle->scenario->synchronizes) {
        Clock *word =
            &oracle->words[step->space == LOCAL ? item / GROUP_SIZE : GROUPS][step->offset[item]];
        merge_clock(known, word, BOTH_FLAGS);
        if (step->kind == STEP_ATOMIC)
            merge_clock(word, &oracle->fenced[item], BOTH_FLAGS);
    }
}

// Runs up to a barrier or the end, or if `switches` up to the next atomic. Returns whether it
// stopped at an atomic.
static bool run_item(OracleState *oracle, unsigned item, bool switches, bool *paused)
{
    for (unsigned *next = &oracle->next[item]; *next < oracle->scenario->count; ++*next) {
        const Step *step = &oracle->scenario->steps[*next];
        if (step->kind == STEP_BARRIER)
            return false;
        const bool is_active = step->item_mask >> item & 1;
        if (is_active && is_atomic_step(step) && switches && (*paused = !*paused))
            return true;
        if (is_active)
            execute_step(oracle, item, step);
        oracle->known[item].steps[LOCAL][item] = oracle->known[item].steps[GLOBAL][item] =
            *next + 1;
    }
    return false;
}

static void run_group(OracleState *oracle, unsigned first, bool reversed)
{
    bool paused[GROUP_SIZE] = {};
    for (;;) {
        for (bool again = true; again;) {
            again = false;
            for (unsigned turn = 0; turn < GROUP_SIZE; turn++) {
                const unsigned i = reversed ? GROUP_SIZE - 1 - turn : turn;
                again |= run_item(oracle, first + i, reversed, &paused[i]);
            }
        }
        if (oracle->next[first] == oracle->scenario->count)
            return;
        const unsigned flags = oracle->scenario->steps[oracle->next[first]].flags;
        for (unsigned a = first; a < first + GROUP_SIZE; a++) {
            for (unsigned b = first; b < first + GROUP_SIZE; b++)
                merge_clock(&oracle->known[a], &oracle->known[b], flags);
            oracle->fenced[a] = oracle->known[a];
            oracle->next[a]++;
        }
    }
}

static OracleState run_oracle(const Scenario *scenario, bool reversed)
{
    OracleState oracle = {.scenario = scenario};
    for (unsigned turn = 0; turn < GROUPS; turn++)
        run_group(&oracle, (reversed ? GROUPS - 1 - turn : turn) * GROUP_SIZE, reversed);
    return oracle;
}

static bool sanitizer_finds_race(Compiled *compiled, unsigned number, bool reversed)
{
    g_autofree char *launch = g_strdup_printf("k%u %d 1 1 %d 1 1 <size=%d fill=0> <size=%d>",
                                              number, ITEMS, GROUP_SIZE, BYTES, BYTES);
    g_autoptr(Plan) plan = compiled_make_plan(compiled, launch);
    g_autoptr(GPtrArray) findings = findings_new();
    g_auto(SanitizeOutcome) outcome = {};
    sanitize_on_each_thread_count(compiled->sanitizer, compiled->shared_memory.bytes, plan,
                                  &(SanitizeOptions){.reverse_schedule = reversed}, &outcome,
                                  findings);
    ck_assert(outcome.finished && !findings_block_device(findings));
    return findings_have_error(findings);
}

START_TEST(sanitizer_agrees_with_the_oracle)
{
    uint64_t random = (uint64_t)_i;
    Scenario scenarios[KERNELS_IN_BATCH];
    g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < KERNELS_IN_BATCH; i++) {
        scenarios[i] = generate_scenario(&random);
        g_ptr_array_add(kernels, generate_kernel(&scenarios[i], i));
    }
    g_ptr_array_add(kernels, NULL);
    g_autofree char *source = g_strjoinv("\n", (GStrv)kernels->pdata);
    g_auto(Compiled) compiled = {};
    compiled_open(&compiled, source);
    unsigned racy_count = 0;
    unsigned synchronized_count = 0;
    for (unsigned run = 0; run < 2 * KERNELS_IN_BATCH; run++) {
        const OracleState oracle = run_oracle(&scenarios[run / 2], run % 2);
        ck_assert_msg(sanitizer_finds_race(&compiled, run / 2, run % 2) == oracle.has_race,
                      "schedule %u should find %s race in:\n%s", run % 2 + 1,
                      oracle.has_race ? "a" : "no", (char *)kernels->pdata[run / 2]);
        racy_count += oracle.has_race;
        synchronized_count += !oracle.has_race && oracle.used_release_acquire;
    }
    // Agreement means little unless every kind of verdict occurs.
    ck_assert_msg(racy_count > KERNELS_IN_BATCH / 2 && racy_count < 3 * KERNELS_IN_BATCH / 2 &&
                      synchronized_count > 0,
                  "%u racy, %u synchronized", racy_count, synchronized_count);
}
END_TEST

void add_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sanitizer_agrees_with_the_oracle, 0, BATCHES);
    add_cuda_oracle_tests(tests);
}
