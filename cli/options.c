#include "options.h"

#include "digest.h"
#include "option_readers.h"

#include <eaves/world.h>
#include <internal/utilities.h>

#include <stdlib.h>
#include <string.h>

/* A config may serve several commands, so each takes from it only what applies. */
static bool is_for_another_command(const options *asked, const char *word)
{
    const size_t length = strcspn(word, "=");
    const bool is_picture_size = strchr(word, 'x') != NULL;
    if (strncmp(word, "--size=", length + 1) == 0)
        return !(asked->command & (is_picture_size ? COMMANDS_THAT_DRAW : COMMAND_BAKE));
    for (const option_row *row = OPTIONS; row->name; row++)
        if (strncmp(long_name(row), word, length) == 0 && !long_name(row)[length])
            return !(row->flags & asked->command);
    return false;
}

static const option_row *find_option(const options *asked, const char *name)
{
    bool is_known = false;
    const char *nearest = NULL;
    for (const option_row *row = OPTIONS; row->name; row++) {
        if (strcmp(row->name, name) == 0 && row->flags & asked->command)
            return row;
        is_known |= strcmp(row->name, name) == 0;
        if (row->flags & asked->command)
            nearest = eaves_internal_nearer_name(name, nearest, long_name(row));
    }
    if (is_known)
        complain("'%s' does not take %s", asked->command_name, name);
    else
        complain("unknown option '%s'; the nearest is '%s'; see 'eaves %s --help'", name, nearest,
                 asked->command_name);
    return NULL;
}

/* Takes "--name value" or "--name=value", and moves *next past it. */
static bool read_option(options *asked, char ***next, char **end)
{
    const char *word = *(*next)++;
    const char *equals = strchr(word, '=');
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const option_row *row = find_option(asked, strcmp(name, "--output") == 0 ? "-o" : name);
    if (!row)
        return false;
    const char *value = equals ? equals + 1 : row->value_name && *next < end ? **next : "";
    asked->digests[row - OPTIONS] =
        digest_bytes(asked->digests[row - OPTIONS], value, strlen(value) + 1);
    if (!row->value_name)
        return equals ? refuse("%s takes no value", name) : row->read(row, (argument){0}, asked);
    if (!equals && *next == end)
        return refuse("%s needs a value: %s", name, row->value_name);
    return row->read(row, (argument){row->name, equals ? equals + 1 : *(*next)++}, asked);
}

static const char *config_path_among(int count, char **arguments)
{
    const char *path = NULL;
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--config") == 0 && i + 1 < count)
            path = arguments[i + 1];
        else if (strncmp(arguments[i], "--config=", strlen("--config=")) == 0)
            path = arguments[i] + strlen("--config=");
    }
    return path;
}

static bool is_list(const option_row *row)
{
    return row->read == as_one_more || row->read == as_strength;
}

static bool set_defaults(options *asked, size_t word_count)
{
    asked->kind_rules = calloc(word_count + 1, sizeof(kind_rule));
    asked->probes = calloc(word_count + 1, sizeof(point_request));
    asked->sources = calloc(word_count + 1, sizeof(point_request));
    asked->drains = calloc(word_count + 1, sizeof(point_request));
    asked->seed = eaves_world_def_default().seed;
    asked->climate = "temperate";
    asked->height_range_m[0] = asked->height_range_m[1] = NAN;
    asked->frames[0] = asked->frames[1] = asked->lapse_s = asked->lapse_years = NAN;
    asked->camera_m[0] = asked->climate_wind_deg = asked->exposure_ev = asked->bloom = NAN;
    for (const option_row *row = OPTIONS; row->name; row++) {
        text_list *list = is_list(row) ? field_of(row, asked) : NULL;
        if (list && !(list->at = calloc(word_count + 1, sizeof *list->at)))
            return refuse("out of memory");
    }
    for (const option_row *row = OPTIONS; row->name; row++)
        if (row->read == as_number || row->read == as_whole || row->read == as_time)
            *(double *)field_of(row, asked) = NAN;
    return (asked->kind_rules && asked->probes && asked->sources && asked->drains) ||
           refuse("out of memory");
}

static bool read_config_words(options *asked, const char *path)
{
    for (int i = 0; i < asked->config.count; i++) {
        char **word = &asked->config.at[i];
        set_complaint_subject(path);
        const bool is_valid =
            is_for_another_command(asked, *word) || read_option(asked, &word, word + 1);
        set_complaint_subject(NULL);
        if (!is_valid)
            return false;
    }
    return true;
}

/* A page has a slider of age, which needs some to show. */
static void imply_page_stages(options *asked)
{
    if (!asked->web_path || asked->compose_path)
        return;
    if (!is_given(asked->years) && !asked->restore_path)
        asked->years = 30;
    asked->are_stages_for_page = !is_given(asked->stages) && asked->years > 0;
    if (asked->are_stages_for_page)
        asked->stages = 4;
}

outcome read_options(command chosen, const char *name, int count, char **arguments, options *asked)
{
    *asked = (options){
        .command = chosen, .command_name = name, .argument_count = count, .arguments = arguments};
    const char *config_path = config_path_among(count, arguments);
    if ((config_path && !read_config(config_path, &asked->config)) ||
        !set_defaults(asked, (size_t)count + (size_t)asked->config.count) ||
        !read_config_words(asked, config_path))
        return OUTCOME_FAILED;

    const options configured = *asked;
    asked->scale = asked->height_m = asked->cell_m = asked->cell_budget = NAN;
    bool is_valid = true;
    for (char **next = arguments, **end = arguments + count; is_valid && next < end;) {
        if (**next == '-')
            is_valid = read_option(asked, &next, end);
        else if (asked->scene)
            is_valid = refuse("one scene at a time: got '%s' and '%s'", asked->scene, *next);
        else
            asked->scene = *next++;
    }
    /* Of two ways to say one thing, either flag wins over both keys. */
    if (!is_given(asked->scale) && !is_given(asked->height_m)) {
        asked->scale = configured.scale;
        asked->height_m = configured.height_m;
    }
    if (!is_given(asked->cell_m) && !is_given(asked->cell_budget)) {
        asked->cell_m = configured.cell_m;
        asked->cell_budget = configured.cell_budget;
    }
    imply_page_stages(asked);
    return is_valid && check_options(asked) ? OUTCOME_DONE : OUTCOME_BAD_USAGE;
}

void free_options(options *asked)
{
    for (size_t i = 0; i < asked->kind_rule_count; i++)
        free(asked->kind_rules[i].glob);
    for (const option_row *row = OPTIONS; row->name; row++)
        if (is_list(row))
            free(((text_list *)field_of(row, asked))->at);
    free(asked->kind_rules);
    free(asked->probes);
    free(asked->sources);
    free(asked->drains);
    free_config(&asked->config);
}
