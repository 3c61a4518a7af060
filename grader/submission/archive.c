#include "submission/archive.h"
#include "submission/tree.h"
#include "util/arithmetic.h"
#include "util/error.h"
#include "util/fs.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MAX_CLASS_BYTES (16 * GIB)
#define MAX_CLASS_ENTRIES 2'000'000
#define CHUNK_BYTES (64 * KIB)
#define ROOT "/archive/"
#define DANGLING_TARGET "/dev/null/outside-the-archive"

typedef struct archive Reader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, archive_read_free)

typedef enum { MEMBER_FILE, MEMBER_DIRECTORY, MEMBER_SYMLINK, MEMBER_HARD_LINK } MemberType;

typedef struct {
    MemberType type;
    const char *path;   // NULL if the member's name leads outside the archive
    const char *target; // of a link; a hard link's is the path of an earlier member
    GBytes *bytes;
} Member;

typedef struct {
    const char *name;
    size_t max_bytes;
    size_t max_entries;
    bool (*visit)(const Member *member, void *data, GError **error);
    void *data;
} UnpackContext;

typedef struct {
    Tree tree;
    GHashTable *files; // of GBytes
} Archive;

typedef struct {
    const char *directory;
    GHashTable *symlinks; // target by full path; created last, so that no write follows one
} Extraction;

bool archive_is_named(const char *name, size_t *stem_length)
{
    // From ".rar" on, archive_open() fails unless the contents are in a supported format.
    static const char *const suffixes[] = {
        ".zip",    ".tar", ".tar.gz",  ".tgz", ".tar.bz2", ".tbz2", ".tbz",
        ".tar.xz", ".txz", ".tar.zst", ".7z",  ".rar",     ".zipx", ".gz",
        ".bz2",    ".xz",  ".zst",     ".lz",  ".dmg",     ".iso",  ".bundle"};
    const size_t length = strlen(name);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        const size_t suffix_length = strlen(suffixes[i]);
        if (length > suffix_length &&
            g_ascii_strcasecmp(name + length - suffix_length, suffixes[i]) == 0) {
            if (stem_length)
                *stem_length = length - suffix_length;
            return true;
        }
    }
    return false;
}

