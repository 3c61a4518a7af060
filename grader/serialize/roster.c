#include "model/roster.h"
#include "serialize/finding.h"
#include "serialize/roster.h"
#include "util/json.h"

// A `char *` member of a struct, and the key that stores it. A table ends with a NULL key.
typedef struct {
    const char *key;
    size_t offset;
} StringField;

static const StringField identity_fields[] = {
    {"full_name", offsetof(Student, full_name)},
    {"email", offsetof(Student, email)},
    {"id", offsetof(Student, id)},
    {"lms_id", offsetof(Student, lms_id)},
    {"team", offsetof(Student, team)},
    {"layout", offsetof(Student, layout)},
    {},
};

static const StringField collected_student_fields[] = {
    {"commit", offsetof(Student, commit)},
    {"problem", offsetof(Student, error)},
    {"rejection", offsetof(Student, rejection)},
    {"last_problem", offsetof(Student, last_error)},
    {},
};

static const StringField version_fields[] = {
    {"file", offsetof(CollectedVersion, file)},
    {"digest", offsetof(CollectedVersion, digest)},
    {"commit", offsetof(CollectedVersion, commit)},
    {},
};

static const StringField part_fields[] = {
    {"commit", offsetof(StoredPart, commit)},
    {"error", offsetof(StoredPart, error)},
    {},
};

static const StringField roster_fields[] = {
    {"layout", offsetof(Roster, layout)},
    {"name", offsetof(Roster, name)},
    {"title", offsetof(Roster, title)},
    {},
};

static const StringField settings_fields[] = {
    {"course", offsetof(RunSettings, course)}, {"policy", offsetof(RunSettings, policy)},
    {"ref", offsetof(RunSettings, ref)},       {"deadline", offsetof(RunSettings, deadline)},
    {"layout", offsetof(RunSettings, layout)}, {},
};

// Stores `fallback` for each member that is NULL, or omits its key if `fallback` is NULL.
static void write_strings(json_t *json, const void *object, const StringField *fields,
                          const char *fallback)
{
    for (const StringField *field = fields; field->key; field++) {
        const char *value = G_STRUCT_MEMBER(const char *, object, field->offset);
        if (value || fallback)
            json_object_set_new(json, field->key, json_new_string(value ? value : fallback));
    }
}

static void read_strings(const json_t *json, void *object, const StringField *fields)
{
    for (const StringField *field = fields; field->key; field++)
        G_STRUCT_MEMBER(char *, object, field->offset) = json_dup_string(json, field->key);
}

static void write_flag(json_t *json, const char *key, bool value)
{
    if (value)
        json_object_set_new(json, key, json_true());
}

static json_t *string_array_to_json(const GPtrArray *strings)
{
    json_t *json = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(json, json_new_string(strings->pdata[i]));
    return json;
}

static void read_string_array(const json_t *json, GPtrArray *strings)
{
    size_t index;
    const json_t *item;
    json_array_foreach (json, index, item) {
        if (json_is_string(item))
            g_ptr_array_add(strings, g_strdup(json_string_value(item)));
    }
}

static json_t *identity_to_json(const Student *student)
{
    json_t *json = json_object();
    write_strings(json, student, identity_fields, NULL);
    write_flag(json, "is_anonymous", student->is_anonymous);
    return json;
}

// Adds a student with the identity in `json` to `roster`, which owns the result.
static Student *read_identity(const json_t *json, const char *name, Roster *roster)
{
    Student *student = student_new(name);
    read_strings(json, student, identity_fields);
    student->is_anonymous = json_get_bool(json, "is_anonymous");
    roster_put_student(roster, student);
    return student;
}

static json_t *part_to_json(const StoredPart *part)
{
    json_t *json = json_pack("{ss}", "sources", part->sources_digest);
    write_strings(json, part, part_fields, NULL);
    if (!part->error)
        json_object_set_new(json, "findings", findings_to_json(part->findings));
    if (part->terms || part->late_days > 0)
        json_object_set_new(json, "late_days", json_integer(part->late_days));
    if (part->terms)
        json_object_set_new(json, "terms",
                            json_pack("{sI si so}", "deadline", (json_int_t)part->terms->deadline,
                                      "late_days", part->terms->late_days, "ref",
                                      json_new_string(part->terms->ref)));
    write_flag(json, "has_stale_terms", part->has_stale_terms);
    return json;
}

static bool read_part(const json_t *json, StoredPart *part, GError **error)
{
    g_free(part->sources_digest);
    part->sources_digest = g_strdup(json_get_string(json, "sources"));
    read_strings(json, part, part_fields);
    part->late_days = (int)json_get_unsigned(json, "late_days");
    const json_t *terms = json_object_get(json, "terms");
    if (terms)
        part->terms = read_terms_new(json_integer_value(json_object_get(terms, "deadline")),
                                     (int)json_get_unsigned(terms, "late_days"),
                                     json_get_string(terms, "ref"));
    const json_t *findings = json_object_get(json, "findings");
    if (findings && !findings_from_json(findings, part->findings, error))
        return false;
    part->has_stale_terms = json_get_bool(json, "has_stale_terms") && part->findings->len > 0;
    return true;
}

