/* Finds the share of a climate's rain that each cell gets, and aims tons to match. Aiming at cells
 * gives a railing as many tons as the ground for a kilometre round it; weights keep that fair. */
#include "ageing/run.h"
#include "laws/water.h"
#include "surface/smooth.h"
#include "weather/weather.h"

enum { SHOWER_COUNT = 64, RAYS_A_CELL = 6 };
static const float SHOWER_KG_M2_S = 2.5f / EA_MM_H_PER_KG_M2_S;

ea_vec3 ea_climate_rain_velocity(const eaves_climate_def *climate, float speed_rank, float turn)
{
    /* Rayleigh speeds, from bearings that crowd round the prevailing one. */
    const float speed_m_s = climate->wind_m_s * sqrtf(-4 / EA_PI * logf(1 - 0.995f * speed_rank));
    const float side = 2 * turn - 1;
    const float veer_rad = EA_PI * side * (0.45f + 0.55f * side * side);
    ea_vec3 velocity = ea_scale(ea_downwind(climate->wind_from_rad + veer_rad), speed_m_s);
    velocity.y = -ea_rain_speed_m_s(SHOWER_KG_M2_S);
    return velocity;
}

typedef struct survey {
    const ea_run *run;
    ea_vec3 showers[SHOWER_COUNT]; /* Scaled to fall one metre. */
    float *openness;
} survey;

/* The catch is summed over every shower, and rays go to a few, chosen in proportion to theirs. */
static void survey_cells(void *data, ea_range range)
{
    const survey *state = data;
    const ea_surface *surface = state->run->surface;
    for (uint32_t cell = range.begin; cell < range.end; cell++) {
        if (surface->sky_views[cell] == 0)
            continue;
        float running[SHOWER_COUNT];
        float total = 0;
        for (int i = 0; i < SHOWER_COUNT; i++)
            running[i] = total += ea_max(-ea_dot(surface->normals[cell], state->showers[i]), 0);
        const float offset = (float)((cell * 2654435769u) >> 8) * 0x1p-24f;
        for (int ray = 0, i = 0; ray < RAYS_A_CELL && total > 0; ray++) {
            while (i + 1 < SHOWER_COUNT &&
                   running[i] <= total * ((float)ray + offset) / RAYS_A_CELL)
                i++;
            if (!ea_ray_is_blocked(surface->rays, ea_lifted(surface, cell),
                                   ea_scale(state->showers[i], -1), FLT_MAX))
                state->openness[cell] += 1.0f / RAYS_A_CELL;
        }
        state->run->rain_shares[cell] = total / SHOWER_COUNT;
    }
}

bool ea_aim_tons(ea_run *run)
{
    ea_job *job = run->job;
    const ea_surface *surface = run->surface;
    const uint32_t count = surface->cell_count;
    survey state = {.run = run, .openness = EA_NEW(job, &run->scratch, float, count)};
    float *spare = EA_NEW(job, &run->scratch, float, count);
    run->rain_shares = EA_NEW(job, &run->scratch, float, count);
    run->aim = EA_NEW(job, &run->scratch, double, count + 1);
    for (int i = 0; i < SHOWER_COUNT; i++) {
        const ea_vec3 velocity = ea_climate_rain_velocity(
            &run->climate, ((float)(i * 27 % SHOWER_COUNT) + 0.5f) / SHOWER_COUNT,
            ((float)i + 0.5f) / SHOWER_COUNT);
        state.showers[i] = ea_scale(velocity, -1 / velocity.y);
    }
    if (!ea_ok(job) ||
        !ea_parallel_for(job, "climate", count, EA_CELL_BLOCK, survey_cells, &state) ||
        !ea_smooth(job, surface, 2, state.openness, spare))
        return false;
    for (uint32_t cell = 0; cell < count; cell++) {
        run->rain_shares[cell] *= run->climate.rain_kg_m2_s > 0 ? state.openness[cell] : 0;
        run->catchment_m2 += (double)run->rain_shares[cell] * surface->areas_m2[cell];
        /* The root keeps walls, where streaks show most, from being starved of tons. */
        run->aim[cell + 1] = run->aim[cell] + sqrtf(run->rain_shares[cell]);
    }
    ea_release(&run->scratch, spare);
    ea_release(&run->scratch, state.openness);
    return true;
}
