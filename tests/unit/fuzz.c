// Seeded mutations of launch files and of workers' replies. Each must be parsed or rejected.
#include "course/recording.h"
#include "launch/shape.h"
#include "launch/sim.h"
#include "model/finding.h"
#include "model/limits.h"
#include "model/plan.h"
#include "model/program.h"
#include "report/findings.h"
#include "sandbox/protocol.h"
#include "serialize/finding.h"
#include "serialize/program.h"
#include "support.h"
#include "util/arithmetic.h"
#include "util/json.h"

#include <sys/socket.h>
#include <unistd.h>

#define ROUND_COUNT 20000

static const char reply[] =
    "{\"findings\":[{\"kind\":\"data-race\",\"severity\":\"error\",\"message\":\"m\",\"file\":\"k."
    "cl\",\"line\":3,"
    "\"column\":5,\"source\":\"  a[\\u00e9] = 1;\",\"label\":\"l\",\"count\":2,\"launch\":\"x\","
    "\"other\":{\"file\":\"h\",\"line\":1,\"column\":9,\"source\":\"b\"}}],"
    "\"program\":{\"items\":[1,1],\"constant_bytes\":0,\"device_source\":\"YQ==\",\"kernels\":[{"
    "\"name\":\"k\","
    "\"line\":1,\"group\":[2,1,1],\"local_bytes\":8,\"parameters\":["
    "{\"name\":\"a\",\"element_type\":8,\"lane_count\":1,\"is_pointer\":true,\"space\":1,\"size\":"
    "8},"
    "{\"name\":\"b\",\"element_type\":4,\"lane_count\":1,\"is_pointer\":true,\"space\":3,\"size\":"
    "8},"
    "{\"name\":\"n\",\"element_type\":4,\"lane_count\":1,\"space\":0,\"size\":4}]}]}}";

static GString *mutate_text(const char *text, uint64_t *random)
{
    static const char *const pieces[] = {
        "0",       "-1",     "9",     "2",        "99999999999", "18446744073709551615",
        "1e999",   "nan",    "<",     ">",        ":",           "#",
        "\n",      " ",      "null",  "\"",       "[",           "{",
        " range=", " char ", " hex ", " noinit ", "\xff"};
    GString *mutant = g_string_new(text);
    for (uint64_t edits = 1 + random_next(random) % 3; edits > 0; edits--) {
        const size_t offset = random_next(random) % mutant->len;
        const size_t erase_length = random_next(random) % 3;
        g_string_erase(mutant, (gssize)offset, (gssize)MIN(erase_length, mutant->len - offset - 1));
        if (random_next(random) % 4)
            g_string_insert(mutant, (gssize)offset,
                            pieces[random_next(random) % G_N_ELEMENTS(pieces)]);
    }
    return mutant;
}

START_TEST(launch_files_are_parsed_or_rejected)
{
    g_autoptr(json_t) json = json_loads(reply, 0, NULL);
    g_autoptr(Program) program = program_from_json(json_object_get(json, "program"));
    static const char *const seeds[] = {
        "k.cl k 4 2 1 2 1 1\n<size=16 range=0:0.5:1.5 dump> # a\n<size=8>\n<size=4> 3\n",
        "k.cl k 2 1 1 2 1 1 <size=4 ushort hex dump ro> ff 0x10 <size=8> <size=4 fill=7>"};
    uint64_t random = 1;
    unsigned accepted = 0;
    for (unsigned round = 0; round < ROUND_COUNT; round++) {
        g_autoptr(GString) text = mutate_text(seeds[round % 2], &random);
        g_autoptr(GError) error = NULL;
        g_autoptr(Sim) sim = sim_open("f.sim", text->str, &error);
        g_autoptr(Plan) plan = sim ? sim_make_plan(sim, program, &error) : NULL;
        if (plan ? error != NULL : !error || !g_str_has_prefix(error->message, "f.sim:"))
            ck_abort_msg("no clear outcome for: %s", text->str);
        accepted += plan != NULL;
    }
    ck_assert(accepted > ROUND_COUNT / 100 && accepted < ROUND_COUNT);
}
END_TEST

static json_t *send_through_channel(const GString *text, uint32_t claimed_length)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0 ||
        write(sockets[0], &claimed_length, sizeof claimed_length) < 0 ||
        write(sockets[0], text->str, text->len) < 0)
        ck_abort_msg("cannot send");
    close(sockets[0]);
    g_autoptr(GByteArray) pending = g_byte_array_new();
    json_t *message = NULL;
    while (channel_read(sockets[1], pending, &message) == CHANNEL_MORE)
        continue;
    close(sockets[1]);
    return message;
}

static void define_three_argument_case(ClgCase *test)
{
    clg_output(test, "a", CLG_FLOAT, 8);
    clg_launch(test, &(ClgLaunch){"k", .size = {8},
                                  .args = {CLG_BUFFER("a"), CLG_LOCAL("b", CLG_INT, 2),
                                           CLG_VALUE("n", CLG_INT, 8)}});
}

// Processes a reply as the trusted process would. Returns whether its kernel would be run.
static bool process_reply(const json_t *message, const Plan *plan, FILE *sink)
{
    static const GpuLimits limits = {64, {64, 64, 64}, KIB, KIB, KIB};
    g_autoptr(GPtrArray) findings = findings_new();
    findings_from_json(json_object_get(message, "findings"), findings, NULL);
    g_autoptr(Program) program = program_from_json(json_object_get(message, "program"));
    g_autoptr(Plan) shaped = plan_shape(plan, program, &limits, findings);
    const bool fits = shaped != NULL;
    const Range *range = fits ? &((const Launch *)shaped->launches->pdata[0])->range : NULL;
    if (fits &&
        (range_get_group_size(range) > limits.group_size || range_get_group_count(range) == 0))
        ck_abort_msg("a launch exceeds the limits");
    g_autoptr(GPtrArray) shown = findings_new();
    findings_add_copies(shown, findings);
    report_findings(sink, shown);
    return fits;
}

START_TEST(replies_are_parsed_or_rejected)
{
    g_autoptr(Params) params = params_new();
    g_autoptr(Plan) plan = plan_record(define_three_argument_case, &(HarnessInput){params}, NULL);
    FILE *sink = fopen("/dev/null", "w");
    uint64_t random = 2;
    unsigned accepted = 0;
    for (unsigned round = 0; round < ROUND_COUNT; round++) {
        g_autoptr(GString) text = mutate_text(reply, &random);
        const uint32_t length =
            (uint32_t)(round % 16 ? text->len : random_next(&random) >> (32 + round % 31));
        g_autoptr(json_t) message = send_through_channel(text, length);
        accepted += message && process_reply(message, plan, sink);
    }
    ck_assert_int_eq(fclose(sink), 0);
    ck_assert(accepted > ROUND_COUNT / 100 && accepted < ROUND_COUNT);
}
END_TEST

void add_fuzz_tests(TCase *tests)
{
    tcase_add_test(tests, launch_files_are_parsed_or_rejected);
    tcase_add_test(tests, replies_are_parsed_or_rejected);
}
