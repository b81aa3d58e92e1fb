# The plugin has its own Makefile, because it must be built without the flags that suit a hosted
# program.
SUBDIRS = tool/plugin .

AM_CPPFLAGS = -I$(srcdir)/tool -D_GNU_SOURCE -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	$(JANSSON_CFLAGS) $(YAML_CFLAGS) $(DW_CFLAGS) $(ZLIB_CFLAGS) $(ZSTD_CFLAGS) \
	$(CAPSTONE_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNINGS) $(SANITIZERS)
hosted_libs = libirgrind.a -liberty $(JANSSON_LIBS) $(YAML_LIBS) $(DW_LIBS) $(ZLIB_LIBS) \
	$(ZSTD_LIBS) $(CAPSTONE_LIBS) -lm

bin_PROGRAMS = irgrind
irgrind_SOURCES =
irgrind_LDADD = libcli.a $(hosted_libs)
irgrind_DEPENDENCIES = libcli.a libirgrind.a

noinst_LIBRARIES = libirgrind.a libcli.a
libcli_a_SOURCES =
irgrind_manual_SOURCES =
libirgrind_a_SOURCES =

BUILT_SOURCES =
CLEANFILES = irgrind_annotate
include_HEADERS = include/irgrind.h
noinst_DATA = irgrind_annotate
pkgconfigdir = $(datadir)/pkgconfig
pkgconfig_DATA = include/irgrind.pc
dist_doc_DATA = README.md
EXTRA_DIST = .ci .clang-format .clang-tidy .gitignore COPYING.GPL-3 docs scripts
unit_tests =

include tool/sources.am
include tool/render/web/embed.am
include tool/cli/shim.am
include tool/hooks/hooks.am
include tests/tests.am
include tests/fuzz/fuzz.am
include tool/manual/manual.am

irgrind_annotate:
	$(AM_V_GEN)$(LN_S) -f irgrind $@

install-exec-hook:
	$(LN_S) -f irgrind '$(DESTDIR)$(bindir)/irgrind_annotate'
	library='$(DESTDIR)$(pkglibexecdir)' irgrind='$(DESTDIR)$(bindir)/irgrind' && $(fill_shim)

install-data-hook:
	rm -rf '$(DESTDIR)$(docdir)/docs'
	cp -R $(srcdir)/docs '$(DESTDIR)$(docdir)'
	chmod -R u+w,a+rX '$(DESTDIR)$(docdir)/docs'

uninstall-hook:
	rm -f '$(DESTDIR)$(bindir)/irgrind_annotate'
	rm -rf '$(DESTDIR)$(docdir)/docs'
	rmdir '$(DESTDIR)$(docdir)' 2>/dev/null || :

installcheck-local:
	'$(bindir)/irgrind' doctor

dist-hook:
	chmod -R u+w '$(distdir)'
	find '$(distdir)' \( -name node_modules -o -name __pycache__ \) -prune -exec rm -rf {} +

# Makes plain `valgrind --tool=irgrind` work. It leaves an installation alone, since root may be
# linking one that a user owns.
install-link:
	test -x '$(DESTDIR)$(bindir)/irgrind' || $(MAKE) $(AM_MAKEFLAGS) install
	$(MAKE) $(AM_MAKEFLAGS) -C tool/plugin install-link

.PHONY: install-link
