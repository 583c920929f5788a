#include "land/beds.h"
#include "base/def.h"
#include "laws/ground.h"

/* Ground counts as rising at least this much from water, so that a flat is not all beach. */
static const float LEAST_RISE = 0.22f;
static const float FAR_ABOVE_M = 6;

EA_DEFINE_DEF(eaves_ground, .height_m = NAN)

/* A stretch as a point finds it. */
typedef struct sighting {
    float level_m, half_width_m, depth_m;
    float beyond_m; /* From the water's edge; below 0 over the water. */
    float edge_m, range_m;
} sighting;

static sighting sight(const ea_stretch *own, ea_vec3 point)
{
    const float share = ea_nearest_share(own->ends[0], own->ends[1], point);
    const ea_vec3 foot = ea_mix3(own->ends[0], own->ends[1], share);
    const float half_width_m = ea_mix(own->half_widths_m[0], own->half_widths_m[1], share);
    return (sighting){foot.y,
                      half_width_m,
                      ea_mix(own->depths_m[0], own->depths_m[1], share),
                      ea_plan_distance(foot, point) - half_width_m,
                      own->edge_m,
                      own->range_m};
}

/* 1 where the mesh can follow a channel's curve. Otherwise it is a V, which two triangles hold. */
static float fineness(const sighting *river)
{
    return ea_smoothstep(0.9f, 0.5f, river->edge_m / river->half_width_m);
}

static float deepest_m(const sighting *river)
{
    return ea_max(river->depth_m, 0.02f * river->half_width_m) * (2 - 0.5f * fineness(river));
}

typedef struct survey {
    sighting river, lake; /* The nearest of each. */
    sighting mean;        /* Of the rivers in range, so that nothing jumps midway between two. */
    float weight, bed_m, dug_m;
} survey;

static void note_river(survey *found, sighting river, float raggedness)
{
    river.beyond_m += 0.22f * raggedness * river.half_width_m * fineness(&river);
    if (river.beyond_m >= river.range_m)
        return;
    const float outward = 1 + river.beyond_m / river.half_width_m;
    if (outward < 1)
        found->bed_m = ea_min(
            found->bed_m, river.level_m - deepest_m(&river) *
                                              (1 - outward * ea_mix(1, outward, fineness(&river))));
    const float nearness =
        (1 - river.beyond_m / river.range_m) / (ea_max(river.beyond_m, 0) + river.half_width_m);
    const float weight = nearness * nearness * nearness * nearness + 1e-30f;
    found->weight += weight;
    found->mean.level_m = ea_mix(found->mean.level_m, river.level_m, weight / found->weight);
    found->mean.edge_m = ea_mix(found->mean.edge_m, river.edge_m, weight / found->weight);
    found->mean.range_m = ea_mix(found->mean.range_m, river.range_m, weight / found->weight);
    found->river = river.beyond_m < found->river.beyond_m ? river : found->river;
}

static survey survey_at(const ea_beds *beds, ea_vec3 point)
{
    const uint32_t square = ea_square_at(beds, point);
    survey found = {.river.beyond_m = FLT_MAX, .lake.beyond_m = FLT_MAX, .bed_m = FLT_MAX};
    float inward_m = 0;
    for (uint32_t i = beds->first_listed[square]; i < beds->first_listed[square + 1]; i++) {
        const ea_stretch *own = &beds->stretches.at[beds->listed[i]];
        const sighting seen = sight(own, point);
        if (own->lake == EA_NONE) {
            const bool is_near = seen.beyond_m < 2 * seen.half_width_m;
            note_river(&found, seen,
                       is_near
                           ? ea_value_noise(ea_skew(ea_scale(point, 1.2f / beds->square_m))).value *
                                 ea_smoothstep(2, 1, seen.beyond_m / seen.half_width_m)
                           : 0);
            continue;
        }
        /* Two sides tie at their corner, and the one that faces the point more squarely is right.
         */
        const float side_m = ea_dot(ea_sub(point, own->ends[0]),
                                    ea_right_of(ea_normalize(ea_sub(own->ends[1], own->ends[0]))));
        if (seen.beyond_m < own->range_m &&
            seen.beyond_m - 1e-3f * fabsf(side_m) < found.lake.beyond_m - 1e-3f * fabsf(inward_m)) {
            found.lake = seen;
            found.dug_m = beds->lakes[own->lake].dug_m;
            inward_m = side_m;
        }
    }
    found.lake.beyond_m *= inward_m > 0 ? -1.0f : 1.0f;
    if (found.lake.beyond_m == FLT_MAX && beds->square_lakes[square]) {
        const ea_lake_bed *lake = &beds->lakes[beds->square_lakes[square] - 1];
        found.lake = (sighting){
            .level_m = lake->level_m, .beyond_m = -beds->square_m, .range_m = beds->square_m};
        found.dug_m = lake->dug_m;
    }
    return found;
}

