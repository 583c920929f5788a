/* The default view of a terrain: up the valley of its chief river, from high enough to see along
 * it. */
#include "land.h"

#include <string.h>

enum { BEARINGS = 24, SIGHTS = 16 };
static const double FARTHEST_M = 1300;

/* Of the points on the rivers, the one with most water that is well inside the terrain. */
static void find_subject(const run *state, const double size_m[3], double subject_m[3])
{
    eaves_rivers_def all = eaves_rivers_def_default();
    eaves_rivers_get(state->rivers, &all, NULL);
    double best = 0;
    for (const eaves_reach *reach = all.reaches;
         all.reaches && reach < all.reaches + all.reach_count; reach++) {
        for (const eaves_river_point *point = reach->points;
             point < reach->points + reach->point_count; point++) {
            const double x = point->position_m[0] / size_m[0];
            const double z = point->position_m[2] / size_m[2];
            const double inside = fmax(x * (1 - x), 0) * fmax(z * (1 - z), 0);
            const double score =
                point->width_m * inside * inside * (reach->lake == EAVES_NO_ID ? 1 : 1.3);
            if (score > best) {
                best = score;
                memcpy(subject_m, point->position_m, sizeof point->position_m);
            }
        }
    }
}

/* The steepest that the ground rises from a point, along a line out to reach_m. */
static double steepest_rise(const run *state, const double from_m[3], double angle_rad,
                            double reach_m)
{
    double steepest = 0;
    for (int sight = 1; sight <= SIGHTS; sight++) {
        const double away_m = reach_m * sight / SIGHTS;
        eaves_ground ground = eaves_ground_default();
        eaves_terrain_sample(state->terrain, from_m[0] + away_m * cos(angle_rad),
                             from_m[2] + away_m * sin(angle_rad), &ground, NULL);
        steepest =
            fmax(steepest, isnan(ground.height_m) ? 0.3 : (ground.height_m - from_m[1]) / away_m);
    }
    return steepest;
}

/* Haze would hide what is far. */
static double farthest_m(const options *asked)
{
    eaves_weather_def weather = eaves_weather_def_default();
    eaves_weather_preset(asked->weather, &weather, NULL);
    const bool is_thick = weather.air_temperature_k < 273 || weather.fog_kg_m3 > 0 ||
                          asked->snow_mm_h > 0 || asked->visibility_m < 1000;
    return is_thick                                                    ? 90
           : weather.precipitation_kg_m2_s > 0 || asked->rain_mm_h > 0 ? 300
                                                                       : FARTHEST_M;
}

void choose_land_camera(const run *state, double eye_m[3], double target_m[3])
{
    eaves_terrain_def grid = eaves_terrain_def_default();
    eaves_terrain_get(state->terrain, &grid, NULL);
    const double size_m[3] = {(grid.columns - 1) * grid.cell_x_m, 0,
                              (grid.rows - 1) * grid.cell_z_m};
    double nearest_m = INFINITY;
    for (uint32_t row = 0; row < grid.rows; row++) {
        for (uint32_t column = 0; column < grid.columns; column++) {
            const double at_m[3] = {column * grid.cell_x_m,
                                    grid.heights_m[(size_t)row * grid.columns + column],
                                    row * grid.cell_z_m};
            const double off_m = fabs(at_m[0] - size_m[0] / 2) + fabs(at_m[2] - size_m[2] / 2);
            if (off_m < nearest_m && !isnan(at_m[1])) {
                nearest_m = off_m;
                memcpy(target_m, at_m, sizeof at_m);
            }
        }
    }
    const double breadth_m = fmax(size_m[0], size_m[2]);
    /* A small one is shown whole, from outside. */
    const bool is_small = breadth_m < farthest_m(state->asked);
    if (!is_small)
        find_subject(state, size_m, target_m);
    const double away_m =
        is_small ? 1.45 * breadth_m : fmin(0.25 * breadth_m, farthest_m(state->asked));
    double least_rise = is_small ? 0.45 : INFINITY;
    double bearing_rad = 2.1;
    for (int i = 0; i < BEARINGS && !is_small; i++) {
        const double angle_rad = 2 * M_PI * i / BEARINGS;
        const double rise = steepest_rise(state, target_m, angle_rad, away_m);
        bearing_rad = rise < least_rise ? angle_rad : bearing_rad;
        least_rise = fmin(rise, least_rise);
    }
    eye_m[0] = target_m[0] + away_m * cos(bearing_rad);
    eye_m[1] = target_m[1] + away_m * (least_rise + 0.14) + (is_small ? 0 : 14);
    eye_m[2] = target_m[2] + away_m * sin(bearing_rad);
    target_m[1] += is_small ? 0 : 0.55 * (eye_m[1] - target_m[1]);
}
