#include "submission/repository_create.h"
#include "submission/git.h"
#include "submission/repository.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_signature, git_signature_free)

bool repository_create(const char *path, const char *message, GError **error)
{
    git_initialize();
    g_autoptr(git_repository) git = NULL;
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_tree) tree = NULL;
    g_autoptr(git_signature) author = NULL;
    git_repository_init_options options = {GIT_REPOSITORY_INIT_OPTIONS_VERSION,
                                           .initial_head = "main"};
    git_oid id;
    return git_succeeded(git_repository_init_ext(&git, path, &options), error) &&
           git_succeeded(git_repository_index(&index, git), error) &&
           git_succeeded(git_index_add_all(index, NULL, GIT_INDEX_ADD_DEFAULT, NULL, NULL),
                         error) &&
           git_succeeded(git_index_write(index), error) &&
           git_succeeded(git_index_write_tree(&id, index), error) &&
           git_succeeded(git_tree_lookup(&tree, git, &id), error) &&
           git_succeeded(git_signature_now(&author, "clgrade", "clgrade@invalid"), error) &&
           git_succeeded(
               git_commit_create(&id, git, "HEAD", author, author, NULL, message, tree, 0, NULL),
               error);
}