json_t *roster_to_json(const Roster *roster)
{
    json_t *students = json_object();
    for (guint i = 0; i < roster->students->len; i++) {
        const Student *student = roster->students->pdata[i];
        json_t *parts = json_object();
        for (guint j = 0; j < student->parts->len; j++) {
            const StoredPart *part = student->parts->pdata[j];
            json_object_set_new(parts, part->assignment, part_to_json(part));
        }
        json_t *record = identity_to_json(student);
        json_object_set_new(record, "parts", parts);
        json_object_set_new(students, student->name, record);
    }
    json_t *settings = json_object();
    write_strings(settings, &roster->settings, settings_fields, "");
    json_t *json = json_pack("{so so so}", "students", students, "notes",
                             string_array_to_json(roster->notes), "settings", settings);
    write_strings(json, roster, roster_fields, NULL);
    write_flag(json, "is_incomplete", roster->is_incomplete);
    return json;
}

static void read_settings(const json_t *json, RunSettings *settings)
{
    for (const StringField *field = settings_fields; field->key; field++) {
        const char *value = json_get_string(json, field->key);
        G_STRUCT_MEMBER(char *, settings, field->offset) = value[0] ? g_strdup(value) : NULL;
    }
}

Roster *roster_from_json(const json_t *json, GError **error)
{
    g_autoptr(Roster) roster = roster_new();
    read_strings(json, roster, roster_fields);
    read_settings(json_object_get(json, "settings"), &roster->settings);
    read_string_array(json_object_get(json, "notes"), roster->notes);
    roster->is_incomplete = json_get_bool(json, "is_incomplete");
    const char *name;
    const json_t *record;
    json_object_foreach (json_object_get(json, "students"), name, record) {
        Student *student = read_identity(record, name, roster);
        const char *assignment;
        const json_t *entry;
        json_object_foreach (json_object_get(record, "parts"), assignment, entry) {
            StoredPart *part = stored_part_new(assignment);
            g_ptr_array_add(student->parts, part);
            if (!read_part(entry, part, error))
                return NULL;
        }
    }
    return g_steal_pointer(&roster);
}

static json_t *attempts_to_json(const GPtrArray *attempts)
{
    json_t *json = json_array();
    for (guint i = 0; i < attempts->len; i++) {
        const Attempt *attempt = attempts->pdata[i];
        json_array_append_new(json, json_pack("{ss ss ss*}", "directory", attempt->directory,
                                              "time", attempt->time, "zone", attempt->zone));
    }
    return json;
}

static json_t *versions_to_json(const GPtrArray *versions)
{
    json_t *json = json_array();
    for (guint i = 0; i < versions->len; i++) {
        const CollectedVersion *version = versions->pdata[i];
        json_t *item =
            json_pack("{ss sI sI}", "path", version->path, "seen", (json_int_t)version->seen_at,
                      "not_before", (json_int_t)version->not_before);
        write_strings(item, version, version_fields, NULL);
        write_flag(item, "is_latecomer", version->added_after_first_run);
        json_array_append_new(json, item);
    }
    return json;
}

static CollectedVersion *version_from_json(const json_t *json)
{
    CollectedVersion *version = g_new(CollectedVersion, 1);
    *version = (CollectedVersion){
        .path = g_strdup(json_get_string(json, "path")),
        .seen_at = (int64_t)json_get_unsigned(json, "seen"),
        .not_before = (int64_t)json_get_unsigned(json, "not_before"),
        .added_after_first_run = json_get_bool(json, "is_latecomer"),
    };
    read_strings(json, version, version_fields);
    return version;
}

json_t *collection_index_to_json(const Roster *roster)
{
    json_t *students = json_object();
    for (guint i = 0; i < roster->students->len; i++) {
        const Student *student = roster->students->pdata[i];
        json_t *record = identity_to_json(student);
        write_strings(record, student, collected_student_fields, NULL);
        write_flag(record, "has_unread_text", student->has_unread_text);
        if (student->former_names)
            json_object_set_new(record, "former_names",
                                string_array_to_json(student->former_names));
        if (student->attempts->len > 0)
            json_object_set_new(record, "attempts", attempts_to_json(student->attempts));
        json_object_set_new(record, "versions", versions_to_json(student->versions));
        json_object_set_new(record, "looked", json_integer(student->checked_at));
        json_object_set_new(students, student->name, record);
    }
    return json_pack("{so}", "students", students);
}

static void read_collected_student(const json_t *json, Student *student)
{
    read_strings(json, student, collected_student_fields);
    student->has_unread_text = json_get_bool(json, "has_unread_text");
    student->checked_at = (int64_t)json_get_unsigned(json, "looked");
    const json_t *former_names = json_object_get(json, "former_names");
    if (former_names) {
        student->former_names = g_ptr_array_new_with_free_func(g_free);
        read_string_array(former_names, student->former_names);
    }
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(json, "attempts"), index, item) {
        Attempt *attempt = student_add_attempt(student, json_get_string(item, "directory"),
                                               json_get_string(item, "time"));
        attempt->zone = json_dup_string(item, "zone");
    }
    json_array_foreach (json_object_get(json, "versions"), index, item)
        g_ptr_array_add(student->versions, version_from_json(item));
}

Roster *collection_index_from_json(const json_t *json)
{
    Roster *roster = roster_new();
    const char *name;
    const json_t *record;
    json_object_foreach (json_object_get(json, "students"), name, record)
        read_collected_student(record, read_identity(record, name, roster));
    return roster;
}
