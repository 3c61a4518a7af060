#include "course/homework.h"
#include "course/assignment.h"
#include "course/course.h"
#include "course/policy.h"
#include "util/json.h"

static bool is_assignment(const Course *course, const char *name)
{
    return g_strv_contains((const char *const *)course->names, name);
}

Policy *homework_or_assignment_open(const Course *course, const char *name, GError **error)
{
    return is_assignment(course, name) ? policy_open_assignment(course, name, error)
                                       : policy_open(course, name, NULL, error);
}

static void free_policy(void *policy)
{
    policy_free(policy);
}

GPtrArray *homeworks_open(const Course *course, GString *problems)
{
    GPtrArray *homeworks = g_ptr_array_new_with_free_func(free_policy);
    g_auto(GStrv) names = policy_list_names(course);
    for (GStrv name = names; *name; name++) {
        if (is_assignment(course, *name))
            continue;
        g_autoptr(GError) error = NULL;
        Policy *homework = policy_open(course, *name, NULL, &error);
        if (homework)
            g_ptr_array_add(homeworks, homework);
        else
            g_string_append_printf(problems, "clgrade: note: the homework %s is left out: %s\n",
                                   *name, error->message);
    }
    return homeworks;
}

GStrv homework_list_parts(const Policy *homework)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < homework->parts->len; i++)
        g_strv_builder_add(names, policy_get_part(homework, i)->assignment->name);
    return g_strv_builder_end(names);
}

// JSON is valid YAML.
bool homework_save_public(const Policy *homework, const char *kit_directory, GError **error)
{
    json_t *parts = json_object();
    for (guint i = 0; i < homework->parts->len; i++) {
        const Part *part = policy_get_part(homework, i);
        json_object_set_new(parts, part->assignment->name, json_real(part->weight));
    }
    g_autoptr(json_t) json =
        json_pack("{so so}", "title", json_new_string(homework->title), "parts", parts);
    g_autofree char *path =
        g_strdup_printf("%s/" HOMEWORKS_DIRECTORY "/%s.yaml", kit_directory, homework->name);
    return json_save(json, path, error);
}
