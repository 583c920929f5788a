#include "water/water.h"
#include "base/parallel.h"

typedef struct step {
    ea_water *water;
    const ea_surface *surface;
    const ea_forcing *forcing;
    const ea_exposure *exposure;
} step;

bool ea_water_create(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_water *water)
{
    const uint32_t count = surface->cell_count;
    *water = (ea_water){
        .film = EA_NEW(job, heap, int64_t, count),
        .absorbed = EA_NEW(job, heap, int64_t, count),
        .received_kg_m2 = EA_NEW(job, heap, double, count),
        .block_flows = EA_NEW(job, heap, ea_water_flows, ea_block_count(count, EA_CELL_BLOCK))};
    return ea_ok(job);
}

/* Not negative. The cap is far above any step's rain, and shows in the residual if it is met. */
static int64_t to_units(double kg_m2)
{
    return (int64_t)((kg_m2 < 4e6 ? kg_m2 : 4e6) * EA_UNITS_PER_KG_M2 + 0.5);
}

static int64_t take(int64_t *store, int64_t wanted)
{
    const int64_t taken = wanted < *store ? wanted : *store;
    *store -= taken;
    return taken;
}

static void step_cells(void *data, ea_range range)
{
    const step *state = data;
    const ea_surface *surface = state->surface;
    ea_water *water = state->water;
    const float step_s = (float)state->forcing->step_s;
    const double rain_kg_m2 = state->forcing->rain_kg_m2_s * state->forcing->step_s;
    const float drying_kg_m2 = state->forcing->evaporation_kg_m2_s * step_s;
    ea_water_flows flows = {0};
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        const double caught_kg_m2 = rain_kg_m2 * ea_exposure_at(state->exposure, surface, cell);
        int64_t film = water->film[cell] + to_units(caught_kg_m2);
        int64_t absorbed = water->absorbed[cell];
        if (caught_kg_m2 == 0 && film == 0 && absorbed == 0)
            continue;
        const ea_kind *kind = ea_cell_kind(surface, cell);
        const float soaked_kg_m2 = (float)ea_store_kg_m2(absorbed);
        absorbed += take(
            &film, to_units(ea_clamp(kind->capacity_kg_m2 - soaked_kg_m2, 0,
                                     ea_uptake_kg_m2(soaked_kg_m2, kind->sorptivity, step_s))));

        /* Sheltered air moves less. The film goes first, and then what has soaked in. */
        const int64_t demand = to_units(drying_kg_m2 * (0.3f + 0.7f * surface->sky_views[cell]));
        int64_t evaporated = take(&film, demand);
        evaporated += take(&absorbed, demand - evaporated);

        const int64_t held = to_units(ea_cell_retention_kg_m2(surface, cell));
        const int64_t shed = take(&film, film > held ? film - held : 0);

        const double area_m2 = surface->areas_m2[cell];
        flows.fallen_kg += caught_kg_m2 * area_m2;
        flows.evaporated_kg += ea_store_kg_m2(evaporated) * area_m2;
        flows.drained_kg += ea_store_kg_m2(shed) * area_m2;
        water->received_kg_m2[cell] += caught_kg_m2;
        water->film[cell] = film;
        water->absorbed[cell] = absorbed;
    }
    water->block_flows[range.block] = flows;
}

void ea_water_step(ea_job *job, ea_water *water, const ea_surface *surface,
                   const ea_forcing *forcing, const ea_exposure *exposure)
{
    if (forcing->rain_kg_m2_s == 0 && water->totals.fallen_kg == 0)
        return;
    step state = {water, surface, forcing, exposure};
    ea_parallel_for(job, NULL, surface->cell_count, EA_CELL_BLOCK, step_cells, &state);
    for (size_t block = 0; block < ea_block_count(surface->cell_count, EA_CELL_BLOCK); block++) {
        water->totals.fallen_kg += water->block_flows[block].fallen_kg;
        water->totals.evaporated_kg += water->block_flows[block].evaporated_kg;
        water->totals.drained_kg += water->block_flows[block].drained_kg;
    }
}

static double sum_store_kg(const int64_t *store, const ea_surface *surface)
{
    double sum_kg = 0;
    for (uint32_t cell = 0; cell < surface->cell_count; cell++)
        sum_kg += ea_store_kg_m2(store[cell]) * surface->areas_m2[cell];
    return sum_kg;
}

eaves_ledger ea_water_ledger(const ea_water *water, const ea_surface *surface)
{
    eaves_ledger ledger = {.fallen_kg = water->totals.fallen_kg,
                           .liquid_kg = sum_store_kg(water->film, surface),
                           .absorbed_kg = sum_store_kg(water->absorbed, surface),
                           .evaporated_kg = water->totals.evaporated_kg,
                           .drained_kg = water->totals.drained_kg};
    ledger.residual_kg = ledger.fallen_kg - ledger.liquid_kg - ledger.absorbed_kg -
                         ledger.evaporated_kg - ledger.drained_kg;
    return ledger;
}
