#include "course/policy.h"
#include "course/assignment.h"
#include "course/course.h"
#include "model/program.h"
#include "model/rubric.h"
#include "model/sources.h"
#include "util/datetime.h"
#include "util/error.h"
#include "util/fs.h"
#include "util/string.h"
#include "util/yaml.h"

#define MAX_LATE_DAYS 366
#define POLICY_SUFFIX "\\.ya?ml$"

static const char *const policy_directories[] = {"grading", HOMEWORKS_DIRECTORY};

static void part_clear(void *data)
{
    Part *part = data;
    assignment_free(part->assignment);
    g_free(part->other_part_files);
    g_free(part->other_part_skeletons);
}

// Adds the other parts to each part's manifest, so that no part is graded with another's files.
static void link_parts(GArray *parts)
{
    for (guint i = 0; i < parts->len; i++) {
        Part *part = &g_array_index(parts, Part, i);
        part->other_part_files = g_new0(const char *, (size_t)parts->len *LANGUAGE_COUNT);
        part->other_part_skeletons = g_new0(const char *, (size_t)parts->len *LANGUAGE_COUNT);
        size_t other_count = 0;
        for (guint j = 0; j < parts->len; j++) {
            if (j == i)
                continue;
            for (const Manifest *other = &g_array_index(parts, Part, j).assignment->manifest; other;
                 other = other->alternative) {
                part->other_part_files[other_count] = other->file;
                part->other_part_skeletons[other_count++] = other->skeleton ? other->skeleton : "";
            }
        }
        for (Manifest *own = &part->assignment->manifest; own; own = own->alternative) {
            own->other_part_files = part->other_part_files;
            own->other_part_skeletons = part->other_part_skeletons;
        }
    }
}

static void add_part(YamlReader *reader, YamlNode node, const Course *course, const char *name,
                     double weight, Policy *policy)
{
    g_autoptr(GError) local_error = NULL;
    const Part part = {assignment_open(course, name, &local_error), weight};
    if (part.assignment)
        g_array_append_val(policy->parts, part);
    else
        yaml_reader_set_error(reader, node, "%s", local_error->message);
}

static void read_parts(YamlReader *reader, YamlNode root, const Course *course, Policy *policy)
{
    YamlNode parts = yaml_get_value(reader, root, "parts");
    policy->is_bundle = parts != NULL;
    yaml_check_keys(reader, parts, NULL);
    YamlNode key;
    for (size_t i = 0; (key = yaml_get_key(reader, parts, i)); i++) {
        const char *name = yaml_get_string(reader, key, "");
        add_part(reader, key, course, name,
                 yaml_get_number(reader, yaml_get_value(reader, parts, name), 0.01, 1), policy);
    }
    if (!parts)
        add_part(reader, root, course, policy->name, 0, policy);
    else if (policy->parts->len == 0)
        yaml_reader_set_error(reader, parts, "a homework needs at least one part");
    link_parts(policy->parts);
}

static void manual_part_free(void *data)
{
    ManualPart *part = data;
    g_free(part->name);
    g_free(part->path);
    g_free(part->column);
    g_free(part);
}

// `entry` is the marks, or a mapping. The default file has the grading file's name.
static ManualPart *read_manual_part(YamlReader *reader, const char *name, YamlNode entry)
{
    YamlNode options = entry && entry->type == YAML_MAPPING_NODE ? entry : NULL;
    yaml_check_keys(reader, options, KEYS("marks", "out_of", "file", "column"));
    const double marks = yaml_get_number(
        reader, options ? yaml_require_value(reader, options, "marks") : entry, 0.01, 0);
    if (marks == 0)
        yaml_reader_set_error(reader, entry, "give the marks of '%s'", name);
    const char *file = yaml_get_string(reader, yaml_get_value(reader, options, "file"), NULL);
    g_autofree char *directory = g_path_get_dirname(reader->path);
    g_autofree char *stem = string_replace_matches(reader->path, POLICY_SUFFIX, "");
    ManualPart *part = g_new(ManualPart, 1);
    *part = (ManualPart){
        .name = g_strdup(name),
        .marks = marks,
        .out_of = yaml_get_number(reader, yaml_get_value(reader, options, "out_of"), 0.01, marks),
        .path = !file ? g_strconcat(stem, ".csv", NULL)
                      : g_build_filename(g_path_is_absolute(file) ? "" : directory, file, NULL),
        .column =
            g_strdup(yaml_get_string(reader, yaml_get_value(reader, options, "column"), name)),
    };
    return part;
}

static void read_manual_parts(YamlReader *reader, YamlNode parts, Policy *policy)
{
    yaml_check_keys(reader, parts, NULL);
    YamlNode key;
    for (size_t i = 0; (key = yaml_get_key(reader, parts, i)); i++) {
        const char *name = yaml_get_string(reader, key, "");
        g_ptr_array_add(policy->manual_parts,
                        read_manual_part(reader, name, yaml_get_value(reader, parts, name)));
    }
}

