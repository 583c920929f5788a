/* Traces gamma-tons (Chen et al. 2005): they fly from the sky, and at each contact go straight on,
 * bounce on a parabola, flow or settle. Flow walks the links and casts no rays. */
#include "ageing/run.h"
#include "surface/lookup.h"

static const float GRAVITY_M_S2 = 9.81f;
/* On a face that is hard and clean. */
static const float BOUNCE_CHANCE = 0.24f;
static const float STRAIGHT_CHANCE = 0.045f;
/* A trickle that dries out leaves more of its load, as if over a last stretch this long. */
static const float SETTLING_M = 0.4f;
enum { PARABOLA_LEGS = 4, TRAIL_TONS = 1200, EMITTER_TRAIL_TONS = 60 };

typedef struct tracer {
    ea_run *run;
    _Atomic uint64_t ray_count;
} tracer;

typedef struct ton {
    const ea_surface *surface;
    ea_random random;
    ea_vec3 velocity_m_s;
    uint64_t ray_count;
    ea_run *recorder; /* NULL unless its trail is wanted, */
    ea_heap *heap;    /* on this heap. */
} ton;

static void note_trail(const ton *flier, ea_vec3 from, ea_vec3 to, ea_motion motion)
{
    if (flier->recorder)
        (void)EA_PUSH(flier->recorder->job, flier->heap, flier->recorder->age->trails,
                      (ea_trail){from, to, motion});
}

/* Moves *point along step. False if it met nothing; otherwise *cell is what it met, or EA_NONE. */
static bool fly(ton *flier, ea_vec3 *point, ea_vec3 step, float reach, ea_motion motion,
                uint32_t *cell)
{
    ea_hit hit;
    flier->ray_count++;
    const bool is_hit = ea_ray_hit(flier->surface->rays, *point, step, reach, &hit);
    const ea_vec3 end = ea_madd(*point, step, is_hit ? hit.distance : 1);
    if (is_hit || motion == EA_BOUNCING)
        note_trail(flier, *point, end, motion);
    *cell = is_hit ? ea_cell_struck(flier->surface, *point, step, &hit) : *cell;
    *point = end;
    return is_hit;
}

/* A splash rises a hand's breadth or two. Ends on a cell, or at EA_OFF_SCENE or EA_NONE. */
static uint32_t bounce(ton *flier, uint32_t from)
{
    const ea_surface *surface = flier->surface;
    const float outward = ea_random_unit(&flier->random);
    const float turn = ea_random_unit(&flier->random);
    const float speed_m_s = 0.6f + 2.2f * ea_random_unit(&flier->random);
    const float leg_s = (0.4f + 0.6f * speed_m_s) * 2 / GRAVITY_M_S2 / (PARABOLA_LEGS - 2);
    ea_vec3 point = ea_lifted(surface, from);
    ea_vec3 velocity =
        ea_scale(ea_cosine_direction(surface->normals[from], outward, turn), speed_m_s);
    uint32_t cell = EA_OFF_SCENE;
    for (int leg = 0; leg < PARABOLA_LEGS; leg++) {
        /* The first leg keeps its heading, so that it clears the face that it leaves. */
        const float seconds = leg ? leg_s : leg_s / 3;
        if (fly(flier, &point, ea_scale(velocity, seconds), leg + 1 < PARABOLA_LEGS ? 1 : FLT_MAX,
                EA_BOUNCING, &cell))
            break;
        velocity.y -= GRAVITY_M_S2 * (seconds + leg_s) / 2;
    }
    flier->velocity_m_s = velocity;
    return cell;
}

/* Spray torn off by the wind glances away in a line. */
static uint32_t glance(ton *flier, uint32_t from)
{
    const ea_vec3 normal = flier->surface->normals[from];
    ea_vec3 point = ea_lifted(flier->surface, from);
    uint32_t cell = EA_OFF_SCENE;
    flier->velocity_m_s = ea_madd(ea_flatten(flier->velocity_m_s, normal), normal,
                                  0.1f * ea_length(flier->velocity_m_s));
    fly(flier, &point, flier->velocity_m_s, FLT_MAX, EA_STRAIGHT, &cell);
    return cell;
}

/* Pores, crusts and pools swallow a splash. */
static float springiness(const ea_run *run, uint32_t cell)
{
    const ea_kind *kind = ea_cell_kind(run->surface, cell);
    const float drag = run->flow[cell].stopping * kind->run_m / ea_cell_size_m(run->surface, cell);
    return (1 - 0.35f * kind->porosity) / drag;
}

/* The little rain that strikes a porous wall soaks in where it lands. Streaks start where a ledge
 * or something tight has gathered it. */
