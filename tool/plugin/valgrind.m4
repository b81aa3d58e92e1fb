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

dnl The least tool shows whether Valgrind's libraries can be used at all, and how.
cat >conftest.c <<'END'
#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>
static void start(void) {}
static void finish(Int status) {}
static IRSB *instrument(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
    const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word, IRType host_word)
{ return block; }
static void describe(void)
{
    VG_(details_name)("stub");
    VG_(details_description)("");
    VG_(details_copyright_author)("");
    VG_(details_bug_reports_to)("");
    VG_(basic_tool_funcs)(start, instrument, finish);
}
VG_DETERMINE_INTERFACE_VERSION(describe)
END
link_stub() {
  $CC $PLUGIN_CPPFLAGS -fno-stack-protector -fno-pie conftest.c $PLUGIN_LDFLAGS "$[@]" $PLUGIN_LIBS -o conftest
}
m4_define([IRGRIND_UNUSABLE], [AC_MSG_ERROR([$1; config.log has the messages.
Some distributions strip the code from Valgrind's libraries, as Fedora does. Install another
Valgrind, from its source or with
  micromamba create --prefix DIR --channel conda-forge valgrind
and give configure PKG_CONFIG_PATH=DIR/lib/pkgconfig])])

AC_MSG_CHECKING([whether a tool links])
AS_IF([link_stub -fno-lto 2>&AS_MESSAGE_LOG_FD], [links=yes; PLUGIN_LDFLAGS="$PLUGIN_LDFLAGS -fno-lto"],
  [link_stub 2>&AS_MESSAGE_LOG_FD], [links="only with LTO"], [links=no])
AC_MSG_RESULT([$links])
AS_IF([test "$links" = no],
  [IRGRIND_UNUSABLE([no tool can be linked with the libraries in $valgrind_libdir/valgrind])])
AS_IF([test "$cross_compiling" != yes], [
  AC_MSG_CHECKING([whether it runs])
  AS_IF([VALGRIND_OPTS= VALGRIND_LIB=$VALGRIND_LIBEXEC VALGRIND_LAUNCHER=$VALGRIND_BINDIR/valgrind \
         ./conftest --command-line-only=yes --tool=stub --vgdb=no true >&AS_MESSAGE_LOG_FD 2>&1],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     IRGRIND_UNUSABLE([a tool that is linked with Valgrind $VALGRIND_VERSION cannot run `true` here])])])

AC_CHECK_TOOL([NM], [nm], [nm])
AC_ARG_ENABLE([private-core], [AS_HELP_STRING([--disable-private-core],
  [use only Valgrind's public interface: slower, and without the threads lever])])
$NM "$valgrind_libdir/valgrind/libcoregrind-$VALGRIND_PLATFORM.a" \
    "$valgrind_libdir/valgrind/libvex-$VALGRIND_PLATFORM.a" >conftest.symbols 2>/dev/null

dnl A wrap works if the core then calls the wrapper, which the stub lacks. LTO may have inlined the
dnl function in some of its callers, and no link can show that it has not.
can_wrap() {
  test "$links" = yes || return
  link_stub $wraps >conftest.wraps 2>&1
  for symbol; do
    grep -q "__wrap_$symbol\>" conftest.wraps || return
  done
}

dnl IRGRIND_CORE_FEATURE(MACRO, WHAT, SYMBOLS-USED, [SYMBOLS-WRAPPED]): see util/private_core.h.
dnl Leaves yes or no in $found.
AC_DEFUN([IRGRIND_CORE_FEATURE], [
  AC_MSG_CHECKING([whether the core lets us $2])
  found=${enable_private_core:-yes} wraps=
  for symbol in $3 $4; do
    grep -q " [[BCDT]] $symbol\$" conftest.symbols || found=no
  done
  m4_ifval([$4], [wraps=$(printf ' -Wl,--wrap=%s' $4); test $found = yes && can_wrap $4 || found=no])
  AC_MSG_RESULT([$found])
  AS_IF([test $found = yes], [
    AC_DEFINE([$1], [1], [The core lets us $2.])
    PLUGIN_WRAPS=$PLUGIN_WRAPS$wraps])])
AC_SUBST([PLUGIN_WRAPS])

IRGRIND_CORE_FEATURE([HAVE_CORE_DISCARD], [discard translations], [vgPlain_discard_translations])
IRGRIND_CORE_FEATURE([HAVE_CORE_LOCK], [park threads],
  [vgPlain_release_BigLock vgPlain_acquire_BigLock vgPlain_is_exiting])
IRGRIND_CORE_FEATURE([HAVE_CORE_DWARF], [choose the DWARF that it reads],
  [vgModuleLocal_img_get_some vgModuleLocal_canonicaliseCFI vgModuleLocal_finish_CFSI_arrays],
  [vgModuleLocal_img_from_local_file vgModuleLocal_img_done vgModuleLocal_img_strcmp_c \
   vgModuleLocal_read_debuginfo_dwarf3 vgModuleLocal_read_callframe_info_dwarf3 \
   vgPlain_record_ExeContext vgPlain_get_and_pp_StackTrace])
IRGRIND_CORE_FEATURE([HAVE_CORE_IR_CHECK], [skip IR checks], [], [sanityCheckIRSB])
IRGRIND_CORE_FEATURE([HAVE_CORE_VEX_CONTROL], [control translation], [vex_control], [LibVEX_Translate])
IRGRIND_CORE_FEATURE([HAVE_CORE_IR_CLEANUP], [skip IR clean-up], [], [cprop_BB do_deadcode_BB])
IRGRIND_CORE_FEATURE([HAVE_CORE_SIZES], [size its thread table and main stack],
  [vgPlain_clo_max_threads vgPlain_clo_main_stacksize vgPlain_client_rlimit_stack],
  [vgPlain_split_up_argv])
IRGRIND_CORE_FEATURE([HAVE_CORE_MEMORY], [spare it page faults], [vgPlain_get_ThreadState],
  [vgPlain_am_mmap_anon_float_valgrind vgPlain_init_Threads vgPlain_scheduler_init_phase1 \
   vgPlain_alloc_ThreadState])
IRGRIND_CORE_FEATURE([HAVE_CORE_MKSTEMP], [name its temporary files], [], [vgPlain_mkstemp])
IRGRIND_CORE_FEATURE([HAVE_CORE_KILL_SELF], [see fatal signals], [], [vgPlain_kill_self])
IRGRIND_CORE_FEATURE([HAVE_CORE_DEMANGLER], [demangle long names],
  [cplus_demangle_v3_callback vgPlain_clo_demangle vgModuleLocal_call_on_new_stack_0_1])
found=no
AS_IF([test "$valgrind_arch" = amd64], [
  IRGRIND_CORE_FEATURE([HAVE_DIRECT_ENGINE], [run code without VEX],
    [vgPlain_redir_do_lookup vgPlain_clo_smc_check vgPlain_clo_vgdb remote_connected],
    [vgPlain_sigaction vgPlain_discard_translations])])
AM_CONDITIONAL([DIRECT_ENGINE], [test $found = yes])
rm -f conftest*

AM_CONDITIONAL([ARCH_AMD64], [test "$valgrind_arch" = amd64])
