/* What the options that collect, dump or zero at a function, such as --collect-in, do when it is
 * entered or left. */
#ifndef IRGRIND_PLUGIN_CONTROL_TRIGGERS_H
#define IRGRIND_PLUGIN_CONTROL_TRIGGERS_H

/* Registers with the shadow stack. Call before any thread runs. */
void triggers_start(void);

#endif
