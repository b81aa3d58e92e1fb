/* Client requests: ours, callgrind's and cachegrind's. */
#ifndef IRGRIND_PLUGIN_CONTROL_CLIENT_REQUESTS_H
#define IRGRIND_PLUGIN_CONTROL_CLIENT_REQUESTS_H

#include "util/common.h"

/* The core's callback. False for a request that is not ours. */
Bool client_request_handle(ThreadId tid, UWord *arguments, UWord *result);

#endif
