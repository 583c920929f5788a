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

static void replay_path(ea_run *run, const uint32_t *words, int64_t lost[EA_MOST_CARRIED])
{
    const uint32_t length = words[EA_PATH_LENGTH] & ~EA_PATH_SETTLED;
    const bool settles = words[EA_PATH_LENGTH] & EA_PATH_SETTLED;
    const float water =
        (float)((int64_t)words[EA_PATH_WATER_HIGH] << 32 | words[EA_PATH_WATER_LOW]);
    const uint32_t *path = words + EA_PATH_HEADER_WORDS;
    int64_t loads[EA_MOST_CARRIED] = {0};
    for (uint32_t i = 0; i < length; i++) {
        ea_counter *counter = &run->counters[path[i]];
        const float boost = settles && length - i <= SETTLING_CELLS ? SETTLING_BOOST : 1;
        __builtin_prefetch(&run->counters[path[i + 8 < length ? i + 8 : i]]);
        for (uint32_t slot = 0; slot < run->carried_count; slot++) {
            const int64_t left =
                (int64_t)((float)loads[slot] * ea_min(counter->keeps[slot] * boost, 0.9f));
            loads[slot] += (int64_t)(counter->offers[slot] * water) - left;
            if (left)
                atomic_fetch_add_explicit(&counter->deposits[slot], left, memory_order_relaxed);
        }
    }
    for (uint32_t slot = 0; slot < run->carried_count; slot++)
        lost[slot] += loads[slot];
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
            replay_path(trade->run, words, lost);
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
            _Atomic int64_t *deposit = &run->counters[cell].deposits[slot];
            const double units = (double)atomic_load_explicit(deposit, memory_order_relaxed);
            atomic_store_explicit(deposit, 0, memory_order_relaxed);
            run->age->stocks_kg_m2[run->carried[slot]][cell] +=
                (float)(units * run->kg_per_unit[slot] / run->surface->areas_m2[cell]);
        }
    }
}

bool ea_trade(ea_run *run)
{
    trader trade = {.run = run};
    if (!ea_parallel_for(run->job, "transport", atomic_load(&run->chunk_count), 2, replay_chunks,
                         &trade))
        return false;
    run->age->interaction_count += atomic_load(&trade.interaction_count);
    for (uint32_t slot = 0; slot < run->carried_count; slot++)
        run->age->lost_kg[run->carried[slot]] +=
            (double)atomic_load(&trade.lost[slot]) * run->kg_per_unit[slot];
    return ea_parallel_for(run->job, NULL, run->surface->cell_count, EA_CELL_BLOCK, bank_deposits,
                           run);
}
