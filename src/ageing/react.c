/* What one iteration's years do to each cell's stocks, given the water that passed it. */
#include "ageing/run.h"
#include "base/widest.h"

static const float REFERENCE_RAIN_KG_M2_YEAR = 800;
static const float SCOURING_CATCHMENT_M = 4;

/* How many times its own offers a ton may take for the cells that none passed. On a porous face it
 * soon stops, and would leave them all in one spot. */
static const double MOST_STAND_IN = 1e4, MOST_POROUS_STAND_IN = 0.5;

enum { MOST_POOLED_CELLS = 512 };

typedef struct block_sums {
    double made_kg[EAVES_MOST_SUBSTANCES], lost_kg[EAVES_MOST_SUBSTANCES];
    double offered_kg[EAVES_MOST_SUBSTANCES]; /* By slot. */
} block_sums;

typedef struct reactor {
    ea_run *run;
    float rain_ratio;
    float newness;       /* The weight of this iteration's tons among all so far. */
    uint32_t perishable; /* A bit for each substance that washes, travels or decays. */
    block_sums *sums;
} reactor;

/* The water on each cell of a strip. Flags are floats, so that the loops become vector code. */
typedef struct trickles {
    float is_exposed[EA_STRIP], is_running[EA_STRIP];
    float washing_years[EA_STRIP];
    float grips_m[EA_STRIP]; /* Over travel_m, the share of a load that stays. */
} trickles;

/* In pairs, which has a fixed order and no long chain. Spoils the values. */
static inline double total_of(double values[EA_STRIP])
{
#pragma GCC unroll 6
    for (size_t half = EA_STRIP / 2; half > 0; half /= 2)
        for (size_t lane = 0; lane < half; lane++)
            values[lane] += values[lane + half];
    return values[0];
}

/* Solves stock' = supply - rate * stock over the step, so that its length does not matter. */
EA_WIDEST static void deplete(const ea_run *run, ea_strip strip, uint32_t substance,
                              const trickles *water, const ea_products *products, block_sums *sums)
{
    static const float nothing[EA_STRIP] = {0};
    const ea_substance *row = &run->age->chemistry->substances[substance];
    const uint32_t slot = run->slots[substance];
    const bool is_made = products->made >> substance & 1;
    const float *made_kg_m2 = is_made ? products->kg_m2[substance] : nothing;
    const float *loose_kg_m2 = is_made ? products->runoff_kg_m2[substance] : nothing;
    const float *areas_m2 = run->surface->areas_m2 + strip.first;
    float *stocks_kg_m2 = run->age->stocks_kg_m2[substance] + strip.first;
    const float wash_per_year = row->wash_per_year;
    const float decays = row->decay_per_year * (float)run->step_years;
    const float travel_m = slot == EA_NONE ? INFINITY : row->travel_m;
    const float carried = slot == EA_NONE ? 0.0f : 1.0f;
    double lost_kg[EA_STRIP] = {0};
    float offers_kg[EA_STRIP];
    float keeps[EA_STRIP];
    ea_find_guidance(run->survey, run->age->chemistry, substance, strip, keeps);
#pragma omp simd
    for (size_t lane = 0; lane < strip.count; lane++) {
        const float runoff_kg_m2 = loose_kg_m2[lane] * water->is_running[lane];
        const float washings = wash_per_year * water->washing_years[lane];
        const float losses = washings + decays * water->is_exposed[lane];
        const float old_left = ea_decayed(losses);
        const float new_left = losses > 0.03f ? (1 - old_left) / losses : 1 - losses / 2;
        const float left_kg_m2 =
            stocks_kg_m2[lane] * old_left + (made_kg_m2[lane] - runoff_kg_m2) * new_left;
        const double gone_kg =
            ((double)stocks_kg_m2[lane] + made_kg_m2[lane] - left_kg_m2) * areas_m2[lane];
        const float runoff_kg = runoff_kg_m2 * areas_m2[lane];
        const float washed_kg =
            ea_max((float)gone_kg - runoff_kg, 0) * washings / (losses > 0 ? losses : 1);
        stocks_kg_m2[lane] = left_kg_m2;
        offers_kg[lane] = carried * (runoff_kg + washed_kg * water->is_running[lane]);
        keeps[lane] = new_left * ea_min(water->grips_m[lane] / travel_m * keeps[lane], 0.5f);
        lost_kg[lane] = gone_kg - offers_kg[lane];
    }
    sums->lost_kg[substance] += total_of(lost_kg);
    if (slot == EA_NONE)
        return;
    ea_counter *counters = ea_counters(run, slot / EA_LOAD_WIDTH) + strip.first;
    for (size_t lane = 0; lane < strip.count; lane++) {
        counters[lane].offers[slot % EA_LOAD_WIDTH] = offers_kg[lane];
        counters[lane].keeps[slot % EA_LOAD_WIDTH] = keeps[lane];
    }
}

