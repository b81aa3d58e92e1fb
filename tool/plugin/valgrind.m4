dnl Finds the Valgrind to build against and what its core offers.

PKG_CHECK_MODULES([VALGRIND], [valgrind >= 3.19], [],
  [IRGRIND_MISSING([Valgrind 3.19 or newer, with its headers,], [valgrind],
                   [valgrind valgrind-devel valgrind-tools-devel])])

valgrind_variable() { $PKG_CONFIG --variable="$[1]" valgrind; }
valgrind_prefix=$(valgrind_variable prefix)
valgrind_libdir=$(valgrind_variable libdir)
valgrind_arch=$(valgrind_variable arch)
valgrind_os=$(valgrind_variable os)
AC_SUBST([VALGRIND_PLATFORM], [$(valgrind_variable platform)])
AC_SUBST([VALGRIND_ARCH], [$valgrind_arch])
AC_SUBST([VALGRIND_VERSION], [$($PKG_CONFIG --modversion valgrind)])

AS_CASE([$VALGRIND_PLATFORM], [amd64-linux | arm64-linux], [],
  [AC_MSG_ERROR([irgrind runs on amd64-linux and arm64-linux, not on $VALGRIND_PLATFORM])])
AS_IF([test ! -f "$(valgrind_variable includedir)/pub_tool_tooliface.h"],
  [IRGRIND_MISSING([Valgrind's tool interface], [valgrind], [valgrind-tools-devel])])

dnl valgrind.pc does not say where the tools live.
AC_ARG_VAR([VALGRIND_LIBEXEC], [the folder that holds Valgrind's own tools])
AC_MSG_CHECKING([for Valgrind's tools])
for folder in "$VALGRIND_LIBEXEC" "$valgrind_prefix/libexec/valgrind" "$valgrind_libdir/valgrind" \
              "$valgrind_prefix/lib/valgrind" ""; do
  test -f "$folder/vgpreload_core-$VALGRIND_PLATFORM.so" && break
done
VALGRIND_LIBEXEC=$folder
AC_MSG_RESULT([${VALGRIND_LIBEXEC:-no}])
AS_IF([test -z "$VALGRIND_LIBEXEC"],
  [IRGRIND_MISSING([vgpreload_core-$VALGRIND_PLATFORM.so], [valgrind], [valgrind])])

AC_SUBST([VALGRIND_BINDIR], [$valgrind_prefix/bin])
AC_DEFINE_UNQUOTED([VALGRIND_BINDIR], ["$VALGRIND_BINDIR"], [Where Valgrind's commands live.])
AC_DEFINE_UNQUOTED([VALGRIND_LIBEXEC], ["$VALGRIND_LIBEXEC"], [Where Valgrind's tools live.])
AC_DEFINE_UNQUOTED([VALGRIND_PLATFORM], ["$VALGRIND_PLATFORM"], [The suffix of a tool's name.])
AC_DEFINE_UNQUOTED([VALGRIND_VERSION], ["$VALGRIND_VERSION"], [The core linked into the plugin.])

AC_SUBST([PLUGIN_CPPFLAGS], ["-isystem $(valgrind_variable includedir) \
-DVGA_$valgrind_arch=1 -DVGO_$valgrind_os=1 -DVGP_${valgrind_arch}_$valgrind_os=1 \
-DVGPV_${valgrind_arch}_${valgrind_os}_vanilla=1"])
AC_SUBST([PLUGIN_LDFLAGS], ["-static -no-pie -nodefaultlibs -nostartfiles -u _start \
-Wl,--build-id=none -Wl,-Ttext-segment=$(valgrind_variable valt_load_address)"])
PLUGIN_LIBS=$VALGRIND_LIBS
AS_IF([test -f "$valgrind_libdir/valgrind/libgcc-sup-$VALGRIND_PLATFORM.a"],
  [PLUGIN_LIBS="$PLUGIN_LIBS -lgcc-sup-$VALGRIND_PLATFORM"])
AC_SUBST([PLUGIN_LIBS])
AC_CHECK_TOOL([PLUGIN_STRIP], [strip], [:])

dnl The levers know system calls by name. The first pass finds the names, the second their numbers.
with_syscall_numbers() { { echo '#include <asm/unistd.h>'; cat; } | $CC -E -P $1 -x c -; }
syscall_names=$(with_syscall_numbers -dM </dev/null |
  sed -n 's/^#define __NR_\([a-z0-9_]*\) .*/{__NR_\1,"\1"},/p' | sort | with_syscall_numbers | tr -d ' \n')
AS_IF([test -z "$syscall_names"],
  [IRGRIND_MISSING([The kernel's asm/unistd.h], [linux-libc-dev], [kernel-headers])])
AC_DEFINE_UNQUOTED([SYSCALL_NAMES], [$syscall_names], [The number and name of each system call.])

dnl IRGRIND_CORE_FEATURE(MACRO, WHAT, SYMBOLS, [ACTION-IF-FOUND]): private symbols; see util/private_core.h.
AC_CHECK_TOOL([NM], [nm], [nm])
AC_ARG_ENABLE([private-core], [AS_HELP_STRING([--disable-private-core],
  [use only Valgrind's public interface: slower, and without the threads lever])])
$NM "$valgrind_libdir/valgrind/libcoregrind-$VALGRIND_PLATFORM.a" \
    "$valgrind_libdir/valgrind/libvex-$VALGRIND_PLATFORM.a" >core-symbols.log 2>/dev/null
AC_DEFUN([IRGRIND_CORE_FEATURE], [
  AC_MSG_CHECKING([whether the core lets us $2])
  found=${enable_private_core:-yes}
  for symbol in $3; do
    grep -q " [[BDT]] $symbol\$" core-symbols.log || found=no
  done
  AC_MSG_RESULT([$found])
  AS_IF([test $found = yes], [AC_DEFINE([$1], [1], [The core lets us $2.])
    $4])])
m4_define([IRGRIND_WRAP], [for symbol in $1; do PLUGIN_LDFLAGS="$PLUGIN_LDFLAGS -Wl,--wrap=$symbol"; done])

IRGRIND_CORE_FEATURE([HAVE_CORE_DISCARD], [discard translations], [vgPlain_discard_translations])
IRGRIND_CORE_FEATURE([HAVE_CORE_LOCK], [park threads],
  [vgPlain_release_BigLock vgPlain_acquire_BigLock vgPlain_is_exiting])
dwarf_hooks="vgModuleLocal_img_from_local_file vgModuleLocal_img_done vgModuleLocal_img_strcmp_c
  vgModuleLocal_read_debuginfo_dwarf3 vgModuleLocal_read_callframe_info_dwarf3
  vgPlain_record_ExeContext vgPlain_get_and_pp_StackTrace"
IRGRIND_CORE_FEATURE([HAVE_CORE_DWARF], [choose the DWARF that it reads],
  [$dwarf_hooks vgModuleLocal_img_get_some vgModuleLocal_canonicaliseCFI \
   vgModuleLocal_finish_CFSI_arrays], [IRGRIND_WRAP([$dwarf_hooks])])
IRGRIND_CORE_FEATURE([HAVE_CORE_IR_CHECK], [skip IR checks], [sanityCheckIRSB],
  [IRGRIND_WRAP([sanityCheckIRSB])])
IRGRIND_CORE_FEATURE([HAVE_CORE_VEX_CONTROL], [vary optimising], [vex_control LibVEX_Translate],
  [IRGRIND_WRAP([LibVEX_Translate])])
cleanups="cprop_BB do_deadcode_BB"
IRGRIND_CORE_FEATURE([HAVE_CORE_IR_CLEANUP], [skip IR clean-up], [$cleanups], [IRGRIND_WRAP([$cleanups])])
IRGRIND_CORE_FEATURE([HAVE_CORE_SIZES], [size its thread table and main stack],
  [vgPlain_split_up_argv vgPlain_clo_max_threads vgPlain_clo_main_stacksize \
   vgPlain_client_rlimit_stack], [IRGRIND_WRAP([vgPlain_split_up_argv])])
IRGRIND_CORE_FEATURE([HAVE_CORE_MEMORY], [advise the kernel on its memory],
  [vgPlain_am_mmap_anon_float_valgrind], [IRGRIND_WRAP([vgPlain_am_mmap_anon_float_valgrind])])
IRGRIND_CORE_FEATURE([HAVE_CORE_KILL_SELF], [see fatal signals], [vgPlain_kill_self],
  [IRGRIND_WRAP([vgPlain_kill_self])])
IRGRIND_CORE_FEATURE([HAVE_CORE_DEMANGLER], [demangle long names],
  [cplus_demangle_v3_callback vgPlain_clo_demangle vgModuleLocal_call_on_new_stack_0_1])
has_direct_engine=no
AS_IF([test "$valgrind_arch" = amd64], [
  hooked="vgPlain_sigaction vgPlain_discard_translations"
  IRGRIND_CORE_FEATURE([HAVE_DIRECT_ENGINE], [run code without VEX],
    [$hooked vgPlain_redir_do_lookup vgPlain_clo_smc_check vgPlain_clo_vgdb remote_connected],
    [IRGRIND_WRAP([$hooked]); has_direct_engine=yes])])
AM_CONDITIONAL([DIRECT_ENGINE], [test $has_direct_engine = yes])
rm -f core-symbols.log

AM_CONDITIONAL([ARCH_AMD64], [test "$valgrind_arch" = amd64])
