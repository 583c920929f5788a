/* What one iteration's years do to each cell, given the water that passed it. The loss of metal in
 * the open is published; how it scales with shelter, and all else here, is our own model. */
#include "ageing/run.h"
#include "laws/water.h"

enum { MOST_KINDS = 256, MOST_REACTIONS = 64 };
static const float REFERENCE_RAIN_KG_M2_YEAR = 800;
static const float SHELTERED_LOSS_SHARE = 0.35f; /* Dew and humid air still get there. */
static const float WETTING_CATCHMENT_M = 0.35f;
static const float SCOURING_CATCHMENT_M = 4;

typedef struct block_sums {
    double made_kg[EA_MOST_SUBSTANCES];
    double offered_kg[EA_MOST_CARRIED];
} block_sums;

typedef struct reactor {
    ea_run *run;
    uint32_t kind_metals[MOST_KINDS];
    float open_loss_um[MOST_KINDS]; /* Since the run began. */
    uint32_t reaction_metals[MOST_REACTIONS], reaction_substances[MOST_REACTIONS];
    float rain_ratio, dust_kg_m2, growing_years;
    block_sums *sums;
} reactor;

/* Paint fails in patches, at a spread of ages round its life, and sooner where rain beats on it.
 * A rivulet counts for little: it stains sound paint, and does not strip it. */
static float bare_share(const ea_run *run, uint32_t cell, float years, float wetness)
{
    const float life_years = ea_cell_kind(run->surface, cell)->paint_life_years;
    if (life_years == 0)
        return 1;
    const ea_vec3 point = ea_skew(run->surface->positions[cell]);
    const float weakness = 0.7f * ea_value_noise(ea_scale(point, 1 / 0.37f)).value +
                           0.4f * ea_value_noise(ea_scale(point, 1 / 0.09f)).value;
    const float beating = 0.42f + 0.3f * ea_min(run->rain_shares[cell], 1) + 0.1f * wetness;
    const float wear = years * beating * expf(0.9f * weakness) / life_years;
    return 1 - expf(-0.35f * wear * wear * wear * wear);
}

static float corrode(const reactor *react, uint32_t cell, float wetness)
{
    ea_run *run = react->run;
    const uint8_t kind = run->surface->kinds[cell];
    if (react->kind_metals[kind] == EA_NONE)
        return 0;
    const float years = (float)(run->start_years + run->step_years * (run->iteration + 1));
    const float loss_um = react->open_loss_um[kind] * ea_mix(SHELTERED_LOSS_SHARE, 1, wetness) *
                          bare_share(run, cell, years, wetness);
    const float gain_um = ea_max(loss_um - run->own_loss_um[cell], 0);
    run->own_loss_um[cell] += gain_um;
    run->age->metal_lost_um[cell] += gain_um;
    return gain_um;
}

static float strength_of(const reactor *react, uint32_t reaction, uint32_t cell, float lost_um)
{
    const ea_surface *surface = react->run->surface;
    const ea_kind *kind = ea_cell_kind(surface, cell);
    const ea_vec3 normal = surface->normals[cell];
    const float openness = ea_saturate(surface->sky_views[cell] + surface->bounce_views[cell]);
    switch (react->run->age->chemistry.reactions[reaction].cause) {
    case EA_CAUSE_METAL_LOSS:
        return react->reaction_metals[reaction] == react->kind_metals[surface->kinds[cell]]
                   ? lost_um
                   : 0;
    case EA_CAUSE_DUST:
        /* It settles on ledges, clings to rough faces, and gathers where the air is slack. */
        return react->dust_kg_m2 * kind->permanence * (0.45f + 0.55f * ea_max(normal.y, 0)) *
               (0.35f + 0.65f * kind->porosity) * (1.5f - openness) * ea_saturate(10 * openness);
    case EA_CAUSE_DAMP_SHADE: {
        const float sunniness =
            surface->sky_views[cell] * ea_saturate(0.35f + 0.6f * normal.y + 0.55f * normal.z);
        const float shade = ea_saturate(1 - 1.1f * sunniness);
        return react->growing_years * kind->fertility * kind->permanence *
               ea_mix(0.09f, 1, shade * shade) * (0.4f + 0.6f * ea_max(normal.y, 0));
    }
    }
    return 0;
}

