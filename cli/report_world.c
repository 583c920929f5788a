/* The ledger, probes, stages and bake of a world. */
#include "report.h"

#include <inttypes.h>

json_t *with_figures(json_t *object, const figure *figures)
{
    for (; figures->name; figures++)
        json_object_set_new(object, figures->name, json_real(figures->value));
    return object;
}

figure_list probe_figures(const eaves_probe *probe)
{
    return (figure_list){{{"received_kg_m2", probe->received_kg_m2},
                          {"wetness", probe->wetness},
                          {"water_depth_m", probe->water_depth_m},
                          {"snow_kg_m2", probe->snow_kg_m2},
                          {"snow_depth_m", probe->snow_depth_m},
                          {"corrosion_um", probe->corrosion_m * 1e6},
                          {"dirt", probe->dirt},
                          {"rust", probe->rust},
                          {"patina", probe->patina},
                          {"moss", probe->moss},
                          {"cell_size_m", probe->cell_size_m}}};
}

figure_list ledger_figures(const eaves_ledger *ledger)
{
    return (figure_list){{{"fallen_kg", ledger->fallen_kg},
                          {"liquid_kg", ledger->liquid_kg},
                          {"absorbed_kg", ledger->absorbed_kg},
                          {"snow_kg", ledger->snow_kg},
                          {"evaporated_kg", ledger->evaporated_kg},
                          {"drained_kg", ledger->drained_kg},
                          {"sourced_kg", ledger->sourced_kg},
                          {"residual_kg", ledger->residual_kg}}};
}

eaves_status read_probe(run *state, size_t index, eaves_probe *probe)
{
    const point_request *where = &state->asked->probes[index];
    return eaves_world_probe(state->world, where->position_m,
                             is_given(where->amount) ? where->amount : 0, probe, &state->error);
}

static json_t *describe_seconds(const run *state)
{
    return with_figures(json_object(), (figure[]){{"load", state->seconds.load},
                                                  {"surface", state->seconds.surface},
                                                  {"ageing", state->seconds.ageing},
                                                  {"water", state->seconds.water},
                                                  {"output", state->seconds.output},
                                                  {0}});
}

/* NULL after a complaint. */
static json_t *describe_probes(run *state)
{
    json_t *probes = json_array();
    for (size_t i = 0; i < state->asked->probe_count; i++) {
        eaves_probe probe = eaves_probe_default();
        if (!succeeded(read_probe(state, i, &probe), &state->error)) {
            json_decref(probes);
            return NULL;
        }
        json_t *described =
            with_figures(json_pack("{s:s}", "material", probe.kind), probe_figures(&probe).at);
        json_t *covers = json_object();
        for (uint32_t j = 0; eaves_scene_substance_name(state->scene, j); j++)
            if (state->asked->prints_json || probe.covers[j] > 0)
                json_object_set_new(covers, eaves_scene_substance_name(state->scene, j),
                                    json_real(probe.covers[j]));
        json_object_set_new(described, "substances", covers);
        json_array_append_new(probes, described);
    }
    return probes;
}

static json_t *describe_substances(const run *state)
{
    json_t *substances = json_array();
    for (uint32_t i = 0; eaves_scene_substance_name(state->scene, i); i++) {
        eaves_substance_ledger ledger = eaves_substance_ledger_default();
        if (eaves_world_get_substance_ledger(state->world, i, &ledger, NULL) == EAVES_OK &&
            ledger.made_kg > 0)
            json_array_append_new(substances,
                                  json_pack("{s:s,s:f,s:f,s:f,s:f}", "name",
                                            eaves_scene_substance_name(state->scene, i), "made_kg",
                                            ledger.made_kg, "held_kg", ledger.held_kg, "lost_kg",
                                            ledger.lost_kg, "mean", ledger.mean_cover));
    }
    return substances;
}

static void append(json_t **list, json_t *item)
{
    *list = *list ? *list : json_array();
    json_array_append_new(*list, item);
}

bool note_stage(run *state, const char *path)
{
    eaves_world_info info = eaves_world_info_default();
    json_t *probes =
        succeeded(eaves_world_get_info(state->world, &info, &state->error), &state->error)
            ? describe_probes(state)
            : NULL;
    if (probes)
        append(&state->stages,
               json_pack("{s:f,s:o*,s:o}", "years", info.age_s / EAVES_SECONDS_PER_YEAR, "file",
                         path ? json_text(path) : NULL, "probes", probes));
    return probes != NULL;
}

void note_choice(void *user, const eaves_bake_choice *choice)
{
    run *state = user;
    const char *mode = eaves_bake_mode_name(choice->mode);
    if (!state->asked->prints_json && choice->mode == EAVES_BAKE_UNCHANGED)
        complain("'%s': %s, since %s", choice->material, mode, choice->reason);
    else if (!state->asked->prints_json)
        complain("'%s': %s at %ux%u, since %s", choice->material, mode, choice->width,
                 choice->height, choice->reason);
    if (choice->warning)
        complain("warning: '%s': %s", choice->material, choice->warning);
    append(&state->choices,
           json_pack("{s:o,s:s,s:s,s:s,s:i,s:i}", "material", json_text(choice->material), "mode",
                     mode, "reason", choice->reason, "sheet", choice->sheet, "width",
                     (int)choice->width, "height", (int)choice->height));
}

json_t *describe_world(run *state)
{
    eaves_error *error = &state->error;
    eaves_world_info info = eaves_world_info_default();
    eaves_ledger ledger = eaves_ledger_default();
    if (!succeeded(eaves_world_get_info(state->world, &info, error), error) ||
        !succeeded(eaves_world_get_ledger(state->world, &ledger, error), error))
        return NULL;
    json_t *probes = describe_probes(state);
    if (!probes)
        return NULL;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, eaves_world_state_hash(state->world));
    json_t *ageing =
        json_pack("{s:I,s:I,s:I}", "tons", (json_int_t)info.ton_count, "interactions",
                  (json_int_t)info.interaction_count, "rays", (json_int_t)info.ray_count);
    json_t *report = json_pack(
        "{s:i,s:I,s:f,s:f,s:s,s:o,s:o,s:o,s:o,s:O*,s:O*,s:o}", "format", 1, "cells",
        (json_int_t)info.cell_count, "area_m2", info.area_m2, "time_s", info.time_s, "state_hash",
        hash, "ledger", with_figures(json_object(), ledger_figures(&ledger).at), "ageing", ageing,
        "substances", describe_substances(state), "probes", probes, "stages", state->stages,
        "baked", state->choices, "seconds", describe_seconds(state));
    if (!report)
        complain("out of memory");
    return report;
}

bool report_world(run *state)
{
    json_t *report = has_report(state->asked) ? describe_world(state) : NULL;
    return !has_report(state->asked) || (report && print_report(state, report));
}
