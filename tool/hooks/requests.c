/* The library through which Python and JavaScript make client requests: for ctypes, and an add-on
 * for node. It needs no libc, so that it loads beside any. Under the MIT licence of irgrind.h. */
#include "protocol/cases.h"

#include <irgrind.h>
#include <stddef.h>

/* ---- For ctypes ---- */

typedef void *PythonCall(void *function, void *arguments, void *keywords); /* PyObject_Call */

unsigned irgrind_is_running(void);
void irgrind_request(unsigned code, const char *text);
void *irgrind_call(const char *label, PythonCall *call, void *function, void *arguments,
                   void *keywords);

unsigned irgrind_is_running(void)
{
    return RUNNING_ON_VALGRIND;
}

void irgrind_request(unsigned code, const char *text)
{
    VALGRIND_DO_CLIENT_REQUEST_STMT(code, text, 0, 0, 0, 0);
}

/* Makes the call a case, unless `label` is NULL. From here, ctypes is no part of its count. */
void *irgrind_call(const char *label, PythonCall *call, void *function, void *arguments,
                   void *keywords)
{
    if (!label)
        return call(function, arguments, keywords);
    VALGRIND_DO_CLIENT_REQUEST_STMT(REQUEST_CASE_BEGIN, label, 0, 0, 0, 0);
    void *const result = call(function, arguments, keywords);
    VALGRIND_DO_CLIENT_REQUEST_STMT(REQUEST_CASE_END, 0, 0, 0, 0, 0);
    return result;
}

/* ---- For node ---- */

/* Node-API, whose ABI is stable. The symbols are weak, since Python has none of them. */
typedef struct Environment *Environment;
typedef struct Value *Value;
typedef struct Call *Call;
typedef Value Callback(Environment environment, Call call);

#define WEAK __attribute__((weak))
WEAK int napi_get_cb_info(Environment, Call, size_t *count, Value *arguments, Value *self, void **);
WEAK int napi_get_value_string_latin1(Environment, Value, char *buffer, size_t size,
                                      size_t *length);
WEAK int napi_create_function(Environment, const char *name, size_t, Callback *, void *, Value *);
WEAK int napi_set_named_property(Environment, Value object, const char *name, Value value);

Value napi_register_module_v1(Environment environment, Value exports);

static Value begin(Environment environment, Call call)
{
    size_t count = 1;
    Value argument;
    char label[MAX_CASE_LABEL];
    if (napi_get_cb_info(environment, call, &count, &argument, NULL, NULL) == 0 &&
        napi_get_value_string_latin1(environment, argument, label, sizeof label, NULL) == 0)
        irgrind_request(REQUEST_CASE_BEGIN, label);
    return NULL;
}

static Value end(Environment environment, Call call)
{
    (void)environment, (void)call;
    irgrind_request(REQUEST_CASE_END, NULL);
    return NULL;
}

static void add_function(Environment environment, Value exports, const char *name,
                         Callback *callback)
{
    Value function;
    if (napi_create_function(environment, NULL, 0, callback, NULL, &function) == 0)
        napi_set_named_property(environment, exports, name, function);
}

Value napi_register_module_v1(Environment environment, Value exports)
{
    add_function(environment, exports, "begin", begin);
    add_function(environment, exports, "end", end);
    return exports;
}
