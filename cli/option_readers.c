#include "option_readers.h"

#include "kinds.h"

#include <eaves/gpu.h>
#include <eaves/io.h>

#include <string.h>
#include <unistd.h>

bool as_switch(const option_row *row, argument given, options *asked)
{
    (void)given;
    *(bool *)field_of(row, asked) = true;
    return true;
}

bool as_text(const option_row *row, argument given, options *asked)
{
    *(const char **)field_of(row, asked) = given.text;
    return *given.text || refuse("%s needs a value that is not empty", given.option);
}

bool as_number(const option_row *row, argument given, options *asked)
{
    return read_number(given, row->lowest, row->highest, field_of(row, asked));
}

bool as_whole(const option_row *row, argument given, options *asked)
{
    return read_whole_number(given, row->lowest, row->highest, field_of(row, asked));
}

bool as_time(const option_row *row, argument given, options *asked)
{
    return read_duration_s(given, row->lowest, row->highest, field_of(row, asked));
}

bool as_seed(const option_row *row, argument given, options *asked)
{
    return read_seed(given, field_of(row, asked));
}

bool as_camera(const option_row *row, argument given, options *asked)
{
    const double *at = asked->camera_m;
    const bool is_name =
        *given.text && !strchr(given.text, ',') && !strchr("+-.0123456789", *given.text);
    asked->camera_name = is_name ? given.text : NULL;
    asked->camera_m[0] = NAN;
    if (is_name)
        return true;
    if (!read_list(given, row->value_name, 6, 6, asked->camera_m))
        return false;
    return at[0] != at[3] || at[1] != at[4] || at[2] != at[5] ||
           refuse("--camera needs an eye and a target that differ");
}

bool as_height_range(const option_row *row, argument given, options *asked)
{
    const double *range_m = asked->height_range_m;
    return read_list(given, row->value_name, 2, 2, asked->height_range_m) &&
           (range_m[0] <= range_m[1] || refuse("%s needs the lower height first", row->name));
}

static bool read_point(const option_row *row, argument given, size_t fewest, point_request *point)
{
    double numbers[4] = {0, 0, 0, NAN};
    const bool is_read = read_list(given, row->value_name, fewest, 4, numbers);
    *point = (point_request){{numbers[0], numbers[1], numbers[2]}, numbers[3]};
    return is_read && (!(numbers[3] < 0) || refuse("%s needs a last number of 0 or more, not %g",
                                                   given.option, numbers[3]));
}

bool as_probe(const option_row *row, argument given, options *asked)
{
    return read_point(row, given, 3, &asked->probes[asked->probe_count++]);
}

bool as_source(const option_row *row, argument given, options *asked)
{
    return read_point(row, given, 4, &asked->sources[asked->source_count++]);
}

bool as_drain(const option_row *row, argument given, options *asked)
{
    return read_point(row, given, 3, &asked->drains[asked->drain_count++]);
}

bool as_date(const option_row *row, argument given, options *asked)
{
    return read_date(given, field_of(row, asked));
}

bool as_picture_size(const option_row *row, argument given, options *asked)
{
    (void)row;
    return read_picture_size(given, &asked->width, &asked->height);
}

bool as_one_more(const option_row *row, argument given, options *asked)
{
    text_list *list = field_of(row, asked);
    list->at[list->count++] = given.text;
    return *given.text || refuse("%s needs a value that is not empty", given.option);
}

bool as_strength(const option_row *row, argument given, options *asked)
{
    const char *equals = strchr(given.text, '=');
    double strength;
    return (equals || refuse("%s takes %s, not '%s'", row->name, row->value_name, given.text)) &&
           read_number((argument){given.option, equals + 1}, 0, 1000, &strength) &&
           as_one_more(row, given, asked);
}

bool as_climate_wind(const option_row *row, argument given, options *asked)
{
    (void)row;
    asked->climate_wind_deg = NAN;
    asked->has_wind_from_all = strcmp(given.text, "all") == 0;
    return asked->has_wind_from_all || read_number(given, -720, 720, &asked->climate_wind_deg);
}

static const char *askable_mode_name(uint32_t mode)
{
    return mode < EAVES_BAKE_UNCHANGED ? eaves_bake_mode_name(mode) : NULL;
}

bool as_bake_mode(const option_row *row, argument given, options *asked)
{
    (void)row;
    return read_choice(given, askable_mode_name, &asked->bake_mode);
}

bool as_engine(const option_row *row, argument given, options *asked)
{
    (void)row;
    return read_choice(given, eaves_engine_name, &asked->engine);
}

bool as_mask_format(const option_row *row, argument given, options *asked)
{
    asked->writes_exr = strcmp(given.text, "exr") == 0;
    return asked->writes_exr || strcmp(given.text, "png") == 0 ||
           refuse("%s takes png or exr, not '%s'", row->name, given.text);
}

bool as_up_axis(const option_row *row, argument given, options *asked)
{
    asked->is_z_up = strcmp(given.text, "z") == 0;
    return asked->is_z_up || strcmp(given.text, "y") == 0 ||
           refuse("%s takes y or z, not '%s'", row->name, given.text);
}

