/* Ctrl-C and SIGTERM. Work stops at its next report of progress; if that is slow to come, the
 * program removes its drafts and ends without it. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdbool.h>

/* Before any other thread starts. */
void watch_for_interrupts(void);
bool is_interrupted(void);
/* By the same signal, so that a calling script stops too. */
void end_if_interrupted(void);

#endif