/* Also brings the catchments up to date. A buried cell's are left at zero. */
static void measure_trickles(const reactor *react, ea_strip strip, trickles *restrict water)
{
    const ea_run *run = react->run;
    const ea_surface *surface = run->surface;
    float guidances[EA_STRIP];
    ea_find_guidance(run->survey, run->age->chemistry, EA_NONE, strip, guidances);
    for (uint32_t lane = 0, cell = (uint32_t)strip.first; lane < strip.count; lane++, cell++) {
        if (surface->is_buried[cell])
            continue;
        const float size_m = ea_cell_size_m(surface, cell);
        const float latest_m =
            (float)((double)run->passed_water[cell] / EA_WHOLE_UNITS * run->survey->catchment_m2) /
            size_m;
        const float earlier_m = run->age->catchments_m[cell];
        const float catchment_m = earlier_m + (latest_m - earlier_m) * react->newness;
        run->age->catchments_m[cell] = catchment_m;

        /* Still water washes nothing, and lets its load sink. */
        const ea_kind *kind = ea_cell_kind(surface, cell);
        const float pooling = ea_pooling(surface, cell);
        const float direct = run->survey->rain_shares[cell];
        const float washing = direct + ea_min(catchment_m / SCOURING_CATCHMENT_M, 0.5f);
        const float scouring =
            1 + catchment_m * (1 + 15 * ea_max(surface->normals[cell].y, 0)) / SCOURING_CATCHMENT_M;
        water->is_exposed[lane] = 1;
        water->is_running[lane] = (float)((run->passed_water[cell] > 0) | (direct > 0));
        water->washing_years[lane] =
            washing * (1 - 0.7f * pooling) * react->rain_ratio * (float)run->step_years;
        water->grips_m[lane] = (0.25f + 0.75f * kind->porosity + pooling) * kind->permanence *
                               size_m / scouring * guidances[lane];
    }
}

EA_WIDEST static void react_strip(const reactor *react, ea_strip strip, block_sums *sums)
{
    const ea_run *run = react->run;
    ea_age *age = run->age;
    trickles water = {0};
    ea_products products;
    measure_trickles(react, strip, &water);
    ea_apply_rules(&run->book, run->survey, age, strip, &products);
    for (size_t lane = 0; lane < strip.count; lane++)
        age->metal_lost_um[strip.first + lane] += products.metal_lost_um[lane];
    for (uint32_t left = products.made; left; left &= left - 1) {
        const int substance = __builtin_ctz(left);
        const float *kg_m2 = products.kg_m2[substance];
        double made_kg[EA_STRIP] = {0};
        for (size_t lane = 0; lane < strip.count; lane++)
            made_kg[lane] = (double)kg_m2[lane] * run->surface->areas_m2[strip.first + lane];
        sums->made_kg[substance] += total_of(made_kg);
        if (!(react->perishable >> substance & 1))
            for (size_t lane = 0; lane < strip.count; lane++)
                age->stocks_kg_m2[substance][strip.first + lane] += kg_m2[lane];
    }
    for (uint32_t left = react->perishable; left; left &= left - 1)
        deplete(run, strip, (uint32_t)__builtin_ctz(left), &water, &products, sums);
}

/* Rain washes cells that no ton happened to pass, too. The tons on the same face take those offers
 * as well, so that few tons move as much as many. What they cannot take is lost. */
