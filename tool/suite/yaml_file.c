#include "suite/yaml_file.h"

#include "base/encoding.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* LibYAML takes quadratic time over depth and over anchors, and so do we over keys. */
enum {
    MAX_DEPTH = 32,
    MAX_ANCHORS = 1000,
    MAX_ALIASES = 100000,
    MAX_KEYS = 1000,
    MAX_EXPANSION = 64 << 20,
    OVERHEAD = 32 /* what handing out even an empty string is taken to cost */
};

static bool place(const YamlFile *yaml, yaml_mark_t mark)
{
    return error_prefix(yaml->error, "%s:%zu:%zu", yaml->name, mark.line + 1, mark.column + 1);
}

bool yaml_file_locate(YamlFile *yaml, Node *node)
{
    return place(yaml, node->start_mark);
}

bool yaml_file_fail(YamlFile *yaml, Node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(yaml->error->message, sizeof yaml->error->message, format, arguments);
    va_end(arguments);
    return yaml_file_locate(yaml, node);
}

static const char *likely_fix(const yaml_parser_t *parser, const char *text)
{
    const char *line = text;
    for (size_t i = 0; line && i < parser->problem_mark.line; i++)
        if ((line = strchr(line, '\n')))
            line++;
    if (line && line[strspn(line, " ")] == '\t')
        return "; indent with spaces, not tabs";
    if (line && starts_with(line, "```"))
        return "; remove the Markdown fence";
    if (strstr(text, "\u00a0"))
        return "; the file has no-break spaces, so replace them with ordinary ones";
    if (strstr(parser->problem, "alias") || (parser->context && strstr(parser->context, "alias")))
        return "; put a value that starts with * in quotes";
    if (strstr(parser->problem, "mapping values"))
        return "; check the indentation, and put a value that holds \": \" in quotes";
    if (strstr(parser->problem, "escape"))
        return "; put a value with backslashes in single quotes";
    return "; check the indentation and the quotes";
}

static bool report_syntax(const YamlFile *yaml, const yaml_parser_t *parser, const char *text)
{
    if (parser->error == YAML_MEMORY_ERROR)
        mem_exhausted();
    if (parser->error != YAML_READER_ERROR) {
        error_set(yaml->error, "%s%s", parser->problem, likely_fix(parser, text));
        return place(yaml, parser->problem_mark);
    }
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < parser->problem_offset && text[i]; i++) {
        mark.line += text[i] == '\n';
        mark.column = text[i] == '\n' ? 0 : mark.column + 1;
    }
    error_set(yaml->error, "%s", parser->problem);
    return place(yaml, mark);
}

static void start_parser(yaml_parser_t *parser, const char *text)
{
    if (!yaml_parser_initialize(parser))
        mem_exhausted();
    yaml_parser_set_input_string(parser, (const unsigned char *)text, strlen(text));
}

typedef struct {
    int depth, anchors, aliases;
} TokenCounts;

static bool count_token(TokenCounts *counts, const yaml_token_t *token, Error *error)
{
    switch (token->type) {
    case YAML_BLOCK_SEQUENCE_START_TOKEN:
    case YAML_BLOCK_MAPPING_START_TOKEN:
    case YAML_FLOW_SEQUENCE_START_TOKEN:
    case YAML_FLOW_MAPPING_START_TOKEN:
        return ++counts->depth <= MAX_DEPTH ||
               error_set(error, "nested deeper than the limit of %d", MAX_DEPTH);
    case YAML_BLOCK_END_TOKEN:
    case YAML_FLOW_SEQUENCE_END_TOKEN:
    case YAML_FLOW_MAPPING_END_TOKEN:
        counts->depth -= counts->depth > 0;
        return true;
    case YAML_ANCHOR_TOKEN:
        return ++counts->anchors <= MAX_ANCHORS ||
               error_set(error, "more anchors than the limit of %d", MAX_ANCHORS);
    case YAML_ALIAS_TOKEN:
        return ++counts->aliases <= MAX_ALIASES ||
               error_set(error, "more aliases than the limit of %d", MAX_ALIASES);
    case YAML_TAG_TOKEN:
        return strcmp((const char *)token->data.tag.handle, "!!") == 0 ||
               error_set(error, "put a value that starts with ! in quotes");
    case YAML_TAG_DIRECTIVE_TOKEN:
        return error_set(error, "tags have no meaning here; remove this line");
    default:
        return true;
    }
}

/* A pass over the tokens, before anything is built. It leaves syntax errors to the loader, which
 * stops at the same place or sooner. */
