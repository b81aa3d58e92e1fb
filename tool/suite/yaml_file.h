/* A YAML file read within limits, with errors that give line and column. */
#ifndef IRGRIND_SUITE_YAML_FILE_H
#define IRGRIND_SUITE_YAML_FILE_H

#include "base/error.h"
#include "base/strvec.h"

#include <yaml.h>

#define YAML_FILE_MAX_SIZE (4 << 20)

typedef const yaml_node_t Node;

/* Every function here reports to `error`, as NAME:LINE:COLUMN: MESSAGE. */
typedef struct {
    yaml_document_t document;
    const char *name;
    Error *error;
    size_t expanded; /* bytes handed out, which aliases can make far more than the file has */
} YamlFile;

typedef struct {
    Node *key, *value; /* the key is text */
} Entry;

typedef VEC(Entry) Entries;

/* Parses text in any usual encoding. Returns its root, or NULL with nothing to close. */
Node *yaml_file_open(YamlFile *yaml, const char *name, const char *data, size_t size, Error *error);

/* Frees the document and its nodes. */
void yaml_file_close(YamlFile *yaml);

/* Sets the error, at `node`. Returns false. */
bool yaml_file_fail(YamlFile *yaml, Node *node, const char *format, ...) PRINTF_LIKE(3, 4);

/* Places the error that is already set at `node`. Returns false. */
bool yaml_file_locate(YamlFile *yaml, Node *node);

/* Counts `size` bytes against the limit on what a document may expand to. */
bool yaml_file_charge(YamlFile *yaml, Node *node, size_t size);

/* The text of a scalar, or NULL if `node` is anything else. */
const char *yaml_file_text(YamlFile *yaml, Node *node);

/* Appends a scalar, or each of a list of them. */
bool yaml_file_strings(YamlFile *yaml, Node *node, StrVec *words);

/* Appends a mapping's entries, with `<<` merged in. Refuses a key that is written twice. */
bool yaml_file_entries(YamlFile *yaml, Node *node, Entries *entries);

/* A list's item, or NULL past its end. */
Node *yaml_file_item(YamlFile *yaml, Node *list, size_t index);

/* Whether the value was left out, or is `~` or `null`. */
bool node_is_null(Node *node);

/* The text of what is known to be a scalar, such as an Entry's key. */
const char *node_text(Node *node);

#endif
