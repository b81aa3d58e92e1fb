#include "cli/command.h"

#include "base/escape.h"
#include "cli/doctor_checks.h"
#include "cli/terminal.h"

enum { LABEL_WIDTH = 6, SUBJECT_WIDTH = 11 };

static const Option options[] = {HEADING("Options"), HELP_OPTION, {0}};

static void print_indented(const char *text)
{
    escape_write_lines(stdout, ESCAPE_TERMINAL, text, LABEL_WIDTH + SUBJECT_WIDTH);
    putchar('\n');
}

static void print_check(const Check *check, Terminal terminal)
{
    static const struct {
        const char *label;
        Tone tone;
    } looks[] = {
        [HEALTH_FINE] = {"ok", TONE_GOOD},
        [HEALTH_LIMITED] = {"note", TONE_WARN},
        [HEALTH_BROKEN] = {"FAIL", TONE_BAD},
    };
    const Tone tone = looks[check->health].tone;
    printf("%s%-*s%s%-*s", tone_begin(terminal, tone), LABEL_WIDTH, looks[check->health].label,
           tone_end(terminal, tone), SUBJECT_WIDTH, check->subject);
    print_indented(check->finding);
    if (check->remedy) {
        printf("%*s", LABEL_WIDTH + SUBJECT_WIDTH, "fix: ");
        print_indented(check->remedy);
    }
}

static Status run(const Arguments *arguments)
{
    static char *const idle[] = {"/bin/true", NULL};
    Checks checks = doctor_checks_run(arguments->operands.count ? arguments->operands.items : idle);
    Status status = STATUS_OK;
    VEC_EACH (check, &checks) {
        print_check(check, cli_terminal(stdout, true));
        if (check->health == HEALTH_BROKEN)
            status = STATUS_ERROR;
    }
    doctor_checks_free(&checks);
    return status;
}

const Command doctor_command = {
    .name = "doctor",
    .summary = "check Valgrind, the plugin and debug symbols, and name the fixes",
    .usage = "[-- PROGRAM [ARGUMENTS]]\n",
    .description =
        "Checks the installation, then counts PROGRAM, or else /bin/true, and says which of\n"
        "its objects lack function names or source lines. PROGRAM gets no input, and its\n"
        "output is discarded. Each problem comes with its fix. The status is 2 if a check\n"
        "fails, and 0 if there are only notes.\n",
    .options = options,
    .examples = "irgrind doctor\n"
                "irgrind doctor -- ./app input.txt\n",
    .operands = OPERANDS_COMMAND,
    .run = run,
};
