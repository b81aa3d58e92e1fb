/* Small drivers for real libraries, of which -DLIBRARY_NAME picks one. Each reads the file that its
 * argument names, which scripts/determinism_layout.py writes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INPUT = 1 << 20 };

static char input[MAX_INPUT], output[2 * MAX_INPUT];
static size_t size;

#if defined(LIBRARY_jansson)
#include <jansson.h>
static int work(void)
{
    json_t *const root = json_loads(input, 0, NULL);
    const size_t written = json_dumpb(root, output, sizeof output, JSON_SORT_KEYS);
    json_decref(root);
    return written == 0;
}
#elif defined(LIBRARY_yaml)
#include <yaml.h>
static int work(void)
{
    yaml_parser_t parser;
    yaml_document_t document;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (unsigned char *)input, size);
    if (!yaml_parser_load(&parser, &document))
        return 1;
    yaml_document_delete(&document);
    return 0;
}
#elif defined(LIBRARY_expat)
#include <expat.h>
static void on_element(void *unused, const char *name, const char **attributes)
{
    (void)unused;
    output[0] = (char)(strcmp(name, "item") == 0 && *attributes);
}

static int work(void)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetStartElementHandler(parser, on_element);
    return XML_Parse(parser, input, (int)size, 1) != XML_STATUS_OK;
}
#elif defined(LIBRARY_xml2)
#include <libxml/parser.h>
static int work(void)
{
    xmlDoc *const document = xmlReadMemory(input, (int)size, "input", NULL, 0);
    xmlChar *text;
    int length = 0;
    xmlDocDumpMemory(document, &text, &length);
    xmlFreeDoc(document);
    return length == 0;
}
#elif defined(LIBRARY_cmark)
#include <cmark.h>
static int work(void)
{
    char *const html = cmark_markdown_to_html(input, size, 0);
    const int failed = !strstr(html, "<li>");
    free(html);
    return failed;
}
#elif defined(LIBRARY_sqlite3)
#include <sqlite3.h>
static int work(void)
{
    sqlite3 *database;
    return sqlite3_open(":memory:", &database) || sqlite3_exec(database, input, NULL, NULL, NULL);
}
#elif defined(LIBRARY_pcre2)
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
static int work(void)
{
    int problem;
    PCRE2_SIZE length = sizeof output;
    pcre2_code *const pattern =
        pcre2_compile((PCRE2_SPTR) "\\[(\\w+)\\]\\((\\w+)\\)", PCRE2_ZERO_TERMINATED, 0, &problem,
                      &(size_t){0}, NULL);
    return pcre2_substitute(pattern, (PCRE2_SPTR)input, size, 0, PCRE2_SUBSTITUTE_GLOBAL, NULL,
                            NULL, (PCRE2_SPTR) "$2:$1", 5, (PCRE2_UCHAR *)output, &length) <= 0;
}
#elif defined(LIBRARY_z)
#include <zlib.h>
static int work(void)
{
    uLongf packed = sizeof output, unpacked = sizeof input;
    return compress((Bytef *)output, &packed, (Bytef *)input, size) ||
           uncompress((Bytef *)input, &unpacked, (Bytef *)output, packed);
}
#elif defined(LIBRARY_zstd)
#include <zstd.h>
static int work(void)
{
    const size_t packed = ZSTD_compress(output, sizeof output, input, size, 5);
    return ZSTD_decompress(input, sizeof input, output, packed) != size;
}
#elif defined(LIBRARY_lzma)
#include <lzma.h>
static int work(void)
{
    return lzma_easy_buffer_encode(1, LZMA_CHECK_CRC32, NULL, (uint8_t *)input, size,
                                   (uint8_t *)output, &(size_t){0}, sizeof output) != LZMA_OK;
}
#elif defined(LIBRARY_bz2)
#include <bzlib.h>
static int work(void)
{
    return BZ2_bzBuffToBuffCompress(output, &(unsigned){sizeof output}, input, (unsigned)size, 1, 0,
                                    0) != BZ_OK;
}
#elif defined(LIBRARY_lua)
#include <lauxlib.h>
#include <lualib.h>
static int work(void)
{
    lua_State *const state = luaL_newstate();
    luaL_openlibs(state);
    return luaL_dostring(state, input);
}
#else
/* The C library alone: sorts copies of the input's words. */
static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int work(void)
{
    static char *words[MAX_INPUT / 2];
    size_t count = 0;
    for (char *word = strtok(input, " \n"); word; word = strtok(NULL, " \n"))
        words[count++] = strdup(word);
    qsort(words, count, sizeof *words, compare);
    return snprintf(output, sizeof output, "%s", words[0]) <= 0;
}
#endif

int main(int argc, char **argv)
{
    FILE *const file = argc > 1 ? fopen(argv[1], "r") : NULL;
    size = file ? fread(input, 1, sizeof input - 1, file) : 0;
    return size == 0 || work() != 0;
}
