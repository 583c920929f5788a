/* Replays the tons' paths. Each picks up its share of what a cell offers, and leaves some of what
 * it carries, so that rain washes one place and soils the next. */
#include "ageing/run.h"

/* A trickle that dries out leaves its load along its last stretch, not in a dot. */
enum { SETTLING_CELLS = 32 };
static const float SETTLING_BOOST = 3;

typedef struct trader {
    ea_run *run;
    _Atomic int64_t lost[EA_MOST_CARRIED];
    _Atomic uint64_t interaction_count;
} trader;

static void replay_path(const ea_run *run, const uint32_t *words, int64_t *lane,
                        int64_t lost[EA_MOST_CARRIED])
{
    const uint32_t length = words[EA_PATH_LENGTH] & ~EA_PATH_SETTLED;
    const bool settles = words[EA_PATH_LENGTH] & EA_PATH_SETTLED;
    const float water =
        (float)((int64_t)words[EA_PATH_WATER_HIGH] << 32 | words[EA_PATH_WATER_LOW]);
    const uint32_t *path = words + EA_PATH_HEADER_WORDS;
    const size_t carried_count = run->carried_count;
    float loads[EA_MOST_CARRIED] = {0};
    for (uint32_t i = 0; i < length; i++) {
        const ea_counter counter = run->counters[path[i]];
        const float boost = settles && length - i <= SETTLING_CELLS ? SETTLING_BOOST : 1;
        const uint32_t ahead = path[i + 8 < length ? i + 8 : i];
        __builtin_prefetch(&run->counters[ahead]);
        __builtin_prefetch(&lane[ahead * carried_count]);
        float left[EA_MOST_CARRIED];
#pragma omp simd
        for (uint32_t slot = 0; slot < EA_MOST_CARRIED; slot++) {
            left[slot] = loads[slot] * ea_min(counter.keeps[slot] * boost, 0.9f);
            loads[slot] += counter.offers[slot] * water - left[slot];
        }
        for (uint32_t slot = 0; slot < carried_count; slot++)
            lane[path[i] * carried_count + slot] += (int64_t)left[slot];
    }
    for (uint32_t slot = 0; slot < carried_count; slot++)
        lost[slot] += (int64_t)loads[slot];
}

static void replay_chunks(void *data, ea_range range)
{
    trader *trade = data;
    int64_t lost[EA_MOST_CARRIED] = {0};
    uint64_t interaction_count = 0;
    for (uint32_t index = range.begin; index < range.end; index++) {
        const ea_path_chunk *chunk = &trade->run->chunks[index];
        for (const uint32_t *words = chunk->words; words < chunk->words + chunk->word_count;) {
            const uint32_t length = words[EA_PATH_LENGTH] & ~EA_PATH_SETTLED;
            replay_path(trade->run, words, ea_lane(trade->run, range.worker), lost);
            interaction_count += length;
            words += EA_PATH_HEADER_WORDS + length;
        }
    }
    for (uint32_t slot = 0; slot < EA_MOST_CARRIED; slot++)
        atomic_fetch_add(&trade->lost[slot], lost[slot]);
    atomic_fetch_add(&trade->interaction_count, interaction_count);
}

static void bank_deposits(void *data, ea_range range)
{
    const ea_run *run = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        for (uint32_t slot = 0; slot < run->carried_count; slot++) {
            const double units =
                (double)ea_drain_lanes(run, (size_t)cell * run->carried_count + slot);
            run->age->stocks_kg_m2[run->carried[slot]][cell] +=
                (float)(units * run->kg_per_unit[slot] / run->surface->areas_m2[cell]);
        }
    }
}

bool ea_trade(ea_run *run)
{
    trader trade = {.run = run};
    if (!ea_for_in_lanes(run, "transport", atomic_load(&run->chunk_count), 2, replay_chunks,
                         &trade))
        return false;
    run->age->interaction_count += atomic_load(&trade.interaction_count);
    for (uint32_t slot = 0; slot < run->carried_count; slot++)
        run->age->lost_kg[run->carried[slot]] +=
            (double)atomic_load(&trade.lost[slot]) * run->kg_per_unit[slot];
    return ea_parallel_for(run->job, NULL, run->surface->cell_count, EA_CELL_BLOCK, bank_deposits,
                           run);
}