static float with_river_m(float ground_m, const survey *found)
{
    const sighting *river = &found->river;
    if (river->beyond_m < 0)
        return found->bed_m;
    const float bank_m =
        ea_min(ea_max(found->mean.edge_m, 0.5f * river->half_width_m), 0.5f * found->mean.range_m);
    const float slope =
        ea_mix(ea_min(deepest_m(river) / river->half_width_m, 0.3f), 0.2f, fineness(river));
    const float level_m =
        ea_mix(river->level_m, found->mean.level_m, ea_smoothstep(0, bank_m, river->beyond_m));
    return ea_mix(level_m + slope * ea_min(river->beyond_m, 1.5f * bank_m), ground_m,
                  ea_smoothstep(bank_m, found->mean.range_m, river->beyond_m));
}

/* A lake's own hollow gives its shore. This only makes sure of a rim, but for where a river cuts
 * it. */
static float with_lake_m(float ground_m, const survey *found, float margin_m)
{
    const sighting *lake = &found->lake;
    const float near = ea_smoothstep(lake->range_m, margin_m, lake->beyond_m);
    const float rim_m = lake->level_m + 0.04f * ea_min(lake->beyond_m - 0.15f * margin_m, margin_m);
    const float uncut =
        found->weight > 0 ? ea_smoothstep(0, found->river.edge_m, found->river.beyond_m) : 1;
    if (found->dug_m > 0) {
        const float inward = ea_saturate(-lake->beyond_m / lake->range_m);
        ground_m = ea_mix(ground_m,
                          ea_min(ground_m, lake->level_m + 0.15f * ea_max(lake->beyond_m, 0) -
                                               found->dug_m * inward * (2 - inward)),
                          near);
    }
    return ea_mix(ground_m, ea_max(ground_m, rim_m),
                  near * uncut * ea_smoothstep(-0.5f * margin_m, 0.15f * margin_m, lake->beyond_m));
}

static float above_m(float height_m, const sighting *water, float margin_m)
{
    const float rise_m =
        water->beyond_m > margin_m
            ? ea_max(height_m - water->level_m, LEAST_RISE * (water->beyond_m - margin_m))
            : height_m - water->level_m;
    return ea_mix(ea_min(rise_m, FAR_ABOVE_M), FAR_ABOVE_M,
                  ea_smoothstep(0.6f * water->range_m, water->range_m, water->beyond_m));
}

ea_spot ea_carved_at(const eaves_terrain *terrain, double column, double row)
{
    const eaves_terrain_def *grid = &terrain->grid;
    const float ground_m = ea_grid_height_m(grid, column, row);
    ea_spot spot = {ground_m, FAR_ABOVE_M};
    if (!terrain->beds || isnan(ground_m))
        return spot;
    const survey found = survey_at(
        terrain->beds, ea_v3((float)(column * grid->cell_x_m), 0, (float)(row * grid->cell_z_m)));
    const float margin_m = EA_SHORE_MARGIN_CELLS * terrain->beds->square_m / 2;
    if (found.weight > 0)
        spot.height_m = with_river_m(ground_m, &found);
    if (found.lake.beyond_m < FLT_MAX) {
        /* A river builds no banks out into a lake. */
        spot.height_m = ea_mix(spot.height_m, ea_min(spot.height_m, ground_m),
                               ea_smoothstep(0, -margin_m, found.lake.beyond_m));
        spot.height_m = with_lake_m(spot.height_m, &found, margin_m);
        spot.above_water_m = above_m(found.lake.beyond_m > 0 && found.river.beyond_m < margin_m
                                         ? ea_max(spot.height_m, found.lake.level_m)
                                         : spot.height_m,
                                     &found.lake, margin_m);
    }
    if (found.weight > 0)
        spot.above_water_m = ea_min(spot.above_water_m, above_m(spot.height_m, &found.river, 0));
    return spot;
}

