/* A project's own files, and the text of those that are asked for. */
#ifndef IRGRIND_SUITE_INIT_PROJECT_FILES_H
#define IRGRIND_SUITE_INIT_PROJECT_FILES_H

#include "base/strvec.h"

typedef struct {
    const char *folder;
    StrVec paths; /* from `folder`; a folder's files come before those of its subfolders */
    char *text;   /* the last that was asked for */
} ProjectFiles;

/* Lists `folder`, but for hidden files, links to folders, build trees and other people's code. */
ProjectFiles project_files_list(const char *folder);

/* The file's text, or "" if it cannot be read. Good until the next call. */
const char *project_files_text(ProjectFiles *files, const char *path);

/* Frees what `files` holds. */
void project_files_free(ProjectFiles *files);

#endif
