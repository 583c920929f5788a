#include "settings.h"

#include "fields.h"
#include "option_table.h"

#include <stdlib.h>
#include <string.h>

static json_t *container_at(json_t *settings, const char *key, json_t *(*make)(void))
{
    json_t *earlier = json_object_get(settings, key);
    if (!earlier || json_is_string(earlier))
        json_object_set_new(settings, key, earlier ? json_pack("[O]", earlier) : make());
    return json_object_get(settings, key);
}

/* text is NULL for a switch. */
static void add_flag(json_t *settings, char key[KEY_BYTES], const char *text)
{
    const unsigned traits = traits_of_key(key);
    char path[PATH_MAX];
    if (text && traits & OPTION_NAMES_FILE &&
        (!(traits & OPTION_TAKES_WORD) || strpbrk(text, "./")) && realpath(text, path))
        text = path;
    if (!text) {
        json_object_set_new(settings, key, json_true());
    } else if (strcmp(key, "strength") == 0) {
        json_object_setn_new(container_at(settings, "strengths", json_object), text,
                             strcspn(text, "="), json_real(strtod(strchr(text, '=') + 1, NULL)));
    } else if (traits & (OPTION_HAS_PLURAL | OPTION_LISTS)) {
        if (traits & OPTION_HAS_PLURAL)
            memcpy(key + strlen(key), "s", 2);
        json_array_append_new(container_at(settings, key, json_array), json_string(text));
    } else {
        if (strcmp(key, "scale") == 0 || strcmp(key, "height") == 0)
            json_object_del(settings, strcmp(key, "scale") == 0 ? "height" : "scale");
        json_object_set_new(settings, key, json_string(text));
    }
}

static void add_typed(json_t *settings, const options *typed)
{
    char key[KEY_BYTES];
    const char *name;
    json_t *value;
    json_object_foreach (typed->config.root, name, value)
        if (!(traits_of_key(name) & OPTION_UNSAVED))
            json_object_set_new(settings, name, json_deep_copy(value));
    char **end = typed->arguments + typed->argument_count;
    for (char **word = typed->arguments; word < end; word++) {
        if (*word == typed->scene)
            continue;
        const char *equals = strchr(*word, '=');
        const bool has_next =
            word + 1 < end && word[1] != typed->scene && strncmp(word[1], "--", 2) != 0;
        respell_key(*word + strspn(*word, "-"), key);
        key[strcspn(key, "=")] = '\0';
        const char *text = equals ? equals + 1 : has_next ? *++word : NULL;
        if (!(traits_of_key(key) & OPTION_UNSAVED))
            add_flag(settings, key, text);
    }
    /* --cells has won over the config's key. */
    if (!is_given(typed->cell_m))
        json_object_del(settings, "cell");
}

static json_t *history_keys(const order *shown, double hour)
{
    const dials *set = &shown->set;
    const stage *scene = shown->scene;
    if (set->follows_plan)
        return json_pack("{sf sf sf}", "duration", duration_s(&scene->asked) + scene->shown_for_s,
                         "hour", hour, "years", set->years);
    return json_pack("{ss sf sf sf sf sf sf sf sf sf sf}", "weather", preset_names[set->preset],
                     "rain", set->rain_mm_h, "snow", set->snow_mm_h, "wind", set->wind_m_s,
                     "wind_from", set->wind_from_deg, "gust", set->gust_share, "temperature",
                     set->celsius, "humidity", set->humidity_pct, "duration", scene->falling_for_s,
                     "hour", hour, "years", set->years);
}

/* What the state holds must not be applied again. */
static json_t *state_keys(json_t *settings, const char *state_name)
{
    /* One short step tells the picture again where the rain lands. */
    static const double MOMENT_S = 1e-4;
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe (settings, next, key, value)
        if (traits_of_key(key) & OPTION_IN_STATE || strcmp(key, "showers") == 0)
            json_object_del(settings, key);
    return json_pack("{ss sf}", "restore", state_name, "duration", MOMENT_S);
}

json_t *settings_of(const order *shown, double hour, const char *state_name)
{
    const double *eye_m = shown->lens.eye_m;
    const double *target_m = shown->lens.target_m;
    const double cell_budget = shown->scene->asked.cell_budget;
    json_t *settings = json_pack("{si}", "format", 1);
    add_typed(settings, &shown->scene->typed);
    json_t *view = json_pack(
        "{sf ss so s[ffffff]}", "wetness", shown->set.wetness, "view", shown->set.view, "size",
        json_sprintf("%ux%u", shown->window_size.width, shown->window_size.height), "camera",
        eye_m[0], eye_m[1], eye_m[2], target_m[0], target_m[1], target_m[2]);
    if (is_given(cell_budget))
        json_object_set_new(view, "cells", json_integer((json_int_t)cell_budget));
    int failures = json_object_update_new(settings, state_name ? state_keys(settings, state_name)
                                                               : history_keys(shown, hour));
    failures |= json_object_update_new(settings, view);
    if (failures)
        json_decref(settings);
    return failures ? NULL : settings;
}
