/* What --toggle-collect, --collect-in, --dump-before, --dump-after and --zero-before do when a
 * function that they name is entered or left. */
#ifndef IRGRIND_PLUGIN_CONTROL_TRIGGERS_H
#define IRGRIND_PLUGIN_CONTROL_TRIGGERS_H

/* Registers with the shadow stack. Call before any thread runs. */
void triggers_start(void);

#endif
