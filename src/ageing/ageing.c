#include "ageing/run.h"

/* Bounds the memory that recorded paths take. */
enum { MOST_TONS_AN_ITERATION = 250000 };

enum { LEAST_LANES = 4, SPARE_LANE_BYTES = 400 << 20 };

bool ea_for_in_lanes(ea_run *run, const char *stage, size_t count, uint32_t block_size,
                     ea_range_fn *work, void *data)
{
    const uint32_t thread_count = run->job->def.thread_count;
    run->job->def.thread_count = run->lane_count;
    const bool is_done = ea_parallel_for(run->job, stage, count, block_size, work, data);
    run->job->def.thread_count = thread_count;
    return is_done;
}

static float *copy_field(ea_job *job, ea_heap *heap, const float *field, uint32_t count)
{
    return field ? ea_duplicate(job, heap, field, count, sizeof *field)
                 : EA_NEW(job, heap, float, count);
}

static void release_fields(ea_heap *heap, ea_age *age)
{
    ea_release(heap, age->metal_lost_um);
    for (uint32_t substance = 0; substance < age->chemistry.substance_count; substance++)
        ea_release(heap, age->stocks_kg_m2[substance]);
}

static bool prepare(ea_run *run)
{
    ea_job *job = run->job;
    const uint32_t count = run->surface->cell_count;
    const ea_chemistry *chemistry = &run->age->chemistry;
    for (uint32_t substance = 0; substance < chemistry->substance_count; substance++) {
        if (chemistry->substances[substance].travel_m == 0)
            continue;
        if (run->carried_count == EA_MOST_CARRIED)
            return ea_fail(job, EAVES_ERROR_LIMIT, "tons carry at most %d substances",
                           EA_MOST_CARRIED);
        run->carried[run->carried_count++] = substance;
    }
    const size_t lane_length = (size_t)count * run->carried_count;
    const size_t affordable = LEAST_LANES + SPARE_LANE_BYTES / (lane_length * sizeof(int64_t) + 1);
    run->lane_count =
        affordable < job->def.thread_count ? (uint32_t)affordable : job->def.thread_count;
    run->lanes = EA_NEW(job, &run->scratch, int64_t, lane_length * run->lane_count);
    run->passed_water = EA_NEW(job, &run->scratch, int64_t, count);
    run->catchments_m = EA_NEW(job, &run->scratch, float, count);
    run->own_loss_um = EA_NEW(job, &run->scratch, float, count);
    run->counters = EA_NEW(job, &run->scratch, ea_counter, count);
    return ea_ok(job) && ea_aim_tons(run);
}

static bool iterate(ea_run *run, const eaves_ageing_def *def)
{
    const uint64_t needed = ea_block_count(def->ton_count, MOST_TONS_AN_ITERATION);
    const uint64_t iteration_count = needed > def->iteration_count ? needed : def->iteration_count;
    const double years = def->duration_s / EAVES_SECONDS_PER_YEAR;
    run->start_years = run->age->years;
    run->step_years = years / (double)iteration_count;
    for (; run->iteration < iteration_count; run->iteration++) {
        run->ton_count = (uint32_t)((def->ton_count + run->iteration) / iteration_count);
        if (!ea_plan_flow(run) || !ea_trace_tons(run) || !ea_react(run) || !ea_trade(run))
            return false;
    }
    run->age->years += years;
    return true;
}

bool ea_age_surface(ea_job *job, ea_heap *heap, const ea_surface *surface,
                    const eaves_ageing_def *def, const eaves_climate_def *climate, uint64_t seed,
                    ea_age *age)
{
    ea_age older = *age;
    older.metal_lost_um = copy_field(job, heap, age->metal_lost_um, surface->cell_count);
    for (uint32_t substance = 0; substance < age->chemistry.substance_count; substance++)
        older.stocks_kg_m2[substance] =
            copy_field(job, heap, age->stocks_kg_m2[substance], surface->cell_count);
    ea_run run = {.job = job,
                  .scratch = ea_heap_for(job),
                  .surface = surface,
                  .climate = *climate,
                  .seed = ea_hash64(seed, age->ton_count),
                  .age = &older};
    const bool is_done = ea_ok(job) && prepare(&run) && iterate(&run, def);
    ea_heap_clear(&run.scratch);
    release_fields(heap, is_done ? age : &older);
    if (is_done)
        *age = older;
    return is_done;
}
