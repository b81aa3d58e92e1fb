# The plugin runs without libc, at a fixed address, so it takes none of the user's CFLAGS or LDFLAGS:
# a distribution's stack protector, PIE or LTO would break it. Add to PLUGIN_CFLAGS instead. It uses
# no vector register, since the direct engine calls some of it with the program's values in those.
PLUGIN_CFLAGS = -O2 -g
plugin_flags = -I$(srcdir) -iquote $(top_srcdir)/tool -I$(top_builddir) -I$(top_srcdir)/include \
	-std=gnu11 $(WARNINGS) $(PLUGIN_CFLAGS) -fno-stack-protector -fno-builtin -fno-pie \
	-fno-strict-aliasing -U_FORTIFY_SOURCE -mgeneral-regs-only
COMPILE = $(CC) $(PLUGIN_CPPFLAGS) $(plugin_flags)
LINK = $(CC) $(PLUGIN_LDFLAGS) $(PLUGIN_WRAPS) -o $@
LDADD = $(PLUGIN_LIBS)

noinst_PROGRAMS = irgrind-plugin
irgrind_plugin_DEPENDENCIES =
irgrind_plugin_SOURCES = main.c \
	util/arch.h util/client.c util/client.h util/common.c util/common.h util/names.c util/names.h \
	util/notes.c util/notes.h util/pairmap.c util/pairmap.h util/private_core.c \
	util/core_memory.c util/private_core.h util/shared_state.c util/shared_state.h \
	options/options.c options/options.h options/patterns.c options/patterns.h \
	symbols/elf_file.c symbols/elf_file.h symbols/functions.c symbols/functions.h \
	symbols/go_symbols.c symbols/go_symbols.h symbols/known_functions.c symbols/known_functions.h \
	symbols/core_dwarf.c symbols/core_dwarf.h symbols/line_table.c symbols/line_table.h \
	symbols/lines.c symbols/lines.h symbols/perf_map.c symbols/perf_map.h symbols/perf_map_line.c \
	symbols/objects.c symbols/objects.h symbols/symbol_index.c symbols/symbol_index.h \
	symbols/unmatched_patterns.c symbols/unmatched_patterns.h \
	count/arcs.c count/arcs.h \
	count/call_sites.c count/call_sites.h count/context_tree.c count/context_tree.h \
	count/counters.c count/counters.h count/engine_interface.h \
	count/events.c count/events.h count/runs.c count/runs.h \
	count/heap_blocks.c count/heap_blocks.h count/threads.c count/threads.h \
	callstack/calls.c callstack/calls.h callstack/charge.c callstack/charge.h callstack/frames.c \
	callstack/frames.h callstack/scopes.c callstack/scopes.h callstack/separation.c \
	callstack/separation.h callstack/shadow_stack.c callstack/shadow_stack.h \
	callstack/goroutines.c callstack/goroutines.h callstack/transfers.c callstack/transfers.h \
	callstack/syscall_counts.c callstack/syscall_counts.h callstack/work.c callstack/work.h \
	simulate/batches.c simulate/batches.h simulate/caches.c simulate/caches.h \
	simulate/predictors.c simulate/predictors.h simulate/system_time.c simulate/system_time.h \
	pin/affinity.c pin/affinity.h pin/blocking.c pin/blocking.h pin/blocking_io.c \
	pin/blocking_io.h pin/call_traits.c pin/call_traits.h pin/child_waits.c pin/child_waits.h \
	pin/clock.c pin/clock.h pin/descriptors.c pin/descriptors.h pin/entropy.c pin/entropy.h \
	pin/external.c pin/external.h pin/file_calls.c pin/file_calls.h pin/file_dates.c \
	pin/file_dates.h pin/file_races.c pin/file_races.h pin/futex.c pin/futex.h \
	pin/dropped_libraries.c pin/dropped_libraries.h pin/heap_offset.c pin/heap_offset.h \
	pin/held_descriptors.c pin/held_descriptors.h pin/initial_stack.c pin/initial_stack.h \
	pin/linux.h pin/mappings.c pin/mappings.h pin/pin.c pin/pin.h pin/pin_state.h pin/polls.c \
	pin/polls.h pin/proc_files.c pin/proc_files.h pin/processor.h pin/scheduler.c pin/scheduler.h \
	pin/signals.c pin/signals.h pin/stand_ins.c pin/stand_ins.h pin/syscalls.c pin/syscalls.h \
	pin/task.c pin/task.h pin/time_calls.c pin/time_calls.h pin/timeouts.c pin/timeouts.h \
	pin/timers.c pin/timers.h pin/unpinned.c pin/unpinned.h \
	pin/bytecode.c pin/bytecode.h pin/host.c pin/host.h pin/inodes.c pin/inodes.h pin/listings.c \
	pin/listings.h pin/loader_cache.c pin/loader_cache.h pin/old_dates.c pin/old_dates.h \
	pin/file_classes.c pin/file_classes.h \
	pin/regions.c pin/regions.h pin/resource_limits.c pin/resource_limits.h \
	output/blocks.c output/blocks.h output/callgrind_writer.c output/callgrind_writer.h \
	output/cases.c output/cases.h output/event_columns.c output/event_columns.h \
	output/log_summary.c output/log_summary.h \
	output/dump.c output/dump.h output/extension_writer.c output/extension_writer.h \
	output/file_names.c output/file_names.h output/out_file.c output/out_file.h \
	process/audit_log.c process/audit_log.h process/traced_exec.c process/traced_exec.h \
	process/exec_state.c process/exec_state.h process/lifecycle.c process/lifecycle.h \
	process/perf_map_file.c process/perf_map_file.h \
	control/client_requests.c control/client_requests.h control/collection.c control/collection.h \
	control/monitor_commands.c control/monitor_commands.h control/triggers.c control/triggers.h \
	engine/plan.c engine/plan.h engine/direct/direct_engine.h \
	engine/vex/accesses.c engine/vex/accesses.h \
	engine/vex/emit.c engine/vex/emit.h engine/vex/faults.c engine/vex/faults.h \
	engine/vex/instrument.c engine/vex/instrument.h engine/vex/ir.h engine/vex/pin_hooks.h \
	engine/vex/settings.c engine/vex/settings.h engine/vex/vex_engine.c engine/vex/vex_engine.h
