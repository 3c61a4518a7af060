// Seeded random CUDA kernels with warp barriers, scopes and spin-waits, checked by the sanitizer
// and by an oracle with a vector clock for each thread. The order that they establish does not
// depend on the schedule, so the oracle executes one step at a time.
#include "executor/command.h"
#include "executor/sanitizer_client.h"
#include "kernels/thread_counts.h"
#include "model/finding.h"
#include "model/plan.h"
#include "support.h"
#include "util/arithmetic.h"

// An actor is a thread that accesses memory. The fourth also stands for lanes 4 to 31.
static const unsigned actor_threads[] = {0, 1, 2, 3, 32, 33};
static const unsigned actor_lanes[] = {1, 2, 4, 0xfffffff8, 1, 2};
enum { BLOCK_ACTORS = G_N_ELEMENTS(actor_threads), ACTORS = 2 * BLOCK_ACTORS, BLOCK_SIZE = 34 };
enum { STEP_COUNT = 9, WORDS = 2, BATCHES = 1, KERNELS_IN_BATCH = 60 };
enum { BLOCK = 0, DEVICE = 1, SCOPES = 2 };

typedef enum {
    STEP_READ,
    STEP_WRITE,
    STEP_ATOMIC,
    STEP_FENCE,
    STEP_SIGNAL, // `actor` sets a flag of its own, on which `receiver` spins
    STEP_BLOCK_BARRIER,
    STEP_WARP_BARRIER,
    STEP_SHUFFLE,
} StepKind;

typedef struct {
    StepKind kind;
    unsigned actor;
    unsigned receiver;
    unsigned scope;
    unsigned word;
    bool is_shared;
    unsigned partition; // a bit for each actor; those of a warp with equal bits share a mask
} Step;

static unsigned random_below(uint64_t *random, unsigned limit)
{
    return (unsigned)(random_next(random) % limit);
}

static unsigned choose_neighbor(uint64_t *random, unsigned actor)
{
    if (random_below(random, 4) == 0)
        return random_below(random, ACTORS);
    return actor - actor % BLOCK_ACTORS + random_below(random, random_below(random, 2) ? 4 : 6);
}

// A chain of accesses to one word, with synchronization in between that may be insufficient.
static void generate_steps(uint64_t *random, Step *steps)
{
    static const StepKind links[][2] = {{STEP_FENCE, STEP_SIGNAL},
                                        {STEP_FENCE, STEP_SIGNAL},
                                        {STEP_WARP_BARRIER, STEP_WARP_BARRIER},
                                        {STEP_WARP_BARRIER, STEP_SHUFFLE},
                                        {STEP_BLOCK_BARRIER, STEP_READ}};
    const bool is_shared = random_below(random, 3) == 0;
    unsigned actor = random_below(random, ACTORS);
    const StepKind *link = NULL;
    for (unsigned i = 0; i < STEP_COUNT; i++) {
        link = i % 4 == 1 ? links[random_below(random, G_N_ELEMENTS(links))] : link;
        const StepKind kind = i % 4 == 0   ? random_below(random, STEP_FENCE)
                              : i % 4 == 3 ? random_below(random, STEP_SHUFFLE + 1)
                                           : link[i % 4 - 1];
        const unsigned receiver = choose_neighbor(random, actor);
        steps[i] = (Step){kind, actor, receiver, .is_shared = is_shared};
        steps[i].scope = random_below(random, 4) > 0;
        steps[i].word = random_below(random, 8) == 0;
        steps[i].partition = random_below(random, 3) ? random_below(random, 1 << ACTORS) : 0;
        if (kind >= STEP_SIGNAL)
            actor = receiver;
    }
}

static bool share_barrier(const Step *step, unsigned a, unsigned b)
{
    if (a / BLOCK_ACTORS != b / BLOCK_ACTORS)
        return false;
    return step->kind == STEP_BLOCK_BARRIER ||
           (actor_threads[a % BLOCK_ACTORS] / 32 == actor_threads[b % BLOCK_ACTORS] / 32 &&
            (step->partition >> a & 1) == (step->partition >> b & 1));
}

