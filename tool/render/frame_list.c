#include "render/frame_list.h"

#include "base/escape.h"

#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 64 };

FrameList frame_list_new(void)
{
    return (FrameList){calltree_new("", CALLS_NONE)};
}

void frame_list_free(FrameList *list)
{
    calltree_free(&list->tree);
}

uint32_t frame_list_number(FrameList *list, const Frame *frame)
{
    return calltree_frame(&list->tree, *frame);
}

char *frame_label(const Frame *frame)
{
    const char *const name = frame->name;
    if (name_is_address(name) && name[2 + strspn(name + 2, "0123456789abcdef")] == '\0') {
        const char *const digits = name + 2 + strspn(name + 2, "0");
        return mem_printf("0x%s", *digits ? digits : "0");
    }
    char *const title = frame_title(frame);
    char *const label = text_abbreviate_name(title, LABEL_WIDTH);
    free(title);
    return label;
}

static json_t *frame_json(Frame frame, Interner *paths)
{
    static const char *const kinds[FRAME_LABEL + 1] = {
        [FRAME_INLINED] = "inlined", [FRAME_THREAD] = "thread"};
    const char *const kind = kinds[frame.kind];
    frame.kind = FRAME_FUNCTION; /* so that the title has no mark */
    char *const title = frame_title(&frame), *const label = frame_label(&frame);
    json_t *const object =
        json_pack("{so so* so ss* so*}", "name", escape_json(title), "label",
                  strcmp(label, title) == 0 ? NULL : escape_json(label), "object",
                  escape_json(name_is_unknown(frame.object) ? "" : path_title(frame.object)),
                  "kind", kind, "paths",
                  paths ? json_pack("[II]", (json_int_t)intern_number(paths, frame.object),
                                    (json_int_t)intern_number(paths, frame.file))
                        : NULL);
    free(label);
    free(title);
    return object;
}

void frame_list_write(FILE *out, const FrameList *list, Interner *paths)
{
    VEC_EACH (frame, &list->tree.frames) {
        json_t *const object = frame_json(*frame, paths);
        fputs(frame == list->tree.frames.items ? "[" : ",\n", out);
        escape_write_script(out, object);
        json_decref(object);
    }
    putc(']', out);
}