static float first_run(const ea_run *run, uint32_t cell)
{
    const float plenty = (float)(ea_inflow_m2(run->survey, cell) / run->surface->areas_m2[cell]);
    const float thirst = ea_smoothstep(0.3f, 0.85f, ea_cell_kind(run->surface, cell)->porosity);
    return 1 - 0.93f * thirst * ea_smoothstep(0.95f, 0.45f, plenty);
}

/* Writes the path, but for its water. */
static void follow(const ea_run *run, ton *flier, uint32_t cell, uint32_t *words)
{
    uint32_t *path = words + EA_PATH_HEADER_WORDS;
    float run_left = -logf(1 - ea_random_unit(&flier->random)) * first_run(run, cell);
    /* Steps of the golden ratio spread the turns evenly, which keeps a diagonal streak sharp. */
    uint32_t draw = (uint32_t)ea_hash64(flier->random.key, UINT32_MAX);
    bool has_landed = true;
    uint32_t count = 0;
    do {
        path[count++] = cell;
        run_left -= run->flow[cell].stopping;
        if (run_left < 0)
            break;
        if (has_landed) {
            float chance = ea_random_unit(&flier->random);
            if (chance < BOUNCE_CHANCE + STRAIGHT_CHANCE)
                chance /= springiness(run, cell);
            if (chance < BOUNCE_CHANCE + STRAIGHT_CHANCE) {
                cell = chance < BOUNCE_CHANCE ? bounce(flier, cell) : glance(flier, cell);
                continue;
            }
        }
        const ea_flow_step *step = &run->flow[cell];
        const uint32_t from = cell;
        has_landed = step->thresholds[0] == 0;
        draw += 2654435769u;
        if (has_landed) {
            flier->velocity_m_s = ea_v3(0, -3, 0);
            cell = step->next[0];
        } else {
            cell =
                step->next[(draw >> 16 > step->thresholds[0]) + (draw >> 16 > step->thresholds[1])];
        }
        if (flier->recorder && cell < EA_OFF_SCENE)
            note_trail(flier, ea_lifted(run->surface, from), ea_lifted(run->surface, cell),
                       run->surface->drips[from] == cell ? EA_STRAIGHT : EA_FLOWING);
    } while (cell < EA_OFF_SCENE && count < EA_MOST_PATH_CELLS);
    words[EA_PATH_LENGTH] = count;
    words[EA_PATH_SETTLING] =
        cell == EA_OFF_SCENE
            ? 0
            : (uint32_t)ea_clamp(SETTLING_M / ea_cell_size_m(run->surface, path[count - 1]) + 0.5f,
                                 1, EA_MOST_PATH_CELLS);
}

static uint32_t cell_aimed_at(const ea_run *run, double mark, uint32_t low)
{
    uint32_t stride = 1;
    const uint32_t count = run->surface->cell_count;
    while (stride > 0) {
        const bool is_short = low + stride < count && run->survey->aim[low + stride] <= mark;
        low += is_short ? stride : 0;
        stride = is_short ? stride * 2 : stride / 2;
    }
    return low;
}

/* NULL if the chunks have run out; the iteration is then traced again with more. */
static ea_path_chunk *room_for_path(ea_run *run, ea_path_chunk *chunk)
{
    if (chunk && chunk->word_count + EA_PATH_HEADER_WORDS + EA_MOST_PATH_CELLS <= EA_CHUNK_WORDS)
        return chunk;
    const uint32_t index = atomic_fetch_add(&run->chunk_count, 1);
    if (index >= run->chunk_capacity)
        return NULL;
    run->chunks[index].word_count = 0;
    return &run->chunks[index];
}

static double spacing_of(const ea_run *run)
{
    return run->survey->aim[run->surface->cell_count] / run->ton_count;
}

/* Tons land on an even lattice along the cells, which shifts with each iteration. Returns the cell,
 * which is not before `earlier`. */
static uint32_t launch(const ea_run *run, uint32_t index, uint32_t earlier, ton *flier)
{
    const uint32_t shift = (uint32_t)run->seed + run->iteration * 2654435769u;
    flier->random = (ea_random){ea_hash64(run->seed + run->iteration, index), 0};
    flier->velocity_m_s = ea_climate_rain_velocity(
        &run->survey->climate, (float)((index * 3242174889u + shift) >> 8) * 0x1p-24f,
        (float)((index * 2447445413u + shift) >> 8) * 0x1p-24f);
    return cell_aimed_at(run, (index + shift * 0x1p-32) * spacing_of(run), earlier);
}

