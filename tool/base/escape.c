#include "base/escape.h"

#include "base/encoding.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool is_printable(uint32_t code)
{
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !control && !breaks_or_reorders && code != 0xfffe && code != 0xffff &&
           code != INVALID_CHARACTER;
}

static void write_as_hex(FILE *out, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fprintf(out, "\\x%02x", (unsigned char)bytes[i]);
}

static const char *xml_replacement(char character)
{
    switch (character) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

static bool is_alphanumeric(char character)
{
    return is_digit(character) || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}

/* Whether the character at `at` could start a heading, a list or a rule. */
static bool opens_block(const char *text, const char *at)
{
    const char *const first = text + strspn(text, " ");
    if (at == first)
        return strchr("#=", *at) || (strchr("-+", *at) && !is_digit(at[1]));
    return (*at == '.' || *at == ')') && at[1] == ' ' && at == first + strspn(first, "0123456789");
}

/* Whether a forge could read a mention, a reference or a link here. It looks for those after
 * Markdown's escapes are undone, so only a character in between stops it. */
static bool opens_link(const char *text, const char *at)
{
    return *at == '@' || (*at == '#' && is_digit(at[1])) || (*at == ':' && at[1] == '/') ||
           (*at == '.' && at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0);
}

static void write_markdown_character(FILE *out, const char *text, const char *at)
{
    const bool inside_word = at > text && is_alphanumeric(at[-1]) && is_alphanumeric(at[1]);
    if (*at == '|')
        fputs("&#124;", out);
    else if (*at == '`')
        fputs("&#96;", out);
    else if (strchr("&<>", *at))
        fputs(xml_replacement(*at), out);
    else if (opens_link(text, at))
        fprintf(out, *at == '@' || *at == '#' ? "%c&#8203;" : "&#8203;%c", *at);
    else if (strchr("\\*[]~$", *at) || (*at == '_' && !inside_word) || opens_block(text, at))
        fprintf(out, "\\%c", *at);
    else
        putc(*at, out);
}

static void write_ascii(FILE *out, Escape style, const char *text, const char *at)
{
    if (style == ESCAPE_MARKDOWN)
        write_markdown_character(out, text, at);
    else if (style == ESCAPE_XML && xml_replacement(*at))
        fputs(xml_replacement(*at), out);
    else
        putc_unlocked(style == ESCAPE_FOLDED && *at == ';' ? ':' : *at, out);
}

static void write_characters(FILE *out, Escape style, const char *text)
{
    for (const char *at = text; *at;) {
        const Character character = encoding_character(at);
        if (!is_printable(character.code))
            write_as_hex(out, at, character.length);
        else if (character.length == 1)
            write_ascii(out, style, text, at);
        else
            fwrite(at, 1, character.length, out);
        at += character.length;
    }
}

/* Nothing is live in a code span, but renderers disagree on how one holds a bar or a backtick. */
static void write_markdown_code(FILE *out, const char *text)
{
    if (!*text)
        return;
    const bool fits_span = !strpbrk(text, "`|");
    fputs(fits_span ? "`" : "<code>", out);
    write_characters(out, fits_span ? ESCAPE_TERMINAL : ESCAPE_MARKDOWN, text);
    fputs(fits_span ? "`" : "</code>", out);
}

void escape_write(FILE *out, Escape style, const char *text)
{
    if (style == ESCAPE_MARKDOWN_CODE) {
        write_markdown_code(out, text);
        return;
    }
    if (style == ESCAPE_TSV && strspn(text + strspn(text, " "), "=+-@\"") > 0)
        putc('\'', out);
    write_characters(out, style, text);
}

void escape_write_lines(FILE *out, Escape style, const char *text, int indent)
{
    for (;; text++) {
        const size_t length = strcspn(text, "\t\n");
        char *const piece = mem_strndup(text, length);
        write_characters(out, style, piece);
        free(piece);
        text += length;
        if (!*text)
            return;
        fprintf(out, "%c%*s", *text, *text == '\n' ? indent : 0, "");
    }
}

char *escape_copy(Escape style, const char *text)
{
    Text copy;
    escape_write(text_open(&copy), style, text);
    return text_close(&copy);
}

json_t *escape_json(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;

    char *const valid = encoding_repair(text);
    string = json_string(valid);
    free(valid);
    if (!string)
        mem_exhausted();
    return string;
}

/* Markup characters occur in JSON only inside strings, where \u can stand for them. */
static int write_script_piece(const char *piece, size_t length, void *out)
{
    for (size_t i = 0; i < length; i++) {
        if (piece[i] == '<' || piece[i] == '>' || piece[i] == '&')
            fprintf(out, "\\u%04x", (unsigned)piece[i]);
        else
            putc_unlocked(piece[i], out);
    }
    return 0;
}

void escape_write_script(FILE *out, const json_t *value)
{
    const size_t flags = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY;
    if (json_dump_callback(value, write_script_piece, out, flags) != 0)
        mem_exhausted();
}
