#include "course/manifest.h"
#include "frontend/frontend.h"
#include "model/language.h"
#include "model/program.h"
#include "model/program_manifest.h"
#include "model/sources.h"
#include "util/arithmetic.h"
#include "util/fs.h"
#include "util/json.h"
#include "util/string.h"
#include "util/yaml.h"

static const char *read_path(YamlReader *reader, YamlNode node, const char *fallback)
{
    const char *path = yaml_get_string(reader, node, fallback);
    g_autofree char *canonical = g_canonicalize_filename(path, "/");
    if (!path[0] || !g_str_equal(path, canonical + 1)) {
        g_autofree char *example = frontend_make_file_name(LANGUAGE_DEFAULT, "src/kernel");
        yaml_reader_set_error(reader, node,
                              "'%s' must be a relative path without . or .. components, such as %s",
                              path, example);
    }
    return path;
}

static json_t *read_defines(YamlReader *reader, YamlNode mapping)
{
    json_t *defines = json_object();
    yaml_check_keys(reader, mapping, NULL);
    YamlNode key;
    for (size_t i = 0; (key = yaml_get_key(reader, mapping, i)); i++) {
        const char *name = yaml_get_string(reader, key, "");
        if (!g_regex_match_simple("^[A-Za-z_]\\w*$", name, G_REGEX_RAW, 0))
            yaml_reader_set_error(reader, key, "'%s' is not a macro's name", name);
        json_object_set_new(
            defines, name,
            json_string(yaml_get_string(reader, yaml_get_value(reader, mapping, name), "")));
    }
    return defines;
}

static json_t *read_headers(YamlReader *reader, YamlNode list, const char *directory)
{
    json_t *headers = json_object();
    YamlNode entry;
    for (size_t i = 0; (entry = yaml_get_item(reader, list, i)); i++) {
        g_autofree char *path = g_build_filename(directory, read_path(reader, entry, ""), NULL);
        g_autofree char *name = g_path_get_basename(path);
        g_autoptr(GError) error = NULL;
        g_autofree char *text = file_read_text(path, MIB, &error);
        if (!text) {
            yaml_reader_set_error(reader, entry, "%s", error->message);
            break;
        }
        json_object_set_new(headers, name, json_new_string(text));
    }
    return headers;
}

// Returns an interned string, or NULL if `directory` has no readable `file`.
static const char *read_skeleton(const char *directory, const char *file)
{
    g_autofree char *path = g_build_filename(directory, file, NULL);
    g_autofree char *text = file_read_text(path, MIB, NULL);
    return g_intern_string(text);
}

// Returns the number of languages, which is at least 1.
static size_t read_languages(YamlReader *reader, YamlNode list, Language languages[LANGUAGE_COUNT])
{
    size_t count = 0;
    unsigned seen = 0;
    languages[0] = LANGUAGE_DEFAULT;
    if (list && !yaml_get_item(reader, list, 0))
        yaml_reader_set_error(reader, list, "'languages' is a list such as [opencl, cuda]");
    YamlNode entry;
    for (size_t i = 0; (entry = yaml_get_item(reader, list, i)); i++) {
        const char *name = yaml_get_string(reader, entry, "");
        g_autoptr(GError) error = NULL;
        Language language;
        if (!language_parse(name, &language, &error)) {
            yaml_reader_set_error(reader, entry, "%s", error->message);
        } else if (seen & 1U << language) {
            yaml_reader_set_error(reader, entry, "the language '%s' is listed twice", name);
        } else {
            seen |= 1U << language;
            languages[count++] = language;
        }
    }
    return MAX(count, 1);
}

// Sets the file and the skeleton of `manifest` to those of `language`.
static void select_language(Manifest *manifest, const char *file, Language language,
                            const char *skeleton_directory)
{
    g_autofree char *stem = string_replace_matches(file, "\\.[^./]*\\z", "");
    g_autofree char *renamed = frontend_make_file_name(language, stem);
    manifest->file = g_intern_string(path_get_language(file) == language ? file : renamed);
    manifest->skeleton = read_skeleton(skeleton_directory, manifest->file);
}

void manifest_read(YamlReader *reader, YamlNode root, const char *assignment_directory,
                   const char *skeleton_directory, Manifest *manifest)
{
    Language languages[LANGUAGE_COUNT];
    const size_t language_count =
        read_languages(reader, yaml_get_value(reader, root, "languages"), languages);
    g_autofree char *default_file = frontend_make_file_name(languages[0], manifest->name);
    YamlNode file_node = yaml_get_value(reader, root, "file");
    const char *file = read_path(reader, file_node, default_file);
    const Language file_language = path_get_language(file);
    if (language_count == 1 && path_is_kernel_source(file) && file_language != languages[0])
        yaml_reader_set_error(reader, file_node, "'%s' is %s, so add %s to 'languages'", file,
                              language_get_title(file_language), language_get_name(file_language));
    manifest->own_launch = yaml_get_bool(reader, yaml_get_value(reader, root, "own_launch"));
    manifest->defines = read_defines(reader, yaml_get_value(reader, root, "defines"));
    manifest->headers =
        read_headers(reader, yaml_get_value(reader, root, "headers"), assignment_directory);
    select_language(manifest, file, languages[0], skeleton_directory);
    for (size_t i = 1; i < language_count; i++) {
        manifest = manifest->alternative = g_memdup2(manifest, sizeof *manifest);
        select_language(manifest, file, languages[i], skeleton_directory);
    }
}

void manifest_clear(Manifest *manifest)
{
    for (Manifest *next = manifest->alternative; next;) {
        g_autofree Manifest *alternative = next;
        next = alternative->alternative;
    }
    json_decref(manifest->defines);
    json_decref(manifest->headers);
    g_clear_pointer(&manifest->program, program_manifest_free);
}
