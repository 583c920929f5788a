/* The bounds are wider than the API's, which a blend may pass by a rounding. */
#include "world/saved_checks.h"

#include "base/limits.h"

#include <string.h>

static const ea_ticks LAST_TICK = (ea_ticks)(1e10 * EA_TICKS_PER_S);
/* Of a plan: its delay, its duration and a shower's fall may each be as long again. */
static const ea_ticks LAST_PLANNED_TICK = (ea_ticks)(5e10 * EA_TICKS_PER_S);
static const double MOST_KG = 1e30;
static const double DEEPEST_STORE_UNITS = 0x1p62;

static bool is_possible_weather(const eaves_weather_def *def)
{
    const float shares[] = {def->relative_humidity, def->gust_share, def->cloud_cover,
                            def->sunlight_share / 2, 100 * def->fog_kg_m3};
    const float fluxes_kg_m2_s[] = {def->rain_kg_m2_s, def->snow_kg_m2_s};
    return def->struct_size == sizeof *def &&
           ea_are_floats_within(shares, EA_COUNT(shares), 0, 1.001) &&
           ea_are_floats_within(fluxes_kg_m2_s, 2, 0, 21) && ea_is_within(def->wind_m_s, 0, 200) &&
           ea_is_within(def->wind_from_rad, -1e6, 1e6) &&
           ea_is_within(def->air_temperature_k, 150, 400);
}

/* Steps take differences of totals, so each spell must start from those that the last ends with. */
static bool follows_on(ea_weather earlier, size_t index)
{
    enum { TOTAL_COUNT = sizeof(ea_weather_totals) / sizeof(double) };
    const ea_spell *spell = &earlier.spells.at[index];
    double totals[2][TOTAL_COUNT];
    earlier.spells.count = index;
    memcpy(totals[0], &spell->before, sizeof *totals);
    memcpy(totals[1], (ea_weather_totals[]){eaves_internal_weather_totals(&earlier, spell->since)},
           sizeof *totals);
    bool is_near = spell->since > spell[-1].since;
    for (size_t i = 0; i < TOTAL_COUNT; i++)
        is_near &= fabs(totals[0][i] - totals[1][i]) <= 1e-6 + 1e-12 * fabs(totals[1][i]);
    return is_near;
}

static bool are_possible_spells(const ea_weather *weather)
{
    for (size_t i = 0; i < weather->spells.count; i++) {
        const ea_spell *spell = &weather->spells.at[i];
        if (spell->since < 0 || spell->since > LAST_PLANNED_TICK ||
            !is_possible_weather(&spell->def) || !EA_HAS_DOUBLES_UP_TO(spell->before, 1e14) ||
            (i > 0 && !follows_on(*weather, i)))
            return false;
    }
    return weather->spells.count > 0;
}

static bool is_possible_shower(const ea_shower *shower)
{
    return EA_HAS_FLOATS_UP_TO(shower->cloud, EA_FARTHEST_SAVED_M) &&
           ea_is_within(shower->radius_m, 1e-4, 2e6) && ea_is_within(shower->edge_m, 1e-4, 2e6) &&
           ea_is_within(shower->starts_s, -1e11, 1e11) &&
           ea_is_within(shower->ends_s, -1e11, 1e11) && ea_is_within(shower->kg_m2_s, 0, 11) &&
           ea_is_within(shower->fall_m_s, 1e-4, 100) && shower->is_snow <= 1;
}

static bool are_possible_showers(const ea_weather *weather)
{
    bool are_all = true;
    for (const ea_planned_shower *plan = weather->showers;
         plan < weather->showers + EA_MOST_SHOWERS; plan++)
        are_all &= plan->starts >= 0 && plan->ends >= plan->starts && plan->lands >= plan->ends &&
                   plan->lands <= LAST_PLANNED_TICK &&
                   (plan->lands == 0 || (is_possible_shower(&plan->shower) &&
                                         EA_HAS_DOUBLES_UP_TO(plan->cloud_m, EA_FARTHEST_SAVED_M)));
    return are_all;
}