bool as_backend(const option_row *row, argument given, options *asked)
{
    asked->steps_on_gpu = strcmp(given.text, "gpu") == 0;
    return asked->steps_on_gpu || strcmp(given.text, "cpu") == 0 ||
           refuse("%s takes cpu or gpu, not '%s'", row->name, given.text);
}

bool as_kind_rule(const option_row *row, argument given, options *asked)
{
    const char *equals = strrchr(given.text, '=');
    if (!equals || equals == given.text)
        return refuse("%s takes %s, not '%s'", row->name, row->value_name, given.text);
    kind_rule *rule = &asked->kind_rules[asked->kind_rule_count++];
    rule->glob = strndup(given.text, (size_t)(equals - given.text));
    rule->is_changed = strchr(equals, ',') != NULL;
    return (rule->glob || refuse("out of memory")) &&
           read_kind((argument){given.option, equals + 1},
                     json_object_get(asked->config.root, "kinds"), &rule->kind);
}

bool as_exposure(const option_row *row, argument given, options *asked)
{
    asked->exposure = strcmp(given.text, "auto") == 0  ? EAVES_EXPOSURE_AUTOMATIC
                      : strcmp(given.text, "off") == 0 ? EAVES_EXPOSURE_OFF
                                                       : EAVES_EXPOSURE_FIXED;
    return asked->exposure != EAVES_EXPOSURE_FIXED || as_number(row, given, asked);
}

bool as_bloom(const option_row *row, argument given, options *asked)
{
    asked->bloom = strcmp(given.text, "off") == 0 ? 0 : NAN;
    return strcmp(given.text, "off") == 0 || strcmp(given.text, "auto") == 0 ||
           as_number(row, given, asked);
}

bool as_frames(const option_row *row, argument given, options *asked)
{
    return read_whole_pair(given, row->value_name, ':', LAST_FRAME, asked->frames) &&
           (asked->frames[0] <= asked->frames[1] ||
            refuse("%s needs the earlier frame first", row->name));
}

bool as_shard(const option_row *row, argument given, options *asked)
{
    double pair[2] = {0, 0};
    if (!read_whole_pair(given, row->value_name, '/', LAST_FRAME, pair))
        return false;
    asked->shard = (uint32_t)pair[0];
    asked->shard_count = (uint32_t)pair[1];
    return pair[0] < pair[1] ||
           refuse("%s takes I/N with I from 0 to N - 1, not '%s'", row->name, given.text);
}

bool as_lapse(const option_row *row, argument given, options *asked)
{
    char number[64];
    snprintf(number, sizeof number, "%.*s", (int)strlen(given.text) - 1, given.text);
    asked->lapse_s = asked->lapse_years = NAN;
    return has_suffix(given.text, "y")
               ? read_number((argument){given.option, number}, 1e-6, 1000, &asked->lapse_years)
               : as_time(row, given, asked);
}

static const char *sound_name(uint32_t index)
{
    static const char *const names[] = {"all", "wind", "none", NULL};
    return names[index];
}

bool as_sound(const option_row *row, argument given, options *asked)
{
    return read_choice(given, sound_name, field_of(row, asked));
}

/* In the order of eaves_date_order. */
static const char *date_order_name(uint32_t index)
{
    static const char *const names[] = {"auto", "dmy", "mdy", "ymd", NULL};
    return names[index];
}

bool as_date_order(const option_row *row, argument given, options *asked)
{
    return read_choice(given, date_order_name, field_of(row, asked));
}

static const char *decimal_mark_name(uint32_t index)
{
    static const char *const names[] = {"auto", "point", "comma", NULL};
    return names[index];
}

bool as_decimal_mark(const option_row *row, argument given, options *asked)
{
    return read_choice(given, decimal_mark_name, field_of(row, asked));
}

static const char *auto_on_off_name(uint32_t index)
{
    static const char *const names[] = {"auto", "on", "off", NULL};
    return names[index];
}

bool as_auto_on_off(const option_row *row, argument given, options *asked)
{
    return read_choice(given, auto_on_off_name, field_of(row, asked));
}

/* In the order of eaves_effect's bits. */
static const char *effect_name(uint32_t bit)
{
    static const char *const names[] = {"precipitation", "splashes", "haze", "water", "ripples",
                                        "snow",          "films",    "flow", "sway",  NULL};
    return names[bit];
}

bool as_hidden_effect(const option_row *row, argument given, options *asked)
{
    (void)row;
    uint32_t bit;
    if (!read_choice(given, effect_name, &bit))
        return false;
    asked->hidden_effects |= 1u << bit;
    return true;
}

static bool names_a_file(const char *text)
{
    return strpbrk(text, "./") || access(text, F_OK) == 0;
}

bool as_weather(const option_row *row, argument given, options *asked)
{
    eaves_error error;
    eaves_weather_def def = eaves_weather_def_default();
    const eaves_status status = eaves_weather_preset(given.text, &def, &error);
    asked->weather_is_file = status != EAVES_OK && names_a_file(given.text);
    return (asked->weather_is_file || succeeded(status, &error)) && as_text(row, given, asked);
}

bool as_climate(const option_row *row, argument given, options *asked)
{
    eaves_error error;
    eaves_climate_def def = eaves_climate_def_default();
    const eaves_status status = eaves_climate_preset(given.text, &def, &error);
    return (names_a_file(given.text) || succeeded(status, &error)) && as_text(row, given, asked);
}
