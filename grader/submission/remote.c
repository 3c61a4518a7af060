#include "submission/remote.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/string.h"
#include "util/tempdir.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CLONE_TIMEOUT_SECONDS "300"
#define MAX_PACK_BYTES GIB
#define MAX_ATTEMPTS 4
#define FIRST_BACKOFF_SECONDS 0.5
#define TIMEOUT_EXIT_STATUS 124
#define DEFAULT_TOKEN_HOST "github.com"

// The token stays in the environment: no command line, file or URL contains it.
#define TOKEN_HELPER                                                                               \
    "!f() { test \"$1\" = get && printf 'username=x-access-token\\npassword=%s\\n' "               \
    "\"$" TOKEN_VARIABLE "\"; }; f"

// What git, curl and ssh print for an overloaded server or an interrupted connection. A failed
// authentication, an unknown repository and a bad certificate print none of it.
#define TRANSIENT_ERROR_PATTERN                                                                    \
    "(returned error:|HTTP) (408|429|5\\d\\d)\\b|early EOF|unexpected disconnect|RPC failed; curl" \
    "|remote end hung up|Empty reply|transfer closed|bytes missing|(Recv|Send) failure"            \
    "|Connection (refused|reset|closed|timed out)|Failed to connect|Operation timed out"           \
    "|exchange_identification|Could not resolve host:|Temporary failure in name resolution"        \
    "|No route to host|Network is unreachable|non-properly terminated|SSL_ERROR_SYSCALL"           \
    "|unexpected eof|HTTP/2 stream"

bool remote_is_url(const char *source)
{
    return g_regex_match_simple("^[^/]+:", source, G_REGEX_RAW, 0); // "host:path" is SSH
}

char *remote_hide_secrets(const char *text)
{
    g_autofree char *without_logins = string_replace_matches(text, "(https?://)[^/\\s]*@", "\\1");
    GString *redacted = g_string_new(without_logins);
    const char *token = g_getenv(TOKEN_VARIABLE);
    if (token && token[0])
        g_string_replace(redacted, token, "***", 0);
    g_autofree char *bytes = g_string_free(redacted, FALSE);
    return g_utf8_make_valid(bytes, -1);
}

static void limit_clone(void *)
{
    setsid(); // with no terminal, ssh cannot stop to ask a question
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MAX_PACK_BYTES, MAX_PACK_BYTES});
}

// Students write their URLs, so only one host gets the token. The empty helper keeps the TA's
// other helpers from storing it.
static void add_credential_helper(GStrvBuilder *command)
{
    const char *host = g_getenv(TOKEN_VARIABLE "_HOST");
    g_autofree char *reset_option = g_strdup_printf("credential.https://%s.helper=",
                                                    host && host[0] ? host : DEFAULT_TOKEN_HOST);
    g_autofree char *helper_option = g_strconcat(reset_option, TOKEN_HELPER, NULL);
    if (g_getenv(TOKEN_VARIABLE))
        g_strv_builder_add_many(command, "-c", reset_option, "-c", helper_option, NULL);
}

static GStrv build_clone_command(const char *source, const char *directory)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "timeout", CLONE_TIMEOUT_SECONDS, "env", NULL);
    // These are set where clgrade runs from a git hook, and would redirect the clone's files.
    static const char *const cleared[] = {"GIT_DIR",
                                          "GIT_WORK_TREE",
                                          "GIT_COMMON_DIR",
                                          "GIT_OBJECT_DIRECTORY",
                                          "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                          "GIT_QUARANTINE_PATH",
                                          "GIT_NAMESPACE"};
    for (size_t i = 0; i < G_N_ELEMENTS(cleared); i++)
        g_strv_builder_add_many(command, "-u", cleared[i], NULL);
    // The formats override the TA's configuration. "file" is allowed for the TA's url.*.insteadOf.
    g_strv_builder_add_many(command, "LC_ALL=C", "GIT_DEFAULT_REF_FORMAT=files",
                            "GIT_DEFAULT_HASH=sha1", "GIT_TERMINAL_PROMPT=0",
                            "GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never",
                            "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "git", "-c",
                            "clone.rejectShallow=false", NULL);
    add_credential_helper(command);
    g_strv_builder_add_many(command, "clone", "--mirror", "--quiet", "--template=", "--", source,
                            directory, NULL);
    return g_strv_builder_end(command);
}

// git treats an existing path as a local repository, even if it looks like "host:path".
static bool is_local(const char *source)
{
    return g_ascii_strncasecmp(source, "file:", strlen("file:")) == 0 ||
           g_file_test(source, G_FILE_TEST_EXISTS);
}

// Returns git's message, or NULL if the clone succeeded.
static char *attempt_clone(GStrv command)
{
    g_autofree char *output = NULL;
    g_autoptr(GError) local_error = NULL;
    int status;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                      limit_clone, NULL, NULL, &output, &status, &local_error))
        return g_strdup(local_error->message);
    if (WEXITSTATUS(status) == TIMEOUT_EXIT_STATUS)
        return g_strdup("it took over " CLONE_TIMEOUT_SECONDS " s");
    return status == 0 ? NULL : g_steal_pointer(&output);
}

bool remote_clone(const char *source, const char *directory, GError **error)
{
    g_auto(GStrv) command = build_clone_command(source, directory);
    g_autofree char *cause = is_local(source)
                                 ? g_strdup("a local repository must be given as a path")
                                 : attempt_clone(command);
    for (unsigned retry = 0; cause && retry < MAX_ATTEMPTS - 1 &&
                             g_regex_match_simple(TRANSIENT_ERROR_PATTERN, cause, G_REGEX_RAW, 0);
         retry++) {
        // The jitter keeps concurrent clones from returning to the server together.
        const double seconds =
            FIRST_BACKOFF_SECONDS * (1U << retry) * g_random_double_range(1, 1.5);
        g_usleep((gulong)(seconds * G_USEC_PER_SEC));
        path_remove_recursively(directory);
        g_free(cause);
        cause = attempt_clone(command);
    }
    if (!cause)
        return true;
    g_autofree char *message = g_strdup_printf("cannot clone %s: %s", source, cause);
    g_autofree char *redacted = remote_hide_secrets(message);
    return error_set(error, ERROR_SYSTEM, "%.500s",
                     g_strdelimit(g_strchomp(redacted), "\r\n", ' '));
}