static int read_grace_period(YamlReader *reader, YamlNode node)
{
    const char *text = yaml_get_string(reader, node, NULL);
    g_autoptr(GError) local_error = NULL;
    int seconds = 0;
    if (text && !duration_parse(text, &seconds, &local_error))
        yaml_reader_set_error(reader, node, "%s", local_error->message);
    return seconds;
}

static GDateTime *read_datetime(YamlReader *reader, YamlNode node)
{
    const char *text = yaml_get_string(reader, node, NULL);
    g_autoptr(GError) local_error = NULL;
    GDateTime *datetime = text ? datetime_parse(text, &local_error) : NULL;
    if (local_error)
        yaml_reader_set_error(reader, node, "%s", local_error->message);
    return datetime;
}

static void read_dates(YamlReader *reader, YamlNode root, Policy *policy)
{
    policy->deadline = read_datetime(reader, yaml_get_value(reader, root, "deadline"));
    policy->grace_seconds = read_grace_period(reader, yaml_get_value(reader, root, "grace"));
    YamlNode late = yaml_get_value(reader, root, "late");
    if (late) {
        yaml_check_keys(reader, late, KEYS("percent_a_day", "days"));
        policy->late_percent =
            yaml_get_number(reader, yaml_require_value(reader, late, "percent_a_day"), 0, 0);
        policy->late_days =
            yaml_get_integer(reader, yaml_require_value(reader, late, "days"), 0, 0);
        if (policy->late_days > MAX_LATE_DAYS)
            yaml_reader_set_error(reader, late, "work can be at most %d days late", MAX_LATE_DAYS);
    }
    YamlNode extensions = yaml_get_value(reader, root, "extensions");
    yaml_check_keys(reader, extensions, NULL);
    YamlNode key;
    for (size_t i = 0; (key = yaml_get_key(reader, extensions, i)); i++) {
        const char *name = yaml_get_string(reader, key, "");
        GDateTime *datetime = read_datetime(reader, yaml_get_value(reader, extensions, name));
        if (datetime)
            g_hash_table_insert(policy->extensions, g_strdup(name), datetime);
    }
}

static void override_free(void *data)
{
    Override *override = data;
    g_free(override->name);
    g_free(override->reason);
    g_free(override);
}

static Override *read_override(YamlReader *reader, const char *name, YamlNode entry)
{
    yaml_check_keys(reader, entry, KEYS("score", "add", "late_days", "reason"));
    const char *reason = yaml_get_string(reader, yaml_require_value(reader, entry, "reason"), "");
    YamlNode score = yaml_get_value(reader, entry, "score");
    YamlNode add = yaml_get_value(reader, entry, "add");
    YamlNode days = yaml_get_value(reader, entry, "late_days");
    if (!reason[0] || (score ? add || days : !add && !days))
        yaml_reader_set_error(reader, entry,
                              "give a reason, and either a score, or add and late_days");
    Override *override = g_new(Override, 1);
    *override = (Override){g_strdup(name), g_strdup(reason), .has_score = score != NULL,
                           .has_late_days = days != NULL};
    override->score = yaml_get_number(reader, score, 0, 0);
    override->added_marks = yaml_get_number(reader, add, INT_MIN, 0);
    override->late_days = yaml_get_integer(reader, days, 0, 0);
    return override;
}

static void read_overrides(YamlReader *reader, YamlNode overrides, Policy *policy)
{
    yaml_check_keys(reader, overrides, NULL);
    YamlNode key;
    for (size_t i = 0; (key = yaml_get_key(reader, overrides, i)); i++) {
        const char *name = yaml_get_string(reader, key, "");
        g_ptr_array_add(policy->overrides,
                        read_override(reader, name, yaml_get_value(reader, overrides, name)));
    }
}

// In a homework of several parts, a case is named PART/CASE.
static void void_case(YamlReader *reader, YamlNode entry, Policy *policy)
{
    const char *name = yaml_get_string(reader, entry, "");
    for (guint i = 0; i < policy->parts->len; i++) {
        Assignment *assignment = policy_get_part(policy, i)->assignment;
        g_autofree char *prefix = g_strconcat(assignment->name, "/", NULL);
        const bool has_prefix = g_str_has_prefix(name, prefix);
        const Case *test =
            assignment_find_case(assignment, name + (has_prefix ? strlen(prefix) : 0));
        if (!test || (policy->is_bundle && !has_prefix))
            continue;
        const bool is_timed = test->role == CASE_TIMED;
        g_ptr_array_remove(assignment->cases, (void *)test);
        if (is_timed || assignment->cases->len == 0 ||
            ((const Case *)assignment->cases->pdata[0])->role != CASE_PUBLIC)
            yaml_reader_set_error(reader, entry, "the timed case and one public case must stay");
        return;
    }
    yaml_reader_set_error(reader, entry, "there is no case '%s'%s", name,
                          policy->is_bundle ? "; write PART/CASE" : "");
}

