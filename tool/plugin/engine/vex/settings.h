/* How VEX is set up: for exact counts first, and then for speed. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_SETTINGS_H
#define IRGRIND_PLUGIN_ENGINE_VEX_SETTINGS_H

/* Chooses the cheapest settings. Call before the options are read, which may override them. */
void vex_set_defaults(void);

/* Overrides what would make counts wrong. Call once the options are final. */
void vex_finish_settings(void);

#endif
