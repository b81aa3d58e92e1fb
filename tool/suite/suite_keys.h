/* The keys of a suite file that describe a benchmark. */
#ifndef IRGRIND_SUITE_SUITE_KEYS_H
#define IRGRIND_SUITE_SUITE_KEYS_H

#include "suite/suite.h"
#include "suite/yaml_file.h"

/* Sets what `entry` says. At the top of the file, `benchmark` stands for the defaults of all, and
 * some keys are refused. An unknown key's error suggests the nearest known one. */
bool suite_read_key(YamlFile *yaml, Entry entry, bool at_top, Benchmark *benchmark);

#endif