static bool are_possible_movers(const eaves_world *saved)
{
    const ea_movers *movers = &saved->movers;
    bool are_all =
        EA_HAS_DOUBLES_UP_TO(movers->departed, MOST_KG) && movers->next_id < EA_OFF_SCENE;
    for (size_t i = 0; i < movers->list.count; i++) {
        const ea_mover *mover = movers->list.at[i];
        are_all &= mover->id < movers->next_id && ea_find_mover(saved, mover->id) == mover &&
                   mover->moved_before >= 0 && mover->moved_at >= 0 &&
                   mover->moved_before <= LAST_TICK && mover->moved_at <= LAST_TICK;
    }
    for (size_t block = 0; saved->shade.marks && block * EA_SHADE_BLOCK < saved->surface.cell_count;
         block++)
        are_all &= EA_HAS_FLOATS_UP_TO(saved->shade.blocks[block].centre, EA_FARTHEST_SAVED_M) &&
                   ea_is_within(saved->shade.blocks[block].radius_m, 0, EA_FARTHEST_SAVED_M);
    return are_all;
}

bool ea_check_saved_plans(ea_job *job, const eaves_world *saved)
{
    const ea_weather *weather = &saved->weather;
    return ea_check_saved(job,
                          saved->movers.committed >= 0 &&
                              saved->committed >= saved->movers.committed &&
                              saved->now >= saved->committed && saved->now <= LAST_TICK &&
                              ea_is_within(weather->latitude_rad, -1.571, 1.571) &&
                              ea_is_within(weather->start_day, -2e5, 400),
                          "times") &&
           ea_check_saved(job, are_possible_spells(weather), "weather") &&
           ea_check_saved(job, are_possible_showers(weather), "showers") &&
           ea_check_saved(job, are_possible_movers(saved), "moving objects");
}

static bool is_possible_forcing(const ea_forcing *last)
{
    const ea_vec3 velocities_m_s[] = {last->wind_velocity_m_s, last->rain_velocity_m_s,
                                      last->snow_velocity_m_s, last->sunward};
    const float others[] = {last->wind_m_s,    last->temperature_k, last->relative_humidity,
                            last->direct_w_m2, last->diffuse_w_m2,  last->sky_loss_w_m2};
    bool is_possible =
        ea_is_within(last->step_s, 0, 1e10) && ea_is_within(last->rain_kg_m2_s, -1, 100) &&
        ea_is_within(last->snow_kg_m2_s, -1, 100) && EA_HAS_FLOATS_UP_TO(velocities_m_s, 1e4) &&
        EA_HAS_FLOATS_UP_TO(others, 1e4) && last->shower_count <= EA_MOST_SHOWERS;
    for (uint32_t i = 0; is_possible && i < last->shower_count; i++)
        is_possible = is_possible_shower(&last->showers[i]);
    return is_possible;
}

static bool are_possible_stores(const int64_t *units, size_t count)
{
    bool are_all = true;
    for (size_t i = 0; i < count; i++)
        are_all &= ea_is_within((double)units[i], 0, DEEPEST_STORE_UNITS);
    return are_all;
}

static bool is_possible_water(const ea_water *water, uint32_t cell_count)
{
    const ea_snow *snow = &water->snow;
    bool is_possible = EA_HAS_DOUBLES_UP_TO(water->totals, MOST_KG) &&
                       EA_HAS_DOUBLES_UP_TO(water->lent_kg, MOST_KG) &&
                       ea_is_within(water->open_fall_kg_m2, -1, MOST_KG) &&
                       ea_are_bytes_below(&water->has_been_wet, 1, 2) &&
                       ea_are_bytes_below(&water->has_tilted, 1, 2) &&
                       are_possible_stores(water->film, cell_count) &&
                       are_possible_stores(water->absorbed, cell_count) &&
                       ea_are_doubles_within(water->received_kg_m2, cell_count, 0, MOST_KG) &&
                       (!snow->mass || (are_possible_stores(snow->mass, cell_count) &&
                                        are_possible_stores(snow->volume, cell_count)));
    for (size_t i = 0; i < water->sources.count; i++) {
        const ea_source source = water->sources.at[i];
        is_possible &= source.cell < cell_count && ea_is_within(source.kg_s, 0, 1e12) &&
                       EA_HAS_FLOATS_UP_TO(source.height_m, EA_FARTHEST_SAVED_M) &&
                       EA_HAS_DOUBLES_UP_TO(source.position_m, EA_FARTHEST_SAVED_M);
    }
    for (size_t i = 0; i < water->arrivals.count; i++) {
        const ea_arrival arrival = water->arrivals.at[i];
        is_possible &= arrival.cell < cell_count && ea_is_within(arrival.kg, 0, 1e19) &&
                       (arrival.snow_kg_m3 == 0 ||
                        (snow->mass && ea_is_within(arrival.snow_kg_m3, 1e-3, 1e4)));
    }
    return is_possible;
}

