AC_PREREQ([2.69])
AC_INIT([irgrind], [0.2.0])
AC_CONFIG_AUX_DIR([.build-aux])
AC_CONFIG_SRCDIR([tool/cli/main.c])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.15 foreign -Wno-portability subdir-objects tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S

dnl IRGRIND_MISSING(WHAT, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([IRGRIND_MISSING], [AC_MSG_ERROR([$1 is missing. Install it with
  Debian, Ubuntu:  apt-get install $2
  Fedora:          dnf install $3])])

m4_ifndef([PKG_PROG_PKG_CONFIG],
  [m4_fatal([pkg-config is missing: install pkg-config (Debian) or pkgconf-pkg-config (Fedora)])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [IRGRIND_MISSING([pkg-config], [pkg-config], [pkgconf-pkg-config])])

m4_include([tool/plugin/valgrind.m4])

PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [],
  [IRGRIND_MISSING([Jansson], [libjansson-dev], [jansson-devel])])
PKG_CHECK_MODULES([YAML], [yaml-0.1], [],
  [IRGRIND_MISSING([LibYAML], [libyaml-dev], [libyaml-devel])])
PKG_CHECK_MODULES([ZLIB], [zlib], [], [IRGRIND_MISSING([zlib], [zlib1g-dev], [zlib-devel])])
PKG_CHECK_MODULES([DW], [libdw libelf], [],
  [IRGRIND_MISSING([libdw], [libdw-dev], [elfutils-devel])])
PKG_CHECK_MODULES([CAPSTONE], [capstone >= 4], [],
  [IRGRIND_MISSING([Capstone], [libcapstone-dev], [capstone-devel])])
PKG_CHECK_MODULES([ZSTD], [libzstd],
  [AC_DEFINE([HAVE_ZSTD], [1], [Profiles may be compressed with zstd.])],
  [AC_MSG_WARN([no libzstd (libzstd-dev, libzstd-devel): zstd profiles will be refused])])

dnl libiberty has no .pc file, and distributions disagree on where its headers go.
AC_CHECK_HEADERS([libiberty/demangle.h demangle.h], [found_demangle=yes; break])
AC_CHECK_LIB([iberty], [cplus_demangle], [:], [found_demangle=no])
AS_IF([test "$found_demangle" != yes],
  [IRGRIND_MISSING([libiberty], [libiberty-dev], [binutils-devel])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AC_PATH_PROG([BATS], [bats])
AM_CONDITIONAL([CAN_TEST], [test "$have_cmocka" = yes && test -n "$BATS"])

AC_SUBST([WARNINGS], ["-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build the command and unit tests with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZERS="-fsanitize=address,undefined -fno-sanitize-recover=all"])
AC_SUBST([SANITIZERS])

AM_CONDITIONAL([CAN_RUN], [test "$cross_compiling" != yes])

dnl irgrind.h includes <valgrind/valgrind.h>.
AC_SUBST([VALGRIND_INCLUDE_ROOT], [$(dirname "$(valgrind_variable includedir)")])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile tool/plugin/Makefile include/irgrind.pc])
AC_OUTPUT
