/* What a world adds up to over all its bodies: its counts, its ledger and its hash. */
#include "base/def.h"
#include "base/hash.h"
#include "world/world.h"

EA_DEFINE_DEF(eaves_ledger, .fallen_kg = 0)
EA_DEFINE_DEF(eaves_world_info, .cell_count = 0)

eaves_status eaves_world_get_info(const eaves_world *world, eaves_world_info *their_info,
                                  eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world)
        return ea_refuse(&job, "need a world");
    eaves_world_info info = {.time_s = ea_seconds(world->now),
                             .committed_time_s = ea_seconds(world->committed),
                             .age_s = world->age.years * EAVES_SECONDS_PER_YEAR,
                             .source_count = (uint32_t)world->water.sources.count,
                             .shower_count = ea_shower_count(world)};
    for (size_t index = 0; index < ea_body_count(world); index++) {
        const eaves_world *body = ea_body(world, index);
        info.cell_count += body->surface.cell_count;
        info.area_m2 += body->placement.area_m2;
        info.ton_count += body->age.ton_count;
        info.interaction_count += body->age.interaction_count;
        info.ray_count += body->age.ray_count;
    }
    ea_to_world(&world->placement, world->surface.detail_bounds.min, info.detail_min_m);
    ea_to_world(&world->placement, world->surface.detail_bounds.max, info.detail_max_m);
    EA_WRITE_DEF(&job, eaves_world_info, &info, their_info);
    return job.status;
}

eaves_status eaves_world_get_ledger(const eaves_world *world, eaves_ledger *their_ledger,
                                    eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world)
        return ea_refuse(&job, "need a world");
    const ea_water_flows *departed = &world->movers.departed;
    eaves_ledger ledger = {.fallen_kg = departed->fallen_kg,
                           .evaporated_kg = departed->evaporated_kg,
                           .drained_kg = departed->drained_kg};
    for (size_t index = 0; index < ea_body_count(world); index++) {
        const eaves_world *body = ea_body(world, index);
        const eaves_ledger own = ea_water_ledger(&body->water, &body->surface);
        ledger.fallen_kg += own.fallen_kg;
        ledger.sourced_kg += own.sourced_kg;
        ledger.liquid_kg += own.liquid_kg;
        ledger.absorbed_kg += own.absorbed_kg;
        ledger.snow_kg += own.snow_kg;
        ledger.evaporated_kg += own.evaporated_kg;
        ledger.drained_kg += own.drained_kg;
    }
    ledger.residual_kg = ledger.fallen_kg + ledger.sourced_kg - ledger.liquid_kg -
                         ledger.absorbed_kg - ledger.snow_kg - ledger.evaporated_kg -
                         ledger.drained_kg;
    EA_WRITE_DEF(&job, eaves_ledger, &ledger, their_ledger);
    return job.status;
}

static uint64_t hash_body(uint64_t hash, const eaves_world *world)
{
    const size_t count = world->surface.cell_count;
    const ea_age *age = &world->age;

    hash = ea_hash_bytes(hash, &world->water.totals, sizeof world->water.totals);
    hash = ea_hash_bytes(hash, world->water.film, count * sizeof(int64_t));
    hash = ea_hash_bytes(hash, world->water.absorbed, count * sizeof(int64_t));
    hash = ea_hash_bytes(hash, world->water.received_kg_m2, count * sizeof(double));
    for (uint32_t hollow = 0; hollow < world->surface.routes.hollow_count; hollow++)
        hash = ea_hash64(hash, (uint64_t)world->water.pools[hollow].held);
    if (world->water.snow.mass) {
        hash = ea_hash_bytes(hash, world->water.snow.mass, count * sizeof(int64_t));
        hash = ea_hash_bytes(hash, world->water.snow.volume, count * sizeof(int64_t));
    }
    if (!age->metal_lost_um)
        return hash;
    for (uint32_t substance = 0; substance < EAVES_MOST_SUBSTANCES; substance++)
        if (age->stocks_kg_m2[substance])
            hash = ea_hash_bytes(hash, age->stocks_kg_m2[substance], count * sizeof(float));
    return ea_hash_bytes(hash, age->metal_lost_um, count * sizeof(float));
}

uint64_t eaves_world_state_hash(const eaves_world *world)
{
    if (!world)
        return 0;
    uint64_t hash = ea_hash64((uint64_t)world->now, (uint64_t)world->committed);
    for (size_t body = 0; body < ea_body_count(world); body++)
        hash = hash_body(hash, ea_body(world, body));
    return hash;
}
