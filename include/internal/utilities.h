/* What the libraries lend to the eaves program. It is not installed, and is no part of the API:
 * these symbols are bound to one release. */
#ifndef EAVES_INTERNAL_UTILITIES_H
#define EAVES_INTERNAL_UTILITIES_H

#include <eaves/base.h>

/* For suggesting what was meant: whichever of two known names is nearer to a mistyped one. On a
 * tie it is the first, unless that is NULL. */
EAVES_API const char *eaves_internal_nearer_name(const char *typed, const char *first,
                                                 const char *second);

/* The rest are in eaves-io. */

/* Turns a text file's bytes into a string, as the readers here do: UTF-16 with a byte-order mark
 * becomes UTF-8, and the mark is dropped. text needs room for 2 * size + 1 bytes. */
EAVES_API eaves_status eaves_internal_decode_text(const void *bytes, size_t size, char *text,
                                                  eaves_error *error);

EAVES_API eaves_status eaves_internal_write_whole_file(const char *path, const void *bytes,
                                                       size_t size, eaves_error *error);

/* With any above it that are missing. */
EAVES_API eaves_status eaves_internal_make_folder(const char *path, eaves_error *error);

/* Fails as a write to path would, so that a long run can fail before it starts. */
EAVES_API eaves_status eaves_internal_check_writable(const char *path, eaves_error *error);

/* Whether the file is there, runs to its end, and is an eaves_layer_def's with this note. */
EAVES_API bool eaves_internal_layer_has_note(const char *path, const char *note);

#endif