/* Solves stock' = supply - rate * stock over the step, so that its length does not matter. */
static void wash(const reactor *react, uint32_t cell, float washing_years, const float *made_kg_m2,
                 const float *runoff_kg_m2, block_sums *sums)
{
    const ea_run *run = react->run;
    const ea_kind *kind = ea_cell_kind(run->surface, cell);
    ea_counter *counter = &run->counters[cell];
    for (uint32_t slot = 0; slot < run->carried_count; slot++) {
        const uint32_t substance = run->carried[slot];
        const ea_substance *row = &run->age->chemistry.substances[substance];
        float *stock_kg_m2 = &run->age->stocks_kg_m2[substance][cell];
        const float washings = ea_max(row->wash_per_year * washing_years, 1e-2f);
        const float old_left = washing_years > 0 ? expf(-washings) : 1;
        const float new_left = washing_years > 0 ? (1 - old_left) / washings : 1;
        const float old_kg_m2 = *stock_kg_m2 - made_kg_m2[substance];
        const float left_kg_m2 = ea_max(
            old_kg_m2 * old_left + (made_kg_m2[substance] - runoff_kg_m2[substance]) * new_left, 0);
        const float offered_kg =
            ea_max(*stock_kg_m2 - left_kg_m2, 0) * run->surface->areas_m2[cell];
        counter->offers[slot] = washing_years > 0 ? offered_kg : 0;
        sums->offered_kg[slot] += counter->offers[slot];
        *stock_kg_m2 = washing_years > 0 ? left_kg_m2 : *stock_kg_m2;
        const float grip = (0.12f + 0.88f * kind->porosity) * kind->permanence;
        counter->keeps[slot] =
            new_left * ea_min(grip * ea_cell_size_m(run->surface, cell) / row->travel_m, 0.5f);
    }
}

static void react_cell(const reactor *react, uint32_t cell, block_sums *sums)
{
    ea_run *run = react->run;
    const ea_chemistry *chemistry = &run->age->chemistry;
    const int64_t water = run->passed_water[cell];
    const float catchment_m = (float)((double)water / EA_WHOLE_UNITS * run->catchment_m2) /
                              ea_cell_size_m(run->surface, cell);
    run->catchments_m[cell] +=
        (catchment_m - run->catchments_m[cell]) / (float)(run->iteration + 1);
    const float direct = run->rain_shares[cell];
    const float wetness = ea_min(
        1.04f * (1 - expf(-3.3f * direct * direct - run->catchments_m[cell] / WETTING_CATCHMENT_M)),
        1);
    const float lost_um = corrode(react, cell, wetness);

    float made_kg_m2[EA_MOST_SUBSTANCES] = {0};
    float runoff_kg_m2[EA_MOST_SUBSTANCES] = {0};
    for (uint32_t index = 0; index < chemistry->reaction_count; index++) {
        const ea_reaction *reaction = &chemistry->reactions[index];
        float amount_kg_m2 = reaction->yield * strength_of(react, index, cell, lost_um);
        if (amount_kg_m2 == 0)
            continue;
        if (reaction->wetness_power != 0)
            amount_kg_m2 *= powf(wetness, reaction->wetness_power);
        const uint32_t substance = react->reaction_substances[index];
        made_kg_m2[substance] += amount_kg_m2;
        runoff_kg_m2[substance] += amount_kg_m2 * reaction->runoff_share;
        run->age->stocks_kg_m2[substance][cell] += amount_kg_m2;
        sums->made_kg[substance] += (double)amount_kg_m2 * run->surface->areas_m2[cell];
    }
    const float washing = direct + ea_min(run->catchments_m[cell] / SCOURING_CATCHMENT_M, 0.5f);
    wash(react, cell, water > 0 ? washing * react->rain_ratio * (float)run->step_years : 0,
         made_kg_m2, runoff_kg_m2, sums);
}

