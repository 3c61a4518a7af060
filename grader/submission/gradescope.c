#include "submission/gradescope.h"
#include "model/roster.h"
#include "submission/download.h"
#include "submission/registration.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"

#include <yaml.h>

#define MAX_METADATA_BYTES (256 * MIB) // it has the autograder's output for each earlier submission

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_document_t, yaml_document_delete)

bool gradescope_matches_entry(const char *entry)
{
    return g_str_has_prefix(entry, "submission_");
}

// Returns "" for NULL, for YAML's null and for a node that is not a scalar.
static const char *get_scalar(const yaml_node_t *node)
{
    if (!node || node->type != YAML_SCALAR_NODE)
        return "";
    const char *text = (const char *)node->data.scalar.value;
    const bool is_null = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                         (g_str_equal(text, "~") || g_str_equal(text, "null"));
    return is_null ? "" : text;
}

// Returns NULL if `mapping` is not a mapping, or has neither "key" nor ":key".
static const yaml_node_t *get_value(yaml_document_t *document, const yaml_node_t *mapping,
                                    const char *key)
{
    if (!mapping || mapping->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const char *text = get_scalar(yaml_document_get_node(document, pair->key));
        if (g_str_equal(text + (text[0] == ':'), key))
            return yaml_document_get_node(document, pair->value);
    }
    return NULL;
}

static bool load_metadata(const char *directory, yaml_document_t *document, GError **error)
{
    g_autofree char *path = g_build_filename(directory, GRADESCOPE_METADATA_FILE, NULL);
    g_autofree char *text = file_read_text(path, MAX_METADATA_BYTES, error);
    if (!text)
        return false;
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    const bool is_loaded = yaml_parser_load(&parser, document) ||
                           error_set(error, ERROR_INPUT, GRADESCOPE_METADATA_FILE ":%zu: %s",
                                     parser.problem_mark.line + 1, parser.problem);
    yaml_parser_delete(&parser);
    const yaml_node_t *root = is_loaded ? yaml_document_get_root_node(document) : NULL;
    return is_loaded && ((root && root->type == YAML_MAPPING_NODE) ||
                         error_set(error, ERROR_INPUT,
                                   GRADESCOPE_METADATA_FILE " lists no submissions; export "
                                                            "again, or give --layout plain"));
}

// Returns NULL for a missing or empty value.
static char *copy_value(yaml_document_t *document, const yaml_node_t *mapping, const char *key)
{
    const char *text = get_scalar(get_value(document, mapping, key));
    return text[0] ? g_utf8_make_valid(text, -1) : NULL;
}

// A submitter is named by email address, or else by ID, or else by full name and `entry`.
static Student *read_submitter(yaml_document_t *document, const yaml_node_t *submitter,
                               const char *entry)
{
    char *full_name = copy_value(document, submitter, "name");
    char *id = copy_value(document, submitter, "sid");
    char *email = copy_value(document, submitter, "email");
    g_autofree char *name = email ? g_utf8_strdown(email, -1)
                            : id  ? g_strdup(id)
                                  : g_strconcat(full_name ? full_name : "", "_", entry, NULL);
    Student *student = student_new(name);
    student->full_name = full_name;
    student->id = id;
    student->email = email;
    return student;
}

static void set_source(const Download *download, const char *entry, const char *created_at,
                       Student *student)
{
    student->source = g_build_filename(download->directory, entry, NULL);
    g_autofree char *time = string_replace_matches(created_at, "(?<=:\\d\\d)\\.\\d+", "");
    student_add_attempt(student, "", time);
    download_accept_entry(download, entry, student);
}

// Returns the number of submitters.
static size_t add_submission(const Download *download, const char *entry, yaml_document_t *document,
                             const yaml_node_t *submission, bool is_exported)
{
    const yaml_node_t *submitters = get_value(document, submission, "submitters");
    if (!submitters || submitters->type != YAML_SEQUENCE_NODE)
        return 0;
    const yaml_node_item_t *items = submitters->data.sequence.items.start;
    const size_t count = (size_t)(submitters->data.sequence.items.top - items);
    for (size_t i = 0; i < count; i++) {
        Student *student =
            read_submitter(document, yaml_document_get_node(document, items[i]), entry);
        student->layout = g_strdup(download->layout);
        student->team = count > 1 && entry[0] ? g_strdup(entry) : NULL;
        if (is_exported)
            set_source(download, entry, get_scalar(get_value(document, submission, "created_at")),
                       student);
        else
            student_reject(student, "%s is in the metadata, but not in the export", entry);
        register_student(download->roster, student);
    }
    return count;
}

bool gradescope_read_download(const Download *download, GError **error)
{
    g_auto(yaml_document_t) document = {};
    if (!load_metadata(download->directory, &document, error))
        return false;
    g_autoptr(GHashTable) unclaimed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < download->entries->len; i++)
        g_hash_table_add(unclaimed, download->entries->pdata[i]);
    g_hash_table_remove(unclaimed, GRADESCOPE_METADATA_FILE);
    const yaml_node_t *root = yaml_document_get_root_node(&document);
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const char *entry = get_scalar(yaml_document_get_node(&document, pair->key));
        if (add_submission(download, entry, &document,
                           yaml_document_get_node(&document, pair->value),
                           g_hash_table_contains(unclaimed, entry)) > 0)
            g_hash_table_remove(unclaimed, entry);
    }
    for (guint i = 0; i < download->entries->len; i++) {
        const char *entry = download->entries->pdata[i];
        if (!g_hash_table_contains(unclaimed, entry))
            continue;
        Student *student = student_new(entry);
        student_reject(student, GRADESCOPE_METADATA_FILE " names no submitter for %s", entry);
        register_student(download->roster, student);
    }
    return true;
}
