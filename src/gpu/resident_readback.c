/* Brings the resident state, or the part under a query's points, back into the world. */
#include "base/def.h"
#include "gpu/resident.h"

#include <stddef.h>
#include <string.h>

eaves_status eaves_resident_record_readback(eaves_resident *resident, VkCommandBuffer commands,
                                            eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!resident || !commands)
        return ea_refuse(&job, "need a resident and a command buffer");
    ea_record_upload(resident, commands);
    for (uint32_t binding = 0; binding < EA_WATER_STATE_COUNT; binding++) {
        vkCmdCopyBuffer(commands, resident->buffers[binding].handle,
                        resident->twins[binding].handle, 1,
                        &(VkBufferCopy){.size = resident->buffers[binding].bytes});
        resident->device->counts->read_back_bytes += resident->buffers[binding].bytes;
    }
    ea_barrier(commands);
    ea_barrier_to_host(commands);
    const double *lent_kg = resident->world->water.lent_kg;
    resident->readback = (ea_readback){true,
                                       resident->written_copy,
                                       resident->sourced_kg,
                                       resident->open_fall_kg_m2,
                                       {lent_kg[0], lent_kg[1]}};
    return EAVES_OK;
}

static void take_cell(ea_water *water, uint32_t cell, ea_stores stores, ea_snowpack snow)
{
    water->film[cell] = stores.film;
    water->absorbed[cell] = stores.absorbed;
    if (water->snow.mass) {
        water->snow.mass[cell] = snow.mass;
        water->snow.volume[cell] = snow.volume;
    }
}

/* Water between two cells counts as the film of the one that it left, or of a lake's outlet. */
static void take_outflows(const eaves_resident *resident)
{
    const ea_surface *surface = &resident->world->surface;
    const float *outflows_kg = (const float *)resident->twins[EA_WATER_OUTFLOWS].mapped +
                               (size_t)resident->readback.newest_copy * resident->outflow_count;
    for (uint32_t index = 0; index < surface->cell_count + surface->routes.lake_count; index++) {
        const uint32_t cell = index < surface->cell_count
                                  ? index
                                  : surface->routes.lakes[index - surface->cell_count].outlet;
        if (outflows_kg[index] > 0)
            resident->world->water.film[cell] +=
                ea_to_units(outflows_kg[index] / surface->areas_m2[cell]);
    }
}

eaves_status eaves_resident_collect(eaves_resident *resident, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!resident || !resident->readback.is_recorded)
        return ea_refuse(&job, "need a resident that has recorded a readback");
    const ea_surface *surface = &resident->world->surface;
    ea_water *water = &resident->world->water;
    const ea_stores *stores = resident->twins[EA_WATER_STORES].mapped;
    const ea_snowpack *snow = resident->twins[EA_WATER_SNOW].mapped;
    const int64_t *received = resident->twins[EA_WATER_RECEIVED].mapped;
    for (uint32_t cell = 0; cell < surface->cell_count; cell++) {
        take_cell(water, cell, stores[cell], snow[cell]);
        water->received_kg_m2[cell] = ea_store_kg_m2(received[cell]);
    }
    take_outflows(resident);
    memcpy(water->pools, resident->twins[EA_WATER_POOLS].mapped,
           surface->routes.hollow_count * sizeof(ea_pool));

    for (int phase = 0; phase < 2; phase++) {
        water->lent_kg[phase] -= resident->readback.lent_kg[phase];
        resident->readback.lent_kg[phase] = 0;
    }
    water->totals = resident->first_totals;
    water->totals.sourced_kg = resident->readback.sourced_kg;
    water->open_fall_kg_m2 = resident->readback.open_fall_kg_m2;
    const ea_totals *totals = resident->twins[EA_WATER_TOTALS].mapped;
    for (uint32_t slot = 0; slot < EA_TOTAL_SLOTS; slot++) {
        water->totals.fallen_kg += (double)totals[slot].fallen / resident->total_units_per_kg;
        water->totals.evaporated_kg +=
            (double)totals[slot].evaporated / resident->total_units_per_kg;
        water->totals.drained_kg += (double)totals[slot].drained / resident->total_units_per_kg;
    }
    resident->world->revision++;
    return EAVES_OK;
}

