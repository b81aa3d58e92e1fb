/* The engine that counts in the code that VEX, Valgrind's translator, generates. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_VEX_ENGINE_H
#define IRGRIND_PLUGIN_ENGINE_VEX_VEX_ENGINE_H

#include "count/engine_interface.h"

extern const Engine vex_engine;

#endif
