# The plugin runs without libc, at a fixed address, so it takes none of the user's CFLAGS or LDFLAGS:
# a distribution's stack protector, PIE or LTO would break it. Add to PLUGIN_CFLAGS instead.
PLUGIN_CFLAGS = -O2 -g -fno-tree-slp-vectorize
plugin_flags = -I$(srcdir) -I$(top_builddir) -I$(top_srcdir)/include -std=gnu11 $(WARNINGS) \
	$(PLUGIN_CFLAGS) -fno-stack-protector -fno-builtin -fno-pie -fno-strict-aliasing \
	-U_FORTIFY_SOURCE
COMPILE = $(CC) $(PLUGIN_CPPFLAGS) $(plugin_flags)
LINK = $(CC) $(PLUGIN_LDFLAGS) -o $@
LDADD = $(PLUGIN_LIBS)

noinst_PROGRAMS = irgrind-plugin
irgrind_plugin_DEPENDENCIES =
irgrind_plugin_SOURCES = main.c \
	arch.h blocks.c blocks.h body.c body.h calls.c calls.h common.c common.h contexts.c contexts.h \
	control.c control.h core.c core.h counting.c counting.h dump.c dump.h elffile.c elffile.h \
	extension.c extension.h family.c family.h frames.c frames.h functions.c functions.h \
	instrument.c instrument.h ir.h ledger.c ledger.h monitor.c monitor.h names.c names.h notes.c \
	notes.h objects.c objects.h options.c options.h output.c output.h pairmap.c pairmap.h \
	patterns.c patterns.h process.c process.h requests.c requests.h runs.c runs.h scopes.c \
	scopes.h sites.c sites.h stack.c stack.h threads.c threads.h transfers.c transfers.h \
	translation.c translation.h tree.c tree.h \
	pin/blocking.c pin/blocking.h pin/children.c pin/children.h pin/clock.c pin/clock.h \
	pin/cpu.c pin/cpu.h pin/descriptors.c pin/descriptors.h pin/entropy.c pin/entropy.h \
	pin/files.c pin/files.h pin/futex.c pin/futex.h pin/io.c pin/io.h pin/linux.h pin/mappings.c \
	pin/mappings.h pin/outside.c pin/outside.h pin/pin.c pin/pin.h pin/polls.c pin/polls.h \
	pin/readings.c pin/readings.h pin/scheduler.c pin/scheduler.h pin/signals.c pin/signals.h \
	pin/stack.c pin/stack.h pin/task.c pin/task.h pin/timeouts.c pin/timeouts.h pin/timers.c \
	pin/timers.h
if ARCH_AMD64
irgrind_plugin_SOURCES += arch_amd64.c
else
irgrind_plugin_SOURCES += arch_arm64.c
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

# Compiles, but cannot link or run, the plugin for arm64 on an x86-64 machine.
ARM64_TARGET = --target=aarch64-linux-gnu -isystem /usr/aarch64-linux-gnu/include
ARM64_CC = clang $(ARM64_TARGET)
arm64_sources = $(subst amd64,arm64,$(filter %.c,$(irgrind_plugin_SOURCES)))

check-arm64: $(arm64_sources:%=%-for-arm64)

%.c-for-arm64: %.c
	$(ARM64_CC) $(plugin_flags) $(subst amd64,arm64,$(PLUGIN_CPPFLAGS)) -O0 -c -o /dev/null $<

.PHONY: install-link check-arm64
