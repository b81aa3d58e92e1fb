/* Each function executes 2n + 1 instructions. */
#ifndef WORK_H
#define WORK_H

#ifdef __cplusplus
extern "C" {
#endif

void checksum(long n);
void scan(long n);
void set_up(long n);

extern const long checksum_rounds;

#ifdef __cplusplus
}
#endif

#endif
