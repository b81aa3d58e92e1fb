#include "base/json.h"

#include "base/escape.h"
#include "base/output.h"

json_t *strvec_json(const StrVec *words)
{
    json_t *const list = json_array();
    VEC_EACH (word, words)
        json_array_append_new(list, escape_json(*word));
    return list;
}

void json_write_and_free(json_t *value, FILE *out)
{
    if (json_dumpf(value, out, JSON_INDENT(2) | JSON_REAL_PRECISION(10)) != 0 && !ferror(out))
        mem_exhausted();
    putc('\n', out);
    json_decref(value);
}

bool json_save_and_free(json_t *value, const char *path, Error *error)
{
    Output output;
    if (!output_open(&output, path, error)) {
        json_decref(value);
        return false;
    }
    json_write_and_free(value, output.stream);
    return output_commit(&output, error);
}
