/* The program that finds source lines for the plugin, where Valgrind cannot read the DWARF. It lies
 * beside the plugin, and is the command under another name.
 *
 * It reads all of its input before it writes. A line "object BUILD-ID PATH", with `-` for no build
 * id, says whose link-time addresses follow, each a line of "0x" and hex digits. For each address
 * it writes "LINE FILE", or "LINE" alone if the file is the one that it last wrote. Line 0 is
 * unknown. */
#ifndef IRGRIND_PROTOCOL_LINE_HELPER_H
#define IRGRIND_PROTOCOL_LINE_HELPER_H

#define LINE_HELPER_NAME "irgrind-lines"
#define LINE_HELPER_OBJECT "object "

#endif
