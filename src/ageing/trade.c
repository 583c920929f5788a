/* Replays the tons' paths. Each picks up its share of what a cell offers, and leaves some of what
 * it carries, so that rain washes one place and soils the next. */
#include "ageing/run.h"

/* For the last stretch of a trickle that dries out. It is spread over the path, since where any one
 * ton ends is chance, and would be a blot. */
static const float SETTLING_BOOST = 3;

typedef struct trader {
    ea_run *run;
    uint32_t group;
    _Atomic int64_t lost[EA_LOAD_WIDTH];
    _Atomic uint64_t interaction_count;
} trader;

static void replay_path(const ea_counter *counters, const uint32_t *words, int64_t *lane,
                        int64_t lost[EA_LOAD_WIDTH])
{
    const uint32_t length = words[EA_PATH_LENGTH];
    const float boost =
        ea_mix(1, SETTLING_BOOST, ea_min((float)words[EA_PATH_SETTLING] / (float)length, 1));
    const float water =
        (float)((int64_t)words[EA_PATH_WATER_HIGH] << 32 | words[EA_PATH_WATER_LOW]);
    const uint32_t *path = words + EA_PATH_HEADER_WORDS;

    float loads[EA_LOAD_WIDTH] = {0};
    for (uint32_t i = 0; i < length; i++) {
        const ea_counter counter = counters[path[i]];
        const uint32_t ahead = path[i + 8 < length ? i + 8 : i];
        __builtin_prefetch(&counters[ahead]);
        __builtin_prefetch(&lane[(size_t)ahead * EA_LOAD_WIDTH]);
        float left[EA_LOAD_WIDTH];
#pragma omp simd
        for (uint32_t slot = 0; slot < EA_LOAD_WIDTH; slot++) {
            left[slot] = loads[slot] * ea_min(counter.keeps[slot] * boost, 0.9f);
            loads[slot] += counter.offers[slot] * water - left[slot];
        }
        for (uint32_t slot = 0; slot < EA_LOAD_WIDTH; slot++)
            lane[(size_t)path[i] * EA_LOAD_WIDTH + slot] += (int64_t)left[slot];
    }
    for (uint32_t slot = 0; slot < EA_LOAD_WIDTH; slot++)
        lost[slot] += (int64_t)loads[slot];
}

static void replay_chunks(void *data, ea_range range)
{
    trader *trade = data;
    int64_t lost[EA_LOAD_WIDTH] = {0};
    uint64_t interaction_count = 0;
    for (uint32_t index = range.begin; index < range.end; index++) {
        const ea_path_chunk *chunk = &trade->run->chunks[index];
        for (const uint32_t *words = chunk->words; words < chunk->words + chunk->word_count;) {
            const uint32_t length = words[EA_PATH_LENGTH];
            replay_path(ea_counters(trade->run, trade->group), words,
                        ea_lane(trade->run, range.worker), lost);
            interaction_count += length;
            words += EA_PATH_HEADER_WORDS + length;
        }
    }
    for (uint32_t slot = 0; slot < EA_LOAD_WIDTH; slot++)
        atomic_fetch_add(&trade->lost[slot], lost[slot]);
    atomic_fetch_add(&trade->interaction_count, interaction_count);
}

static uint32_t slots_in(const trader *trade)
{
    const uint32_t left = trade->run->carried_count - trade->group * EA_LOAD_WIDTH;
    return left < EA_LOAD_WIDTH ? left : EA_LOAD_WIDTH;
}

static void bank_deposits(void *data, ea_range range)
{
    const trader *trade = data;
    const ea_run *run = trade->run;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        for (uint32_t i = 0; i < slots_in(trade); i++) {
            const uint32_t slot = trade->group * EA_LOAD_WIDTH + i;
            const double units = (double)ea_drain_lanes(run, (size_t)cell * EA_LOAD_WIDTH + i);
            run->age->stocks_kg_m2[run->carried[slot]][cell] +=
                (float)(units * run->kg_per_unit[slot] / run->surface->areas_m2[cell]);
        }
    }
}

bool ea_trade(ea_run *run)
{
    for (uint32_t group = 0; group * EA_LOAD_WIDTH < run->carried_count; group++) {
        trader trade = {.run = run, .group = group};
        if (!ea_for_in_lanes(run, "transport", atomic_load(&run->chunk_count), 2, replay_chunks,
                             &trade))
            return false;
        run->age->interaction_count += group == 0 ? atomic_load(&trade.interaction_count) : 0;
        for (uint32_t i = 0, slot = group * EA_LOAD_WIDTH; i < slots_in(&trade); i++, slot++)
            run->age->lost_kg[run->carried[slot]] +=
                (double)atomic_load(&trade.lost[i]) * run->kg_per_unit[slot];
        if (!ea_parallel_for(run->job, "deposits", run->surface->cell_count, EA_CELL_BLOCK,
                             bank_deposits, &trade))
            return false;
    }
    return true;
}
