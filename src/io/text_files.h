/* Text files, as UTF-8. */
#ifndef EA_IO_TEXT_FILES_H
#define EA_IO_TEXT_FILES_H

#include "io/files.h"

/* The most that a gzip file may hold. */
#define EA_MOST_UNZIPPED_BYTES ((size_t)1 << 30)

/* As eaves_internal_decode_text, of a file that may be gzipped. The text is a block of the heap,
 * and ends with its only zero. NULL on failure. */
char *ea_read_text(ea_job *job, ea_heap *heap, const char *path);

#endif
