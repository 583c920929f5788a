/* Reads an object of a config into a def, by a table of its fields. */
#ifndef CLI_FIELDS_H
#define CLI_FIELDS_H

#include <jansson.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum field_type {
    FIELD_OTHER, /* Known, but the caller reads it. */
    FIELD_NUMBER,
    FIELD_SWITCH,
    FIELD_TEXT, /* Borrowed from the config. null clears it. */
    FIELD_COLOR,
    FIELD_VECTOR,
    FIELD_POINT, /* This and the rest are in doubles. */
    FIELD_DOUBLE,
    FIELD_PAIR
} field_type;

/* A table ends with a NULL key. */
typedef struct field {
    const char *key;
    field_type type;
    size_t offset;
    double to_si;
} field;

/* Each complains and returns false if it cannot. `what` names the list that the object is in. */
bool read_fields(const char *what, json_t *object, const field *fields, void *def);
/* The same, but with has_others it passes over keys that are not in the table. */
bool read_some_fields(const char *what, json_t *object, const field *fields, void *def,
                      bool has_others);
bool read_field(const char *what, field wanted, const json_t *value, void *def);

bool check_keys(const char *what, json_t *object, const field *fields);

enum { KEY_BYTES = 64 };

/* In lower case, and with '_' for '-' and ' '. */
void respell_key(const char *name, char key[KEY_BYTES]);
/* What is not an object is left as it is. Complains if two keys become one. */
bool respell_keys(json_t *object);

/* "#rrggbb". */
bool read_hex_color(const char *text, uint32_t *rgb);

/* True of a key that is absent. The library would refuse these too, but in its own names and units.
 */
bool is_in_range(const char *list, const json_t *entry, const char *key, double lowest,
                 double highest);

#endif