static bool read_file(const char *path, const Course *course, Policy *policy, GError **error)
{
    YamlReader reader;
    YamlNode root = yaml_reader_open(&reader, path);
    yaml_check_keys(&reader, root,
                    KEYS("title", "parts", "manual", "ref", "deadline", "grace", "late",
                         "extensions", "overrides", "void"));
    policy->title =
        g_strdup(yaml_get_string(&reader, yaml_get_value(&reader, root, "title"), NULL));
    policy->ref = g_strdup(yaml_get_string(&reader, yaml_get_value(&reader, root, "ref"), NULL));
    read_parts(&reader, root, course, policy);
    read_manual_parts(&reader, yaml_get_value(&reader, root, "manual"), policy);
    read_dates(&reader, root, policy);
    read_overrides(&reader, yaml_get_value(&reader, root, "overrides"), policy);
    YamlNode entry;
    for (size_t i = 0; (entry = yaml_get_item(&reader, yaml_get_value(&reader, root, "void"), i));
         i++)
        void_case(&reader, entry, policy);
    return yaml_reader_close(&reader, error);
}

static Policy *policy_new(const char *name)
{
    Policy *policy = g_new(Policy, 1);
    *policy = (Policy){
        .name = g_strdup(name),
        .parts = g_array_new(FALSE, FALSE, sizeof(Part)),
        .manual_parts = g_ptr_array_new_with_free_func(manual_part_free),
        .extensions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                            (GDestroyNotify)g_date_time_unref),
        .overrides = g_ptr_array_new_with_free_func(override_free),
    };
    g_array_set_clear_func(policy->parts, part_clear);
    return policy;
}

Policy *policy_open_assignment(const Course *course, const char *name, GError **error)
{
    const Part part = {assignment_open(course, name, error)};
    if (!part.assignment)
        return NULL;
    Policy *policy = policy_new(name);
    g_array_append_val(policy->parts, part);
    policy->title = g_strdup(part.assignment->title);
    return policy;
}

// Returns NULL if the course has no file for `name`.
static char *find_file(const Course *course, const char *name)
{
    static const char *const suffixes[] = {"yaml", "yml"};
    for (size_t i = 0; i < G_N_ELEMENTS(policy_directories); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(suffixes); j++) {
            g_autofree char *file = g_strconcat(name, ".", suffixes[j], NULL);
            g_autofree char *path =
                g_build_filename(course->root, policy_directories[i], file, NULL);
            if (g_file_test(path, G_FILE_TEST_EXISTS))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

Policy *policy_open(const Course *course, const char *name, const char *path, GError **error)
{
    char *found = path ? g_strdup(path) : find_file(course, name);
    if (!found)
        return policy_open_assignment(course, name, error);
    g_autoptr(Policy) policy = policy_new(name);
    policy->path = found;
    if (!read_file(found, course, policy, error))
        return NULL;
    if (!policy->title)
        policy->title =
            g_strdup(policy->is_bundle ? name : policy_get_part(policy, 0)->assignment->title);
    return g_steal_pointer(&policy);
}

GStrv policy_list_names(const Course *course)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(policy_directories); i++) {
        g_autofree char *directory = g_build_filename(course->root, policy_directories[i], NULL);
        g_auto(GStrv) entries = directory_list(directory, NULL);
        for (GStrv entry = entries; entry && *entry; entry++) {
            g_autofree char *name = string_replace_matches(*entry, POLICY_SUFFIX, "");
            g_autofree char *path = g_build_filename(directory, *entry, NULL);
            g_autofree char *found = find_file(course, name);
            if (g_strcmp0(found, path) == 0)
                g_strv_builder_add(names, name);
        }
    }
    return g_strv_builder_end(names);
}

static const Override *find_override(const Policy *policy, const char *name)
{
    for (guint i = 0; i < policy->overrides->len; i++) {
        const Override *override = policy->overrides->pdata[i];
        if (g_strcmp0(override->name, name) == 0)
            return override;
    }
    return NULL;
}

const Override *policy_find_override(const Policy *policy, const char *student_name,
                                     const char *team)
{
    const Override *override = find_override(policy, student_name);
    return override ? override : find_override(policy, team);
}

void policy_free(Policy *policy)
{
    g_ptr_array_unref(policy->overrides);
    g_hash_table_unref(policy->extensions);
    g_clear_pointer(&policy->deadline, g_date_time_unref);
    g_array_unref(policy->parts);
    g_ptr_array_unref(policy->manual_parts);
    g_free(policy->path);
    g_free(policy->ref);
    g_free(policy->title);
    g_free(policy->name);
    g_free(policy);
}

bool policy_has_reference(const Policy *policy, GError **error)
{
    for (guint i = 0; i < policy->parts->len; i++) {
        const Assignment *assignment = policy_get_part(policy, i)->assignment;
        if (!assignment_has_reference(assignment))
            return error_set(error, ERROR_COURSE,
                             "there is no reference/%s, so the marks would omit the hidden cases",
                             assignment->name);
    }
    return true;
}
