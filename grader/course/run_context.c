#include "course/run_context.h"
#include "course/program_layout.h"
#include "course/run_settings.h"
#include "util/yaml.h"

char *run_context_read_text(const RunContext *context, Setting setting)
{
    const char *text = yaml_get_string(setting.reader, setting.node, NULL);
    return text ? setting_expand_text(setting, text, context->variables) : NULL;
}

char *run_context_require_path(const RunContext *context, Setting setting, const char *path)
{
    const ProgramLayout *layout = context->layout;
    g_autofree char *resolved = program_layout_resolve(layout, path);
    g_autofree char *source_path =
        resolved ? program_layout_find(layout, resolved, context->is_hidden) : NULL;
    if (source_path)
        return g_steal_pointer(&resolved);
    g_autofree char *hidden_path = resolved ? program_layout_find(layout, resolved, true) : NULL;
    g_autofree char *skeleton = g_build_filename(layout->skeleton_root, layout->directory, NULL);
    if (hidden_path)
        yaml_reader_set_error(setting.reader, setting.node,
                              "only a case in hidden.yaml can use %s; move it to %s", hidden_path,
                              layout->assignment_root);
    else
        yaml_reader_set_error(setting.reader, setting.node, "there is no %s in %s%s%s or %s", path,
                              context->is_hidden ? layout->reference_root : "",
                              context->is_hidden ? ", " : "", layout->assignment_root, skeleton);
    return NULL;
}

char *run_context_read_file(const RunContext *context, Setting setting)
{
    g_autofree char *text = run_context_read_text(context, setting);
    g_autofree char *path = text ? run_context_require_path(context, setting, text) : NULL;
    char *source_path =
        path ? program_layout_find(context->layout, path, context->is_hidden) : NULL;
    if (source_path && !g_file_test(source_path, G_FILE_TEST_IS_REGULAR))
        yaml_reader_set_error(setting.reader, setting.node, "%s is not a file", source_path);
    return source_path;
}