static void pool_offers(const ea_run *run, uint32_t begin, uint32_t end, block_sums *sums)
{
    const double most_stand_in =
        ea_cell_kind(run->surface, begin)->porosity > 0.6f ? MOST_POROUS_STAND_IN : MOST_STAND_IN;
    for (uint32_t first = 0; first < run->carried_count; first += EA_LOAD_WIDTH) {
        ea_counter *counters = ea_counters(run, first / EA_LOAD_WIDTH);
        double missed_kg[EA_LOAD_WIDTH] = {0}; /* Where none passed, */
        double met_kg[EA_LOAD_WIDTH] = {0};    /* and where some did. */
        for (uint32_t cell = begin; cell < end; cell++) {
            const double met = run->passed_water[cell] > 0;
#pragma omp simd
            for (uint32_t i = 0; i < EA_LOAD_WIDTH; i++) {
                missed_kg[i] += (1 - met) * counters[cell].offers[i];
                met_kg[i] += met * counters[cell].offers[i];
            }
        }
        float scales[2][EA_LOAD_WIDTH] = {{0}};
        for (uint32_t i = 0; i < EA_LOAD_WIDTH && first + i < run->carried_count; i++) {
            const double taken_kg = fmin(missed_kg[i], most_stand_in * met_kg[i]);
            scales[1][i] = taken_kg > 0 ? (float)(1 + taken_kg / met_kg[i]) : 1;
            /* Never a difference of sums, which could round to nothing while an offer stands. */
            sums->offered_kg[first + i] += met_kg[i] + taken_kg;
            sums->lost_kg[run->carried[first + i]] += missed_kg[i] - taken_kg;
        }
        for (uint32_t cell = begin; cell < end; cell++)
            for (uint32_t i = 0; i < EA_LOAD_WIDTH; i++)
                counters[cell].offers[i] *= scales[run->passed_water[cell] > 0][i];
    }
}

static bool are_alike(const ea_surface *surface, uint32_t one, uint32_t other)
{
    return surface->kinds[one] == surface->kinds[other] &&
           ea_dot(surface->normals[one], surface->normals[other]) > 0.5f;
}

static void react_cells(void *data, ea_range range)
{
    const reactor *react = data;
    block_sums sums = {{0}, {0}, {0}};
    for (uint32_t first = range.begin; first < range.end; first += EA_STRIP)
        react_strip(react,
                    (ea_strip){first, range.end - first < EA_STRIP ? range.end - first : EA_STRIP},
                    &sums);
    for (uint32_t begin = range.begin, end = begin; begin < range.end; begin = end) {
        do
            end++;
        while (end < range.end && end - begin < MOST_POOLED_CELLS &&
               are_alike(react->run->surface, begin, end));
        pool_offers(react->run, begin, end, &sums);
    }
    react->sums[range.block] = sums;
}

/* Turns each cell's offer from kilograms into units for each unit of water that passes. */
static void price_offers(void *data, ea_range range)
{
    const ea_run *run = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        const double water = (double)run->passed_water[cell];
        for (uint32_t slot = 0; slot < run->carried_count; slot++) {
            float *offer =
                &ea_counters(run, slot / EA_LOAD_WIDTH)[cell].offers[slot % EA_LOAD_WIDTH];
            if (*offer > 0)
                *offer = (float)(*offer / (run->kg_per_unit[slot] * water));
        }
    }
}

bool ea_react(ea_run *run)
{
    ea_age *age = run->age;
    const uint32_t count = run->surface->cell_count;
    const size_t block_count = ea_block_count(count, EA_CELL_BLOCK);
    age->climate_ton_count += run->ton_count;
    reactor react = {.run = run,
                     .rain_ratio = (float)(run->survey->rain_kg_m2_s * EAVES_SECONDS_PER_YEAR) /
                                   REFERENCE_RAIN_KG_M2_YEAR,
                     .newness = (float)(run->ton_count / fmax((double)age->climate_ton_count, 1)),
                     .sums = EA_NEW(run->job, &run->scratch, block_sums, block_count)};
    for (uint32_t substance = 0; substance < age->chemistry->substance_count; substance++) {
        const ea_substance *row = &age->chemistry->substances[substance];
        if (age->stocks_kg_m2[substance] &&
            row->wash_per_year + row->travel_m + row->decay_per_year > 0)
            react.perishable |= 1u << substance;
    }
    ea_date_rule_book(run->survey, run->start_years + run->step_years * run->iteration,
                      run->step_years, &run->book);
    if (!react.sums ||
        !ea_parallel_for(run->job, "reactions", count, EA_CELL_BLOCK, react_cells, &react))
        return false;

    memset(run->kg_per_unit, 0, sizeof run->kg_per_unit);
    for (size_t block = 0; block < block_count; block++) {
        for (uint32_t i = 0; i < EAVES_MOST_SUBSTANCES; i++) {
            age->made_kg[i] += react.sums[block].made_kg[i];
            age->lost_kg[i] += react.sums[block].lost_kg[i];
            run->kg_per_unit[i] += react.sums[block].offered_kg[i] / EA_WHOLE_UNITS;
        }
    }
    ea_release(&run->scratch, react.sums);
    return ea_parallel_for(run->job, "offers", count, EA_CELL_BLOCK, price_offers, run);
}
