#include "manual/manual.h"

#include "cli/help.h"

#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void write_character(FILE *out, char c)
{
    static const char special[] = "\\-'^~";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ha", "\\(ti"};
    const char *const found = strchr(special, c);
    if (found)
        fputs(escapes[found - special], out);
    else
        putc(c, out);
}

/* One paragraph, in which `quoted` words are bold. */
static void write_prose(FILE *out, const char *text)
{
    fputs("\\&", out);
    for (bool bold = false; *text; text++) {
        if (*text == '`')
            fputs((bold = !bold) ? "\\fB" : "\\fR", out);
        else
            write_character(out, (char)(*text == '\n' ? ' ' : *text));
    }
    putc('\n', out);
}

/* The line that starts at `text`, in bold, with placeholders in italics. Returns the next. */
static const char *write_synopsis(FILE *out, const char *text)
{
    fputs("\\fB", out);
    bool italic = false;
    for (char last = ' '; *text && *text != '\n'; last = *text++) {
        const bool placeholder = isupper((unsigned char)*text) &&
                                 (italic || !(last == '-' || isalpha((unsigned char)last)));
        if (placeholder != italic)
            fputs((italic = placeholder) ? "\\fI" : "\\fB", out);
        write_character(out, *text);
    }
    fputs("\\fR\n", out);
    return text + (*text == '\n');
}

static void write_upper_case(FILE *out, const char *text)
{
    for (; *text; text++)
        write_character(out, (char)toupper((unsigned char)*text));
}

static void write_entry(FILE *out, const char *term, const char *text)
{
    fputs(".TP\n", out);
    write_synopsis(out, term);
    write_prose(out, text);
}

static void write_options(FILE *out, const Option *row)
{
    for (; row && row->help; row++) {
        char *const term = help_term(row);
        if (*term) {
            write_entry(out, term, row->help);
        } else {
            fputs(".SH \"", out);
            write_upper_case(out, row->help);
            fputs("\"\n", out);
        }
        free(term);
    }
}

/* `name` is "" for irgrind itself. */
static void write_head(FILE *out, const char *name, const char *summary, const char *usage,
                       const char *description)
{
    fprintf(out, ".TH IRGRIND%s", *name ? "\\-" : "");
    write_upper_case(out, name);
    fprintf(out,
            " 1 \"\" \"" PACKAGE_STRING "\" \"irgrind manual\"\n.nh\n.ad l\n"
            ".SH NAME\nirgrind%s%s \\- ",
            *name ? "\\-" : "", name);
    write_prose(out, summary);
    fputs(".SH SYNOPSIS\n", out);
    while (*usage) {
        fprintf(out, "\\fBirgrind %s%s", name, *name ? " " : "");
        usage = write_synopsis(out, usage);
        fputs(".br\n", out);
    }
    fputs(".SH DESCRIPTION\n", out);
    write_prose(out, description);
}

static void write_program_page(FILE *out)
{
    write_head(out, "", "count instructions exactly, and fail a change that adds some",
               PROGRAM_USAGE, PROGRAM_DESCRIPTION);
    fputs(".SH COMMANDS\n", out);
    for (const Command *const *command = commands; *command; command++)
        write_entry(out, (*command)->name, (*command)->summary);
    fputs(".SH NOTES\n", out);
    write_prose(out, PROGRAM_NOTES);
    fputs(".SH \"SEE ALSO\"\n", out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, ".BR irgrind\\-%s (1),\n", (*command)->name);
}

static void write_command_page(FILE *out, const Command *command)
{
    write_head(out, command->name, command->summary, command->usage, command->description);
    write_options(out, command->options);
    fputs(".SH EXAMPLES\n.EX\n", out);
    for (const char *at = command->examples; *at; at++)
        write_character(out, *at);
    fputs(".EE\n", out);
    write_options(out, command->more_options);
    fputs(".SH \"SEE ALSO\"\n.BR irgrind (1),\n", out);
}

void man_page_write(const Command *command, FILE *out)
{
    if (command)
        write_command_page(out, command);
    else
        write_program_page(out);
    fputs(".BR valgrind (1)\n", out);
}