static void fetch(const eaves_resident *resident, VkCommandBuffer commands,
                  const ea_query_slot *slot, uint32_t binding, size_t field_offset,
                  size_t item_bytes)
{
    enum { BATCH = 256 };
    VkBufferCopy regions[BATCH];
    uint32_t count = 0;
    for (uint32_t i = 0; i < slot->cell_count; i++) {
        const uint32_t item = binding == EA_WATER_POOLS
                                  ? resident->world->surface.routes.leaves[slot->cells[i]]
                                  : slot->cells[i];
        if (item != EA_NONE)
            regions[count++] = (VkBufferCopy){
                item * item_bytes, i * sizeof(ea_fetched_cell) + field_offset, item_bytes};
        if (count == BATCH || (count > 0 && i + 1 == slot->cell_count)) {
            vkCmdCopyBuffer(commands, resident->buffers[binding].handle, slot->fetched.handle,
                            count, regions);
            resident->device->counts->read_back_bytes += count * item_bytes;

            count = 0;
        }
    }
}

eaves_status eaves_resident_record_query(eaves_resident *resident, VkCommandBuffer commands,
                                         uint32_t slot_index, const eaves_query_def *their_def,
                                         eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    eaves_query_def def;
    if (!resident || !commands)
        return ea_refuse(&job, "need a resident and a command buffer");
    if (!EA_READ_DEF(&job, eaves_query_def, &def, their_def) ||
        !ea_check_range(&job, "slot", slot_index, 0, EAVES_QUERY_SLOTS - 1) ||
        !ea_check_range(&job, "count", def.count, 0, EAVES_MOST_QUERY_POINTS) ||
        !eaves_internal_check_query(&job, &def))
        return job.status;
    ea_query_slot *slot = &resident->query_slots[slot_index];
    slot->cell_count = 0;
    for (uint32_t index = 0; index < def.count; index++) {
        const eaves_world *body;
        const eaves_cell_blend blend =
            eaves_internal_cells_under(resident->world, &def, index, &body);
        for (uint32_t i = 0; body == resident->world && i < blend.count; i++)
            slot->cells[slot->cell_count++] = blend.cells[i];
    }
    ea_record_upload(resident, commands);
    fetch(resident, commands, slot, EA_WATER_STORES, offsetof(ea_fetched_cell, stores),
          sizeof(ea_stores));
    fetch(resident, commands, slot, EA_WATER_SNOW, offsetof(ea_fetched_cell, snow),
          sizeof(ea_snowpack));
    fetch(resident, commands, slot, EA_WATER_POOLS, offsetof(ea_fetched_cell, pool),
          sizeof(ea_pool));
    ea_barrier(commands);
    ea_barrier_to_host(commands);
    return EAVES_OK;
}

static void swap_cell(eaves_world *world, uint32_t cell, ea_fetched_cell *fetched)
{
    ea_water *water = &world->water;
    const uint32_t leaf = world->surface.routes.leaves[cell];
    const ea_fetched_cell own = {{water->film[cell], water->absorbed[cell]},
                                 {water->snow.mass ? water->snow.mass[cell] : 0,
                                  water->snow.mass ? water->snow.volume[cell] : 0},
                                 {.level_m = ea_pool_level_m(water, &world->surface, cell)}};
    take_cell(water, cell, fetched->stores, fetched->snow);
    if (leaf != EA_NONE)
        water->pools[leaf].level_m = fetched->pool.level_m;
    *fetched = own;
}

eaves_status eaves_resident_collect_query(eaves_resident *resident, uint32_t slot_index,
                                          const eaves_query_def *def, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!resident)
        return ea_refuse(&job, "need a resident");
    if (!ea_check_range(&job, "slot", slot_index, 0, EAVES_QUERY_SLOTS - 1))
        return job.status;
    const ea_query_slot *slot = &resident->query_slots[slot_index];
    /* The fetched cells are newer than the world's ledger, so they are only lent to it. */
    ea_fetched_cell *fetched = slot->fetched.mapped;
    for (uint32_t i = 0; i < slot->cell_count; i++)
        swap_cell(resident->world, slot->cells[i], &fetched[i]);
    const eaves_status status = eaves_world_query(resident->world, def, error);
    for (uint32_t i = slot->cell_count; i-- > 0;)
        swap_cell(resident->world, slot->cells[i], &fetched[i]);
    return status;
}