static void write_warp_barrier(GString *source, const Step *step)
{
    g_string_append(source, "    __syncwarp(");
    for (unsigned actor = 0; actor < ACTORS; actor++) {
        unsigned mask = 0;
        for (unsigned other = 0; other < ACTORS; other++)
            mask |= share_barrier(step, actor, other) ? actor_lanes[other % BLOCK_ACTORS] : 0;
        g_string_append_printf(source, "(actor == %u) * %#xu | ", actor, mask);
    }
    g_string_append(source, "0);\n");
}

static void write_step(GString *source, const Step *step, unsigned index)
{
    const char *suffix = step->scope == BLOCK ? "_block" : "";
    g_autofree char *word = g_strdup_printf("%s[%u]", step->is_shared ? "s" : "g", step->word);
    if (step->kind <= STEP_SIGNAL)
        g_string_append_printf(source, "    if (id == %u) ", step->actor);
    if (step->kind == STEP_READ)
        g_string_append_printf(source, "sink ^= %s;\n", word);
    else if (step->kind == STEP_WRITE)
        g_string_append_printf(source, "%s = %u;\n", word, 100 * (index + 1));
    else if (step->kind == STEP_ATOMIC)
        g_string_append_printf(source, "atomicAdd%s(&%s, 1);\n", suffix, word);
    else if (step->kind == STEP_FENCE)
        g_string_append_printf(source, "__threadfence%s();\n", suffix);
    else if (step->kind == STEP_SIGNAL)
        g_string_append_printf(source,
                               "atomicExch%s(flags + %u, 1);\n"
                               "    if (id == %u) while (!atomicAdd(flags + %u, 0));\n",
                               suffix, index, step->receiver, index);
    else if (step->kind == STEP_WARP_BARRIER)
        write_warp_barrier(source, step);
    else
        g_string_append(source, step->kind == STEP_SHUFFLE ? "    __shfl_sync(~0u, 1, 0);\n"
                                                           : "    __syncthreads();\n");
}

static char *generate_kernel(const Step *steps, unsigned number)
{
    GString *source = g_string_new(NULL);
    g_string_printf(source,
                    "__global__ void k%u(int *g, int *flags)\n{\n"
                    "    __shared__ int s[%d];\n    int sink = 0, t = threadIdx.x;\n"
                    "    const int actor = blockIdx.x * %d + (t < 4 ? t : t < 32 ? 3 : t - 28);\n"
                    "    const int id = t < 4 || t >= 32 ? actor : -1;\n",
                    number, WORDS, BLOCK_ACTORS);
    for (unsigned i = 0; i < STEP_COUNT; i++)
        write_step(source, &steps[i], i);
    return g_string_free(g_string_append(source, "}\n"), FALSE);
}

// Sets of steps, with a bit for each.
typedef struct {
    unsigned known;
    unsigned fenced[SCOPES];
} Knowledge;

static bool is_same_block(unsigned a, unsigned b)
{
    return a / BLOCK_ACTORS == b / BLOCK_ACTORS;
}

static bool steps_conflict(const Step *a, const Step *b)
{
    const bool is_one_block = is_same_block(a->actor, b->actor);
    if (a->kind > STEP_ATOMIC || a->word != b->word || (a->is_shared && !is_one_block))
        return false;
    if (a->kind == STEP_ATOMIC && b->kind == STEP_ATOMIC)
        return !is_one_block && MIN(a->scope, b->scope) == BLOCK;
    return a->kind != STEP_READ || b->kind != STEP_READ;
}

static void apply_barrier(Knowledge *actors, const Step *step)
{
    for (unsigned a = 0; a < ACTORS; a++) {
        for (unsigned b = 0; b < ACTORS; b++) {
            if (!share_barrier(step, a, b))
                continue;
            actors[a].known |= actors[b].known;
            for (unsigned scope = 0; scope < SCOPES; scope++)
                actors[a].fenced[scope] |= actors[b].fenced[scope];
        }
    }
}

