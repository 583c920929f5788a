#include "land/rivers.h"
#include "base/def.h"
#include "land/drainage.h"

#include <eaves/world.h>

static const double LEAST_LAKE_CELLS = 12, LEAST_CATCHMENT_CELLS = 8,
                    LEAST_CATCHMENT_SHARE = 1 / 400.0;

EA_DEFINE_DEF(eaves_rivers_def, .reach_count = 0)
EA_DEFINE_DEF(eaves_runoff_def, .runoff_m_s = 0.6 / EAVES_SECONDS_PER_YEAR,
              .least_lake_area_m2 = NAN, .least_catchment_m2 = NAN)

const char *eaves_water_kind_name(uint32_t kind)
{
    static const char *const names[] = {"calm", "rapids", "fall"};
    return kind < EA_COUNT(names) ? names[kind] : NULL;
}

static eaves_rivers *copy_rivers(ea_job *job, ea_heap *scratch, eaves_rivers_def def)
{
    ea_heap heap = ea_heap_for(job);
    eaves_rivers *rivers = EA_NEW(job, &heap, eaves_rivers, 1);
    ea_reach_ends *ends = EA_NEW(job, &heap, ea_reach_ends, def.reach_count);
    eaves_reach *reaches = EA_NEW(job, &heap, eaves_reach, def.reach_count);
    eaves_lake *lakes = EA_NEW(job, &heap, eaves_lake, def.lake_count);
    for (uint32_t i = 0; ea_ok(job) && i < def.reach_count; i++) {
        reaches[i] = def.reaches[i];
        reaches[i].points = ea_duplicate(job, &heap, reaches[i].points, reaches[i].point_count,
                                         sizeof(eaves_river_point));
    }
    for (uint32_t i = 0; ea_ok(job) && i < def.lake_count; i++) {
        lakes[i] = def.lakes[i];
        lakes[i].outline_m =
            ea_duplicate(job, &heap, lakes[i].outline_m, lakes[i].outline_count, sizeof(double[2]));
    }
    if (!ea_ok(job) || !ea_link_reaches(job, scratch, &def, ends)) {
        ea_heap_clear(&heap);
        return NULL;
    }
    def.reaches = reaches;
    def.lakes = lakes;
    *rivers = (eaves_rivers){heap, def, ends};
    return rivers;
}

eaves_status eaves_rivers_create(const eaves_rivers_def *their_def, const eaves_job_def *job_def,
                                 eaves_rivers **rivers, eaves_error *error)
{
    ea_job job;
    eaves_rivers_def def;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!rivers)
        return ea_refuse(&job, "need somewhere to put the rivers");
    ea_heap scratch = ea_heap_for(&job);
    *rivers = EA_READ_DEF(&job, eaves_rivers_def, &def, their_def) &&
                      ea_check_waters(&job, &scratch, &def)
                  ? copy_rivers(&job, &scratch, def)
                  : NULL;
    ea_heap_clear(&scratch);
    return job.status;
}

void eaves_rivers_destroy(eaves_rivers *rivers)
{
    if (rivers)
        ea_heap_clear(&rivers->heap);
}

eaves_status eaves_rivers_get(const eaves_rivers *rivers, eaves_rivers_def *def, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!rivers)
        return ea_refuse(&job, "need rivers");
    EA_WRITE_DEF(&job, eaves_rivers_def, &rivers->all, def);
    return job.status;
}

static bool read_runoff(ea_job *job, const eaves_terrain_def *grid, const eaves_runoff_def *theirs,
                        eaves_runoff_def *def)
{
    const double cell_m2 = grid->cell_x_m * grid->cell_z_m;
    *def = eaves_runoff_def_default();
    if (theirs && !EA_READ_DEF(job, eaves_runoff_def, def, theirs))
        return false;
    if (isnan(def->least_lake_area_m2))
        def->least_lake_area_m2 = LEAST_LAKE_CELLS * cell_m2;
    if (isnan(def->least_catchment_m2))
        def->least_catchment_m2 = cell_m2 * fmax(LEAST_CATCHMENT_SHARE * grid->columns * grid->rows,
                                                 LEAST_CATCHMENT_CELLS);
    return ea_check_range(job, "runoff_m_s", def->runoff_m_s, 0, 1) &&
           ea_check_range(job, "least_lake_area_m2", def->least_lake_area_m2, 0, 1e24) &&
           ea_check_range(job, "least_catchment_m2", def->least_catchment_m2, 0, 1e24) &&
           (def->springs || def->spring_count == 0 ||
            ea_fail(job, EAVES_ERROR_ARGUMENT, "spring_count is %u, but there are no springs",
                    def->spring_count));
}

eaves_status eaves_rivers_find(const eaves_terrain *terrain, const eaves_runoff_def *their_def,
                               const eaves_job_def *job_def, eaves_rivers **rivers,
                               eaves_error *error)
{
    ea_job job;
    eaves_runoff_def def;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!terrain || !rivers)
        return ea_refuse(&job, "need a terrain and somewhere to put the rivers");
    ea_drainage drainage = {.job = &job, .heap = ea_heap_for(&job), .grid = &terrain->grid};
    ea_network network = {0};
    *rivers = NULL;
    if (read_runoff(&job, &terrain->grid, their_def, &def) && ea_route_grid(&drainage) &&
        ea_gather_runoff(&drainage, &def) &&
        ea_list_lakes(&drainage, def.least_lake_area_m2, &network) &&
        ea_list_reaches(&drainage, def.least_catchment_m2 * def.runoff_m_s, &network))
        *rivers = copy_rivers(&job, &drainage.heap,
                              (eaves_rivers_def){.reach_count = (uint32_t)network.reaches.count,
                                                 .lake_count = (uint32_t)network.lakes.count,
                                                 .reaches = network.reaches.at,
                                                 .lakes = network.lakes.at,
                                                 .inflow_m3_s = drainage.inflow_m3_s,
                                                 .outflow_m3_s = drainage.outflow_m3_s});
    ea_heap_clear(&drainage.heap);
    return job.status;
}
