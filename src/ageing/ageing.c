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

void ea_release_age(ea_heap *heap, const ea_age *age)
{
    ea_release(heap, age->metal_lost_um);
    ea_release(heap, age->catchments_m);
    ea_release(heap, age->trails.at);
    for (uint32_t substance = 0; substance < EAVES_MOST_SUBSTANCES; substance++)
        ea_release(heap, age->stocks_kg_m2[substance]);
}

static bool prepare(ea_run *run)
{
    ea_job *job = run->job;
    const uint32_t count = run->surface->cell_count;
    const ea_chemistry *chemistry = run->age->chemistry;
    for (uint32_t substance = 0; substance < chemistry->substance_count; substance++) {
        const bool is_carried =
            run->age->stocks_kg_m2[substance] && chemistry->substances[substance].travel_m > 0;
        run->slots[substance] = is_carried ? run->carried_count : EA_NONE;
        if (is_carried)
            run->carried[run->carried_count++] = substance;
    }
    const size_t lane_length = (size_t)count * EA_LOAD_WIDTH;
    const size_t affordable = LEAST_LANES + SPARE_LANE_BYTES / (lane_length * sizeof(int64_t) + 1);
    run->lane_count =
        affordable < job->def.thread_count ? (uint32_t)affordable : job->def.thread_count;
    run->lanes = EA_NEW(job, &run->scratch, int64_t, lane_length * run->lane_count);
    run->passed_water = EA_NEW(job, &run->scratch, int64_t, count);
    run->counters = EA_NEW(job, &run->scratch, ea_counter,
                           count * ea_block_count(run->carried_count, EA_LOAD_WIDTH));
    return ea_ok(job) && ea_find_creases(run);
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

bool ea_age_surface(ea_job *job, ea_heap *heap, const ea_survey *survey,
                    const eaves_ageing_def *def, uint64_t seed, const ea_age *age, ea_age *older)
{
    const uint32_t count = survey->surface->cell_count;
    ea_run run = {.job = job,
                  .scratch = ea_heap_for(job),
                  .surface = survey->surface,
                  .survey = survey,
                  .seed = ea_hash64(seed, age->ton_count),
                  .age = older};
    ea_open_rule_book(survey, age, &run.book);
    *older = *age;
    memset(&older->trails, 0, sizeof older->trails);
    older->climate_key = survey->climate_key;
    older->climate_ton_count = age->climate_key == survey->climate_key ? age->climate_ton_count : 0;
    older->metal_lost_um = copy_field(job, heap, age->metal_lost_um, count);
    older->catchments_m =
        copy_field(job, heap, older->climate_ton_count ? age->catchments_m : NULL, count);
    for (uint32_t substance = 0; substance < EAVES_MOST_SUBSTANCES; substance++)
        if (run.book.possible >> substance & 1)
            older->stocks_kg_m2[substance] =
                copy_field(job, heap, age->stocks_kg_m2[substance], count);
    if (ea_ok(job) && prepare(&run) && iterate(&run, def))
        ea_record_trails(&run, heap);
    ea_heap_clear(&run.scratch);
    return ea_ok(job);
}