static Reader *reader_new(void)
{
    Reader *reader = archive_read_new();
    archive_read_support_format_zip(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_7zip(reader);
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    return reader;
}

static bool set_read_error(Reader *reader, const UnpackContext *context, GError **error)
{
    const char *cause = archive_error_string(reader);
    return error_set(error, ERROR_UNREADABLE, "cannot unpack %s: %s", context->name,
                     cause ? cause : "it is damaged");
}

// Returns NULL if `name` is NULL or leads outside the archive.
static char *normalize_member_path(const char *name)
{
    g_autofree char *joined = g_strdelimit(g_strconcat(ROOT, name, NULL), "\\", '/');
    g_autofree char *path = g_canonicalize_filename(joined, "/");
    return g_str_has_prefix(path, ROOT) ? g_strdup(path + strlen(ROOT)) : NULL;
}

// Sizes in headers can be false, so this counts the decompressed bytes. A member of a class's
// archive is truncated just past the limit for a submission, so that only its own student is
// rejected.
static GBytes *read_entry(Reader *reader, const UnpackContext *context, size_t *remaining_bytes,
                          GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    uint8_t chunk[CHUNK_BYTES];
    for (la_ssize_t count; bytes->len <= TREE_MAX_BYTES &&
                           (count = archive_read_data(reader, chunk, sizeof chunk)) != 0;) {
        if (count < 0) {
            set_read_error(reader, context, error);
            return NULL;
        }
        if ((size_t)count > *remaining_bytes) {
            error_set(error, ERROR_UNREADABLE, "%s unpacks to more than the limit of %zu MiB",
                      context->name, context->max_bytes / MIB);
            return NULL;
        }
        *remaining_bytes -= (size_t)count;
        g_byte_array_append(bytes, chunk, (guint)count);
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

static bool visit_member(struct archive_entry *entry, GBytes *bytes, const UnpackContext *context,
                         GError **error)
{
    g_autofree char *path = normalize_member_path(archive_entry_pathname(entry));
    g_autofree char *original = normalize_member_path(archive_entry_hardlink(entry));
    Member member = {MEMBER_FILE, path, .bytes = bytes};
    if (archive_entry_hardlink(entry))
        member = (Member){MEMBER_HARD_LINK, original ? path : NULL, original};
    else if (archive_entry_filetype(entry) == AE_IFLNK && archive_entry_symlink(entry))
        member = (Member){MEMBER_SYMLINK, path, archive_entry_symlink(entry)};
    else if (archive_entry_filetype(entry) == AE_IFDIR && path)
        member.type = MEMBER_DIRECTORY;
    else if (archive_entry_filetype(entry) != AE_IFREG)
        return true;
    const bool is_macos_metadata =
        path && (g_str_has_prefix(path, "__MACOSX") || strstr(path, "/__MACOSX"));
    return is_macos_metadata || context->visit(&member, context->data, error);
}

static bool unpack_members(Reader *reader, int open_status, const UnpackContext *context,
                           size_t *budget, GError **error)
{
    struct archive_entry *entry;
    for (size_t count = 0; open_status == ARCHIVE_OK; count++) {
        const int status = archive_read_next_header(reader, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            break;
        if (count == context->max_entries)
            return error_set(error, ERROR_UNREADABLE, "%s has more than the limit of %zu files",
                             context->name, count);
        g_autoptr(GBytes) bytes = read_entry(reader, context, budget, error);
        if (!bytes || !visit_member(entry, bytes, context, error))
            return false;
    }
    return set_read_error(reader, context, error);
}

// A ".." after a name could pass through another link, so only leading ones are accepted.
static bool symlink_stays_inside(const Member *member)
{
    g_autofree char *directory = g_path_get_dirname(member->path);
    g_autofree char *joined = g_build_filename(directory, member->target, NULL);
    g_autofree char *resolved = normalize_member_path(joined);
    return resolved && g_regex_match_simple("^(?!/)(\\.\\./)*+(?!.*\\.\\.).+\\z", member->target,
                                            G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

static bool extract_member(const Member *member, void *data, GError **error)
{
    const Extraction *extraction = data;
    if (!member->path)
        return true;
    g_autofree char *full_path = g_build_filename(extraction->directory, member->path, NULL);
    if (member->type == MEMBER_FILE)
        return file_save_bytes(full_path, member->bytes, error);
    g_autofree char *parent = g_path_get_dirname(full_path);
    if (!directory_create(member->type == MEMBER_DIRECTORY ? full_path : parent, error))
        return false;
    if (member->type == MEMBER_DIRECTORY)
        return true;
    if (member->type == MEMBER_HARD_LINK) {
        g_autofree char *original = g_build_filename(extraction->directory, member->target, NULL);
        if (link(original, full_path) == 0 || errno == EEXIST)
            return true;
    }
    const bool is_inside = member->type == MEMBER_SYMLINK && symlink_stays_inside(member);
    g_hash_table_insert(extraction->symlinks, g_steal_pointer(&full_path),
                        g_strdup(is_inside ? member->target : DANGLING_TARGET));
    return true;
}

bool archive_extract(const char *path, const char *directory, GError **error)
{
    g_autoptr(Reader) reader = reader_new();
    g_autoptr(GHashTable) symlinks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!directory_create(directory, error) ||
        !unpack_members(reader, archive_read_open_filename(reader, path, CHUNK_BYTES),
                        &(UnpackContext){path, MAX_CLASS_BYTES, MAX_CLASS_ENTRIES, extract_member,
                                         &(Extraction){directory, symlinks}},
                        &(size_t){MAX_CLASS_BYTES}, error))
        return false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, symlinks);
    for (void *link_path, *target; g_hash_table_iter_next(&iterator, &link_path, &target);) {
        if (symlink(target, link_path) != 0 && errno != EEXIST)
            return error_set_errno(error, "cannot create %s", (char *)link_path);
    }
    return true;
}

static bool store_member(const Member *member, void *data, GError **)
{
    Archive *archive = data;
    GBytes *bytes = member->type == MEMBER_HARD_LINK && member->target
                        ? g_hash_table_lookup(archive->files, member->target)
                        : member->bytes;
    if (!member->path)
        tree_skip(&archive->tree, SKIPPED_UNREADABLE, "..",
                  "stands for a member whose name is invalid or leads outside the archive");
    else if (member->type == MEMBER_SYMLINK)
        tree_skip(&archive->tree, SKIPPED_LINK, member->path, member->target);
    else if (!bytes)
        tree_skip(&archive->tree, SKIPPED_UNREADABLE, member->path, "is a hard link to no file");
    else if (member->type != MEMBER_DIRECTORY)
        g_hash_table_insert(archive->files, g_strdup(member->path), g_bytes_ref(bytes));
    return true;
}

static TreeOutcome read_member(Tree *tree, const char *path, size_t limit, GBytes **contents,
                               GError **)
{
    GBytes *bytes = g_hash_table_lookup(((Archive *)tree)->files, path);
    if (!bytes)
        return TREE_ABSENT;
    if (g_bytes_get_size(bytes) > limit)
        return TREE_TOO_LARGE;
    *contents = g_bytes_ref(bytes);
    return TREE_FOUND;
}

static bool list_members(Tree *tree, GPtrArray *paths, GError **)
{
    g_autoptr(GList) member_paths =
        g_list_sort(g_hash_table_get_keys(((Archive *)tree)->files), (GCompareFunc)g_strcmp0);
    for (const GList *node = member_paths; node; node = node->next) {
        const char *path = node->data;
        const char *hidden = path[0] == '.' ? path : strstr(path, "/.");
        if (hidden) {
            g_autofree char *prefix = g_strndup(path, (size_t)(strchrnul(hidden + 1, '/') - path));
            tree_skip_if_hidden(tree, prefix);
        } else {
            g_ptr_array_add(paths, g_strdup(path));
        }
    }
    return true;
}

static void close_archive(Tree *tree)
{
    g_hash_table_unref(((Archive *)tree)->files);
    g_free(tree);
}

Tree *archive_open(const char *name, GBytes *packed, size_t *budget, GError **error)
{
    Archive *archive = g_new(Archive, 1);
    *archive = (Archive){
        {read_member, list_members, close_archive},
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref)};
    g_autoptr(Tree) tree = &archive->tree;
    g_autoptr(Reader) reader = reader_new();
    const int open_status =
        archive_read_open_memory(reader, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    return unpack_members(
               reader, open_status,
               &(UnpackContext){name, TREE_MAX_BYTES, TREE_MAX_ENTRIES, store_member, archive},
               budget, error)
               ? g_steal_pointer(&tree)
               : NULL;
}