static bool check_limits(const YamlFile *yaml, const char *text)
{
    yaml_parser_t parser;
    start_parser(&parser, text);
    TokenCounts counts = {0};
    bool within_limits = true;
    for (yaml_token_t token; within_limits && yaml_parser_scan(&parser, &token) && token.type;) {
        within_limits = count_token(&counts, &token, yaml->error) || place(yaml, token.start_mark);
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    return within_limits;
}

static bool check_end(YamlFile *yaml, yaml_parser_t *parser, const char *text)
{
    for (Node *root = NULL;;) {
        yaml_document_t next;
        if (!yaml_parser_load(parser, &next))
            return report_syntax(yaml, parser, text);
        root = yaml_document_get_root_node(&next);
        const bool more = root != NULL;
        const bool fine = !more || node_is_null(root) ||
                          yaml_file_fail(yaml, root, "a second document; remove the --- above");
        yaml_document_delete(&next);
        if (!more || !fine)
            return fine;
    }
}

static Node *load(YamlFile *yaml, const char *text)
{
    yaml_parser_t parser;
    start_parser(&parser, text);
    Node *root = NULL;
    if (!yaml_parser_load(&parser, &yaml->document)) {
        report_syntax(yaml, &parser, text);
    } else if (!(root = yaml_document_get_root_node(&yaml->document))) {
        error_set(yaml->error, "%s is empty", yaml->name);
        yaml_file_close(yaml);
    } else if (!check_end(yaml, &parser, text)) {
        root = NULL;
        yaml_file_close(yaml);
    }
    yaml_parser_delete(&parser);
    return root;
}

Node *yaml_file_open(YamlFile *yaml, const char *name, const char *data, size_t size, Error *error)
{
    *yaml = (YamlFile){.name = name, .error = error};
    char *const text = encoding_decode(name, data, size, error);
    Node *const root = text && check_limits(yaml, text) ? load(yaml, text) : NULL;
    free(text);
    return root;
}

void yaml_file_close(YamlFile *yaml)
{
    yaml_document_delete(&yaml->document);
}

bool yaml_file_charge(YamlFile *yaml, Node *node, size_t size)
{
    yaml->expanded += size + OVERHEAD;
    return yaml->expanded <= MAX_EXPANSION ||
           yaml_file_fail(yaml, node, "aliases and defaults expand past the limit of %d MiB",
                          MAX_EXPANSION >> 20);
}

const char *node_text(Node *node)
{
    return (const char *)node->data.scalar.value;
}

bool node_is_null(Node *node)
{
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    const char *const text = node_text(node);
    return !*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0;
}

const char *yaml_file_text(YamlFile *yaml, Node *node)
{
    if (node->type != YAML_SCALAR_NODE) {
        yaml_file_fail(yaml, node, "expected one value, not a %s; put it in quotes if it is one",
                       node->type == YAML_SEQUENCE_NODE ? "list" : "mapping");
        return NULL;
    }
    const char *const text = node_text(node);
    if (!yaml_file_charge(yaml, node, node->data.scalar.length))
        return NULL;
    if (strlen(text) != node->data.scalar.length)
        yaml_file_fail(yaml, node, "a value cannot hold a zero byte");
    else if (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
             (starts_with(text, "\u201c") || starts_with(text, "\u2018")))
        yaml_file_fail(yaml, node, "%.3s is a typographic quote; use \" or '", text);
    else
        return text;
    return NULL;
}

Node *yaml_file_item(YamlFile *yaml, Node *list, size_t index)
{
    const yaml_node_item_t *const items = list->data.sequence.items.start;
    if (index >= (size_t)(list->data.sequence.items.top - items))
        return NULL;
    return yaml_document_get_node(&yaml->document, items[index]);
}

bool yaml_file_strings(YamlFile *yaml, Node *node, StrVec *words)
{
    const bool is_list = node->type == YAML_SEQUENCE_NODE;
    Node *item = is_list ? yaml_file_item(yaml, node, 0) : node;
    for (size_t i = 1; item; item = is_list ? yaml_file_item(yaml, node, i++) : NULL) {
        const char *const text = yaml_file_text(yaml, item);
        if (!text)
            return false;
        strvec_add(words, "%s", text);
    }
    return true;
}

/* A key that is among the first `earlier` entries wins over this one; a later one is a mistake. */
static bool add_entry(YamlFile *yaml, Entries *entries, size_t earlier, Entry entry)
{
    if (!yaml_file_charge(yaml, entry.key, entries->count))
        return false;
    for (size_t i = 0; i < entries->count; i++) {
        Node *const key = entries->items[i].key;
        if (strcmp(node_text(key), node_text(entry.key)) == 0)
            return i < earlier ||
                   yaml_file_fail(yaml, entry.key,
                                  "`%.60s` is already set on line %zu; remove one, or put `- ` "
                                  "where a new item of a list starts",
                                  node_text(key), key->start_mark.line + 1);
    }
    if (entries->count == MAX_KEYS)
        return yaml_file_fail(yaml, entry.key, "more keys than the limit of %d", MAX_KEYS);
    VEC_PUSH(entries, entry);
    return true;
}

static bool collect(YamlFile *yaml, Node *node, Entries *entries, int depth)
{
    if (depth > MAX_DEPTH)
        return yaml_file_fail(yaml, node, "merged deeper than the limit of %d", MAX_DEPTH);
    if (!yaml_file_charge(yaml, node, 0))
        return false;
    if (depth && node->type == YAML_SEQUENCE_NODE) {
        Node *item;
        for (size_t i = 0; (item = yaml_file_item(yaml, node, i)); i++)
            if (!collect(yaml, item, entries, depth + 1))
                return false;
        return true;
    }
    if (node->type != YAML_MAPPING_NODE)
        return yaml_file_fail(yaml, node, "expected `key: value`, with a space after the colon");

    const size_t earlier = entries->count;
    Node *merged = NULL;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair != node->data.mapping.pairs.top; pair++) {
        const Entry entry = {yaml_document_get_node(&yaml->document, pair->key),
                             yaml_document_get_node(&yaml->document, pair->value)};
        const char *const key = yaml_file_text(yaml, entry.key);
        if (key && strcmp(key, "<<") == 0 && merged)
            return yaml_file_fail(yaml, entry.key, "a second <<; write <<: [*one, *other]");
        if (key && strcmp(key, "<<") == 0)
            merged = entry.value;
        else if (!key || !add_entry(yaml, entries, earlier, entry))
            return false;
    }
    return !merged || collect(yaml, merged, entries, depth + 1);
}

bool yaml_file_entries(YamlFile *yaml, Node *node, Entries *entries)
{
    return collect(yaml, node, entries, 0);
}