/* Between steps all are settled. */
bool ea_check_saved_pools(ea_job *job, const ea_pool *pools, const ea_routes *routes)
{
    bool are_all = true;
    for (uint32_t i = 0; i < routes->hollow_count; i++)
        are_all &= ea_is_within((double)pools[i].held, -0x1p40,
                                (double)routes->hollows[i].capacity + 0x1p40) &&
                   pools[i].gain == 0 &&
                   (pools[i].level_m == EA_NO_POOL_M ||
                    EA_HAS_FLOATS_UP_TO(pools[i].level_m, EA_FARTHEST_SAVED_M)) &&
                   EA_HAS_FLOATS_UP_TO(pools[i].spare_kg_m2, FLT_MAX);
    return ea_check_saved(job, are_all, "pools");
}

static bool is_possible_age(const ea_age *age, uint32_t cell_count)
{
    bool is_possible =
        ea_is_within(age->years, 0, 1e12) && EA_HAS_DOUBLES_UP_TO(age->made_kg, MOST_KG) &&
        EA_HAS_DOUBLES_UP_TO(age->lost_kg, MOST_KG) &&
        (age->years == 0 || (ea_are_floats_within(age->metal_lost_um, cell_count, 0, 1e12) &&
                             ea_are_floats_within(age->catchments_m, cell_count, 0, 1e20)));
    for (uint32_t substance = 0; substance < EAVES_MOST_SUBSTANCES; substance++)
        is_possible &= !age->stocks_kg_m2[substance] ||
                       ea_are_floats_within(age->stocks_kg_m2[substance], cell_count, -1e-3, 1e20);
    for (size_t i = 0; i < age->trails.count; i++)
        is_possible &= age->trails.at[i].motion <= EA_SETTLED &&
                       EA_HAS_FLOATS_UP_TO(age->trails.at[i].from, 1e30) &&
                       EA_HAS_FLOATS_UP_TO(age->trails.at[i].to, 1e30);
    return is_possible;
}

static bool are_possible_sites(const ea_saved_body *body)
{
    const ea_sites *sites = &body->sites;
    return sites->count <= EA_MOST_CELLS &&
           EA_HAS_DOUBLES_UP_TO(body->origin_m, EA_FARTHEST_SAVED_M) &&
           ea_are_floats_within(sites->positions, 3 * (size_t)sites->count, -EA_FARTHEST_SAVED_M,
                                EA_FARTHEST_SAVED_M) &&
           ea_are_floats_within(sites->normals, 3 * (size_t)sites->count, -1.01, 1.01) &&
           ea_are_floats_within(sites->areas_m2, sites->count, 0, 1e26) &&
           ea_are_bytes_below(sites->is_buried, sites->count, 2) &&
           (!body->is_drain || ea_are_bytes_below(body->is_drain, sites->count, 2));
}

bool ea_check_saved_body(ea_job *job, const ea_saved_body *body)
{
    const uint32_t cell_count = body->sites.count;
    return ea_check_saved(job, are_possible_sites(body), "cells") &&
           ea_check_saved(job, is_possible_forcing(&body->last_forcing), "forcing") &&
           ea_check_saved(job, is_possible_water(&body->water, cell_count), "water or snow") &&
           ea_check_saved(job,
                          ea_is_within(body->pooled_kg, -1, MOST_KG) &&
                              ea_are_floats_within(body->pool_depths_m, cell_count, 0,
                                                   2 * EA_FARTHEST_SAVED_M),
                          "pools") &&
           ea_check_saved(job, is_possible_age(&body->age, cell_count), "ages");
}