static void trace_block(void *data, ea_range range)
{
    tracer *trace = data;
    ea_run *run = trace->run;
    const ea_survey *survey = run->survey;
    const double units_per_m2 = spacing_of(run) / survey->catchment_m2 * EA_WHOLE_UNITS;
    ton flier = {.surface = run->surface};
    int64_t *lane = ea_lane(run, range.worker);
    ea_path_chunk *chunk = NULL;
    uint32_t cell = 0;
    for (uint32_t index = range.begin; index < range.end; index++) {
        chunk = room_for_path(run, chunk);
        if (!chunk)
            return;
        cell = launch(run, index, cell, &flier);
        /* Its cell's water, over the tons that the cell can expect. */
        const int64_t water = 1 + (int64_t)(ea_inflow_m2(survey, cell) * units_per_m2 /
                                            fmax(survey->aim[cell + 1] - survey->aim[cell], 1e-9));
        uint32_t *words = chunk->words + chunk->word_count;
        const uint32_t *path = words + EA_PATH_HEADER_WORDS;
        follow(run, &flier, cell, words);
        words[EA_PATH_WATER_LOW] = (uint32_t)water;
        words[EA_PATH_WATER_HIGH] = (uint32_t)(water >> 32);
        const uint32_t length = words[EA_PATH_LENGTH];
        for (uint32_t i = 0; i < length; i++)
            lane[path[i]] += water;
        chunk->word_count += EA_PATH_HEADER_WORDS + length;
    }
    atomic_fetch_add(&trace->ray_count, flier.ray_count);
}

static void gather_water(void *data, ea_range range)
{
    const ea_run *run = data;
    for (uint32_t cell = range.begin; cell < range.end; cell++)
        run->passed_water[cell] = ea_drain_lanes(run, cell);
}

static bool grow_chunks(ea_run *run)
{
    ea_release(&run->scratch, run->chunks);
    run->chunk_capacity = run->chunks
                              ? run->chunk_capacity * 2
                              : 2 * (uint32_t)ea_block_count(run->ton_count + 1, EA_TON_BLOCK) + 2;
    run->chunks = EA_NEW(run->job, &run->scratch, ea_path_chunk, run->chunk_capacity);
    return run->chunks != NULL;
}

bool ea_trace_tons(ea_run *run)
{
    const uint32_t ton_count = run->survey->catchment_m2 > 0 ? run->ton_count : 0;
    for (bool needs_room = !run->chunks; !needs_room || grow_chunks(run); needs_room = true) {
        tracer trace = {run, 0};

        atomic_store(&run->chunk_count, 0);
        if (!ea_for_in_lanes(run, "ageing", ton_count, EA_TON_BLOCK, trace_block, &trace) ||
            !ea_parallel_for(run->job, "catchments", run->surface->cell_count, EA_CELL_BLOCK,
                             gather_water, run))
            return false;
        if (atomic_load(&run->chunk_count) <= run->chunk_capacity) {
            run->age->ton_count += ton_count;
            run->age->ray_count += atomic_load(&trace.ray_count);
            return true;
        }
    }
    return false;
}

static void note_emitted_leg(void *data, ea_vec3 from, ea_vec3 to)
{
    note_trail(data, from, to, EA_BOUNCING);
}

static void record_path(const ea_run *run, ton *flier, uint32_t cell)
{
    uint32_t words[EA_PATH_HEADER_WORDS + EA_MOST_PATH_CELLS];
    follow(run, flier, cell, words);
    if (words[EA_PATH_SETTLING]) {
        const ea_vec3 end =
            ea_lifted(run->surface, words[EA_PATH_HEADER_WORDS + words[EA_PATH_LENGTH] - 1]);
        note_trail(flier, end, end, EA_SETTLED);
    }
}

bool ea_record_trails(ea_run *run, ea_heap *heap)
{
    const ea_survey *survey = run->survey;
    const ea_chemistry *chemistry = run->age->chemistry;
    const float fall_m = 0.012f * ea_length(ea_box_size(run->surface->detail_bounds));
    const uint32_t ton_count = survey->catchment_m2 > 0 ? run->ton_count : 0;
    ton flier = {.surface = run->surface, .recorder = run, .heap = heap};
    for (uint32_t index = 0; index < ton_count; index += ton_count / TRAIL_TONS + 1) {
        const uint32_t cell = launch(run, index, 0, &flier);
        const ea_vec3 landing = ea_lifted(run->surface, cell);
        if (survey->rain_shares[cell] > 0)
            note_trail(&flier, ea_madd(landing, ea_normalize(flier.velocity_m_s), -fall_m), landing,
                       EA_STRAIGHT);
        record_path(run, &flier, cell);
    }
    for (uint32_t index = 0; index < chemistry->emitter_count; index++) {
        const ea_emitter *emitter = &chemistry->emitters[index];
        const double *areas_m2 = ea_measure_emitter(run->job, &run->scratch, run->surface, emitter);
        for (uint32_t i = 0; areas_m2 && i < EMITTER_TRAIL_TONS; i++)
            ea_emit_ton(survey, emitter, areas_m2, i, note_emitted_leg, &flier);
    }
    return ea_ok(run->job);
}