float ea_edge_wanted_m(const ea_beds *beds, ea_vec3 point, float radius_m)
{
    const uint32_t square = ea_square_at(beds, point);
    float edge_m = FLT_MAX;
    for (uint32_t i = beds->first_listed[square]; i < beds->first_listed[square + 1]; i++) {
        const ea_stretch *own = &beds->stretches.at[beds->listed[i]];
        if (own->edge_m < edge_m && fabsf(sight(own, point).beyond_m) < radius_m)
            edge_m = own->edge_m;
    }
    return edge_m;
}

float ea_stream_crossing(const ea_beds *beds, ea_vec3 from, ea_vec3 to, float *half_width_m)
{
    const uint32_t square = ea_square_at(beds, ea_mix3(from, to, 0.5f));
    const ea_vec3 edge = ea_sub(to, from);
    float found = NAN;
    float widest_m = 0;
    for (uint32_t i = beds->first_listed[square]; i < beds->first_listed[square + 1]; i++) {
        const ea_stretch *own = &beds->stretches.at[beds->listed[i]];
        if (own->lake != EA_NONE || own->half_widths_m[0] <= widest_m ||
            own->edge_m < 0.5f * own->half_widths_m[0] ||
            (ea_turn(edge, ea_sub(own->ends[0], from)) > 0) ==
                (ea_turn(edge, ea_sub(own->ends[1], from)) > 0))
            continue;
        const ea_vec3 line = ea_sub(own->ends[1], own->ends[0]);
        const float share = ea_turn(line, ea_sub(own->ends[0], from)) / ea_turn(line, edge);
        if (share >= 0 && share <= 1) {
            found = share;
            widest_m = own->half_widths_m[0];
        }
    }
    *half_width_m = widest_m;
    return found;
}

static float slope_along(const eaves_terrain *terrain, double x_m, double z_m, ea_vec3 step_m,
                         float height_m)
{
    const float after_m = ea_carved_under(terrain, x_m + step_m.x, z_m + step_m.z).height_m;
    const float before_m = ea_carved_under(terrain, x_m - step_m.x, z_m - step_m.z).height_m;
    const float run_m = ea_length(step_m) * (isnan(after_m) || isnan(before_m) ? 1.0f : 2.0f);
    return ((isnan(after_m) ? height_m : after_m) - (isnan(before_m) ? height_m : before_m)) /
           run_m;
}

eaves_status eaves_terrain_sample(const eaves_terrain *terrain, double x_m, double z_m,
                                  eaves_ground *their_ground, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!terrain)
        return ea_refuse(&job, "need a terrain");
    const ea_spot spot = ea_carved_under(terrain, x_m, z_m);
    eaves_ground ground = {.height_m = spot.height_m};
    if (!isnan(spot.height_m)) {
        const ea_vec3 normal = ea_normalize(
            ea_v3(-slope_along(terrain, x_m, z_m, ea_v3((float)terrain->grid.cell_x_m / 2, 0, 0),
                               spot.height_m),
                  1,
                  -slope_along(terrain, x_m, z_m, ea_v3(0, 0, (float)terrain->grid.cell_z_m / 2),
                               spot.height_m)));
        const ea_ground_cover cover = ea_cover_of_ground(
            (ea_ground_place){ea_v3((float)x_m, spot.height_m, (float)z_m), normal,
                              spot.above_water_m, spot.height_m - terrain->grid.tree_line_m, 1});
        ground = (eaves_ground){
            0,           spot.height_m, {normal.x, normal.y, normal.z}, spot.above_water_m,
            cover.woods, cover.rock};
    }
    EA_WRITE_DEF(&job, eaves_ground, &ground, their_ground);
    return job.status;
}
