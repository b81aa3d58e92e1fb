#include "cli/workspace_options.h"

#include "base/output.h"
#include "cli/output_file.h"
#include "history/cache.h"

static bool is_cache_chosen;
static const char *cache; /* NULL for none */

static bool check_folder(const Option *option, const char *value, Error *error)
{
    return !value || *value || error_set(error, "--%s needs a folder", option->name);
}

bool option_folder(const Option *option, const char *value, Error *error)
{
    return check_folder(option, value, error) && option_text(option, value, error);
}

bool option_cache(const Option *option, const char *value, Error *error)
{
    is_cache_chosen = true;
    cache = value;
    return check_folder(option, value, error);
}

WorkspaceOptions cli_workspace_options(void)
{
    if (!is_cache_chosen)
        cache = cache_default_folder();
    is_cache_chosen = true;
    return (WorkspaceOptions){cli_suite_path, cache, .run = cli_run_options};
}

bool cli_open_report(Output *output, const char *path, Error *error)
{
    return output_file_open(output, path, STRVEC_OF_ONE(cli_suite_path), error);
}
