/* Catches files cut short, which assimp would read in part, hang on or crash on.
 * content must be followed by a zero byte. */
#ifndef EA_IO_TRUNCATION_H
#define EA_IO_TRUNCATION_H

#include "io/files.h"

bool ea_check_obj_ending(ea_job *job, ea_bytes content);
bool ea_check_ply_length(ea_job *job, ea_bytes content);
bool ea_check_stl_length(ea_job *job, ea_bytes content);

#endif