static void react_cells(void *data, ea_range range)
{
    const reactor *react = data;
    block_sums sums = {{0}, {0}};
    for (uint32_t cell = range.begin; cell < range.end; cell++)
        if (!react->run->surface->is_buried[cell])
            react_cell(react, cell, &sums);
    react->sums[range.block] = sums;
}

static void read_climate(reactor *react)
{
    const ea_run *run = react->run;
    const eaves_climate_def *climate = &run->climate;
    const ea_chemistry *chemistry = &run->age->chemistry;
    const ea_kinds kinds = run->surface->placement->scene->kinds;
    const float mg_day_per_kg_s = 86400e6f;
    const float celsius = climate->air_temperature_k - EA_FREEZING_K;
    const float end_years = (float)(run->start_years + run->step_years * (run->iteration + 1));
    for (uint32_t kind = 0; kind < kinds.count; kind++) {
        react->kind_metals[kind] = ea_find_metal(chemistry, kinds.at[kind].metal);
        if (react->kind_metals[kind] == EA_NONE)
            continue;
        const ea_dose_response law = chemistry->metals[react->kind_metals[kind]].law;
        react->open_loss_um[kind] =
            ea_first_year_loss_um(law, celsius, climate->relative_humidity * 100,
                                  climate->so2_kg_m2_s * mg_day_per_kg_s,
                                  climate->chloride_kg_m2_s * mg_day_per_kg_s) *
            (ea_loss_growth(end_years, law.time_exponent) -
             ea_loss_growth((float)run->start_years, law.time_exponent));
    }
    for (uint32_t index = 0; index < chemistry->reaction_count; index++) {
        react->reaction_metals[index] = ea_find_metal(chemistry, chemistry->reactions[index].metal);
        react->reaction_substances[index] =
            ea_find_substance(chemistry, chemistry->reactions[index].substance);
    }
    react->rain_ratio =
        (float)(climate->rain_kg_m2_s * EAVES_SECONDS_PER_YEAR) / REFERENCE_RAIN_KG_M2_YEAR;
    react->dust_kg_m2 = (float)(climate->dust_kg_m2_s * EAVES_SECONDS_PER_YEAR * run->step_years);
    react->growing_years = (float)run->step_years *
                           ea_smoothstep(0.55f, 0.9f, climate->relative_humidity) *
                           ea_smoothstep(-6, 16, celsius);
}

/* Turns each cell's offer from kilograms into units for each unit of water that passes. */
static void price_offers(void *data, ea_range range)
{
    const ea_run *run = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        const double water = (double)run->passed_water[cell];
        float *offers = run->counters[cell].offers;
        for (uint32_t slot = 0; slot < run->carried_count; slot++)
            if (offers[slot] > 0)
                offers[slot] = (float)(offers[slot] / (run->kg_per_unit[slot] * water));
    }
}

bool ea_react(ea_run *run)
{
    const uint32_t count = run->surface->cell_count;
    const size_t block_count = ea_block_count(count, EA_CELL_BLOCK);
    reactor react = {.run = run, .sums = EA_NEW(run->job, &run->scratch, block_sums, block_count)};
    read_climate(&react);
    if (!react.sums ||
        !ea_parallel_for(run->job, "reactions", count, EA_CELL_BLOCK, react_cells, &react))
        return false;
    memset(run->kg_per_unit, 0, sizeof run->kg_per_unit);
    for (size_t block = 0; block < block_count; block++) {
        for (uint32_t substance = 0; substance < EA_MOST_SUBSTANCES; substance++)
            run->age->made_kg[substance] += react.sums[block].made_kg[substance];
        for (uint32_t slot = 0; slot < EA_MOST_CARRIED; slot++)
            run->kg_per_unit[slot] += react.sums[block].offered_kg[slot] / EA_WHOLE_UNITS;
    }
    ea_release(&run->scratch, react.sums);
    return ea_parallel_for(run->job, NULL, count, EA_CELL_BLOCK, price_offers, run);
}
