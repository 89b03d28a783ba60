/* workspace.h: a side's private copy of the working folder.
 * The copy of /home/ann/sim is ROOT/home/ann/sim. The folders above it hold links to the real ones' entries, so that
 * ../data still leads where it did. */
#pragma once
#include "base/base.h"

enum { WORKSPACE_MOST_BYTES = 1 << 30, WORKSPACE_MOST_FILES = 50000, WORKSPACE_MOST_LINKS = 2000 };

/* All paths are absolute and free of links. */
typedef struct {
    const char *original; /* the user's working folder; borrowed */
    const char *scratch;  /* holds `root`, and is never copied; borrowed */
    char *root, *folder;
} Workspace;

/* Fails, having looked no further, once the folder is seen to be past the limits. */
bool workspace_check_size(const char *original, GError **error);

/* Makes an empty copy, with its surroundings, under `scratch`/`name`. */
Workspace *workspace_new(const char *original, const char *scratch, const char *name, GError **error);
/* Leaves the files, which go with the scratch folder. */
void workspace_free(Workspace *workspace);

/* Makes the copy equal to the original again, copying only what has changed. */
bool workspace_reset(const Workspace *workspace, GError **error);
/* Fills the copy with links instead, so that only new files are private. */
void workspace_link(const Workspace *workspace);
/* Points the absolute paths into the original, in a shell command, at the copy. Free it. */
char *workspace_redirect(const Workspace *workspace, const char *command);