// Sets `*has_ordered_conflict` if two threads' conflicting accesses are ordered.
static bool oracle_finds_race(const Step *steps, bool *has_ordered_conflict)
{
    Knowledge actors[ACTORS] = {};
    for (unsigned i = 0; i < STEP_COUNT; i++) {
        const Step *step = &steps[i];
        Knowledge *own = &actors[step->actor];
        for (unsigned earlier = 0; step->kind <= STEP_ATOMIC && earlier < i; earlier++) {
            if (!steps_conflict(&steps[earlier], step))
                continue;
            if (!(own->known >> earlier & 1))
                return true;
            *has_ordered_conflict |= steps[earlier].actor != step->actor;
        }
        own->known |= 1U << i;
        const unsigned needed_scope = is_same_block(step->actor, step->receiver) ? BLOCK : DEVICE;
        for (unsigned scope = 0; step->kind == STEP_FENCE && scope <= step->scope; scope++)
            own->fenced[scope] |= own->known;
        if (step->kind == STEP_SIGNAL && step->scope < needed_scope)
            return true; // on the flag
        if (step->kind == STEP_SIGNAL)
            actors[step->receiver].known |= own->fenced[needed_scope];
        if (step->kind == STEP_BLOCK_BARRIER || step->kind == STEP_WARP_BARRIER)
            apply_barrier(actors, step);
    }
    return false;
}

static bool sanitizer_finds_race(Compiled *compiled, unsigned number, bool is_reversed)
{
    g_autofree char *launch =
        g_strdup_printf("k%u %d 1 1 %d 1 1 <size=%d fill=0> <size=%d fill=0>", number,
                        2 * BLOCK_SIZE, BLOCK_SIZE, 4 * WORDS, 4 * STEP_COUNT);
    g_autoptr(Plan) plan = compiled_make_plan(compiled, launch);
    g_autoptr(GPtrArray) findings = findings_new();
    g_auto(SanitizeOutcome) outcome = {};
    sanitize_on_each_thread_count(compiled->sanitizer, compiled->shared_memory.bytes, plan,
                                  &(SanitizeOptions){.reverse_schedule = is_reversed}, &outcome,
                                  findings);
    ck_assert(outcome.finished && !findings_block_device(findings));
    return findings_have_error(findings);
}

START_TEST(sanitizer_agrees_with_the_cuda_oracle)
{
    uint64_t random = (uint64_t)_i;
    Step scenarios[KERNELS_IN_BATCH][STEP_COUNT];
    g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < KERNELS_IN_BATCH; i++) {
        generate_steps(&random, scenarios[i]);
        g_ptr_array_add(kernels, generate_kernel(scenarios[i], i));
    }
    g_ptr_array_add(kernels, NULL);
    g_autofree char *source = g_strjoinv("\n", (GStrv)kernels->pdata);
    g_auto(Compiled) compiled = {};
    compiled_open_file(&compiled, "test.cu", source);
    unsigned racy_count = 0;
    unsigned synchronized_count = 0;
    for (unsigned i = 0; i < KERNELS_IN_BATCH; i++) {
        bool has_ordered_conflict = false;
        const bool has_race = oracle_finds_race(scenarios[i], &has_ordered_conflict);
        for (unsigned schedule = 0; schedule < 2; schedule++)
            ck_assert_msg(sanitizer_finds_race(&compiled, i, schedule) == has_race,
                          "schedule %u should find %s race in:\n%s", schedule + 1,
                          has_race ? "a" : "no", (char *)kernels->pdata[i]);
        racy_count += has_race;
        synchronized_count += !has_race && has_ordered_conflict;
    }
    ck_assert_msg(MIN(racy_count, synchronized_count) >= KERNELS_IN_BATCH / 6,
                  "%u racy, %u synchronized", racy_count, synchronized_count);
}
END_TEST

void add_cuda_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sanitizer_agrees_with_the_cuda_oracle, 0, BATCHES);
}
