/* Splines through timed keys, and the rigid frames that ride on them. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <jansson.h>

#include <stdbool.h>

/* For a camera, its eye and target. For a model, its place and then its heading. */
typedef struct path_key {
    double time_s;
    double values[6];
} path_key;

/* It has a key or more, in order, and holds still before the first and after the last. */
typedef struct timed_path {
    path_key *keys;
    size_t count;
} timed_path;

typedef bool key_reader(json_t *object, path_key *key);

/* From the entry's "path", or else from the entry itself. It complains if it fails, and the caller
 * frees the keys in any case. */
bool read_path(json_t *entry, key_reader *read_key, timed_path *made);
bool copy_path(const path_key *keys, size_t count, timed_path *made);

path_key follow_path(const timed_path *track, double time_s);
/* Of its first three values. Where they stand still, it is the way that they last or next go. */
void heading_along(const timed_path *track, double time_s, double direction[3]);

/* Column-major, as the library takes it. */
typedef struct matrix {
    double at[16];
} matrix;

extern const matrix IDENTITY;

matrix product(matrix left, matrix right);
matrix rigid_inverse(matrix frame);
/* weight is 1 for a point and 0 for a direction. */
void apply(const matrix *map, const double given[3], double weight, double result[3]);
/* Its +Z is ahead, and its +X is level. */
matrix frame_facing(const double origin_m[3], const double ahead[3], const double up[3]);

#endif