if ARCH_AMD64
irgrind_plugin_SOURCES += util/arch_amd64.c pin/processor_amd64.c engine/vex/pin_hooks_amd64.c \
	util/decode_amd64.c util/decode_amd64.h
else
irgrind_plugin_SOURCES += util/arch_arm64.c pin/processor_arm64.c engine/vex/pin_hooks_arm64.c
endif
if DIRECT_ENGINE
irgrind_plugin_SOURCES += engine/direct/actions.c engine/direct/actions.h \
	engine/direct/arc_paths.c engine/direct/arc_paths.h \
	engine/direct/assembler.c engine/direct/assembler.h engine/direct/cache.c \
	engine/direct/cache.h engine/direct/copy.c engine/direct/copy.h engine/direct/cpu.c \
	engine/direct/cpu.h \
	engine/direct/direct_engine.c engine/direct/dispatch.c engine/direct/dispatch.h \
	engine/direct/fast_paths.c engine/direct/fast_paths.h engine/direct/recovery.c \
	engine/direct/recovery.h engine/direct/routines.c engine/direct/routines.h \
	engine/direct/source.c engine/direct/source.h engine/direct/translate.c \
	engine/direct/translate.h
else
irgrind_plugin_SOURCES += engine/direct/absent.c
endif

plugin = irgrind-$(VALGRIND_PLATFORM)
preload = vgpreload_core-$(VALGRIND_PLATFORM).so
link = $(DESTDIR)$(VALGRIND_LIBEXEC)/$(plugin)

# Fills $$folder so that it works as VALGRIND_LIB, for Valgrind's other tools too. The core's
# preload library is a copy, so that it still matches our core after Valgrind is upgraded.
# The plugin is stripped, or the core would read its symbols in every run.
fill_folder = $(MKDIR_P) "$$folder" && rm -f "$$folder/$(plugin)" "$$folder/$(preload)" && \
	$(INSTALL_PROGRAM) irgrind-plugin "$$folder/$(plugin)" && \
	$(PLUGIN_STRIP) "$$folder/$(plugin)" && \
	$(INSTALL_DATA) '$(VALGRIND_LIBEXEC)/$(preload)' "$$folder" && \
	$(LN_S) -f $$(ls -d '$(VALGRIND_LIBEXEC)'/* | grep -vE '/($(plugin)|$(preload))$$') "$$folder"

all-local: lib/$(plugin)

lib/$(plugin): irgrind-plugin
	$(AM_V_GEN)folder=lib && $(fill_folder)

clean-local:
	rm -rf lib

install-exec-local: irgrind-plugin
	folder='$(DESTDIR)$(pkglibexecdir)' && $(fill_folder)

install-link:
	$(MKDIR_P) '$(DESTDIR)$(VALGRIND_LIBEXEC)'
	$(LN_S) -f '$(pkglibexecdir)/$(plugin)' '$(link)'

uninstall-local:
	test "$$(readlink '$(link)')" != '$(pkglibexecdir)/$(plugin)' || rm -f '$(link)'
	rm -rf '$(DESTDIR)$(pkglibexecdir)'

.PHONY: install-link
