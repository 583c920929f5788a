/* Draws a terrain's shaded relief, and over it the lakes and the rivers. Colours are mixed as they
 * are shown, the way inks are on a printed map. */
#include "base/color.h"
#include "base/parallel.h"
#include "land/terrain.h"

#include <eaves/io.h>

#include <string.h>

enum { LEAST_SIDE = 1400, MOST_SIDE = 2048, ROWS_A_BLOCK = 16, SCANS_A_PIXEL = 4 };

static const ea_vec3 KIND_COLORS[] = {
    {0.10f, 0.36f, 0.72f}, {0.05f, 0.62f, 0.84f}, {0.80f, 0.22f, 0.48f}};
static const ea_vec3 SHALLOWS = {0.42f, 0.68f, 0.88f}, DEEPS = {0.16f, 0.42f, 0.74f};

typedef struct map {
    const eaves_terrain *terrain;
    eaves_rivers_def water;
    uint32_t width, height;
    double pixel_x_m, pixel_z_m;
    float exaggeration;
    float *heights_m;
    float *cover; /* A row has two more than the picture's. */
    uint8_t *kinds, *rgba;
} map;

typedef struct window {
    uint32_t left, top, right, bottom; /* The last two are past its end. */
} window;

static float sample_m(const eaves_terrain_def *grid, int32_t column, int32_t row)
{
    column = column < 0 ? 0 : column < (int32_t)grid->columns ? column : (int32_t)grid->columns - 1;
    row = row < 0 ? 0 : row < (int32_t)grid->rows ? row : (int32_t)grid->rows - 1;
    return grid->heights_m[(size_t)row * grid->columns + (size_t)column];
}

/* Mitchell and Netravali's cubic, which neither shows the cells nor rings. */
static float cubic_weight(float offset)
{
    const float x = fabsf(offset);
    return x < 1 ? ((21 * x - 36) * x * x + 16) / 18 : (((36 - 7 * x) * x - 60) * x + 32) / 18;
}

static float height_at_m(const eaves_terrain_def *grid, double column, double row)
{
    const float nearest_m = sample_m(grid, (int32_t)(column + 0.5), (int32_t)(row + 0.5));
    const int32_t left = (int32_t)column - 1;
    const int32_t top = (int32_t)row - 1;
    float rise_m = 0;
    for (int32_t y = top; y < top + 4; y++) {
        for (int32_t x = left; x < left + 4; x++) {
            const float step_m = sample_m(grid, x, y) - nearest_m;
            if (!isnan(step_m))
                rise_m +=
                    step_m * cubic_weight((float)(column - x)) * cubic_weight((float)(row - y));
        }
    }
    return nearest_m + rise_m;
}

static void resample_rows(void *data, ea_range range)
{
    const map *sheet = data;
    const eaves_terrain_def *grid = &sheet->terrain->grid;
    for (size_t y = range.begin; y < range.end; y++)
        for (size_t x = 0; x < sheet->width; x++)
            sheet->heights_m[y * sheet->width + x] =
                height_at_m(grid, ((double)x + 0.5) * sheet->pixel_x_m / grid->cell_x_m,
                            ((double)y + 0.5) * sheet->pixel_z_m / grid->cell_z_m);
}

/* Across a pixel, from whichever of its neighbours have data. */
static float rise_m(const float *own_m, ptrdiff_t step, bool has_before, bool has_after)
{
    const int before = has_before && !isnan(own_m[-step]);
    const int after = has_after && !isnan(own_m[step]);
    return (own_m[after * step] - own_m[-before * step]) / (before && after ? 2.0f : 1.0f);
}

/* The slope along x and z. */
static ea_vec3 gradient_at(const map *sheet, uint32_t x, uint32_t y)
{
    const float *own_m = sheet->heights_m + (size_t)y * sheet->width + x;
    return ea_v3(rise_m(own_m, 1, x > 0, x + 1 < sheet->width) / (float)sheet->pixel_x_m, 0,
                 rise_m(own_m, sheet->width, y > 0, y + 1 < sheet->height) /
                     (float)sheet->pixel_z_m);
}

/* So that plains and mountains are shaded about as boldly. */
static float choose_exaggeration(const map *sheet)
{
    double slopes = 0;
    double count = 0;
    for (uint32_t y = 0; y < sheet->height; y += 4) {
        for (uint32_t x = 0; x < sheet->width; x += 4) {
            const float slope = ea_length(gradient_at(sheet, x, y));
            slopes += slope > 0 ? slope : 0;
            count += slope > 0;
        }
    }
    return slopes > 0 ? (float)fmin(0.55 * count / slopes, 100) : 1;
}

static ea_vec3 tint_of(float share)
{
    static const ea_vec3 tints[] = {{0.62f, 0.74f, 0.55f}, {0.74f, 0.80f, 0.60f},
                                    {0.87f, 0.84f, 0.66f}, {0.86f, 0.78f, 0.66f},
                                    {0.90f, 0.87f, 0.83f}, {0.98f, 0.98f, 0.98f}};
    const size_t last = EA_COUNT(tints) - 1;
    const float place = ea_saturate(share) * 0.9999f * (float)last;
    return ea_mix3(tints[(size_t)place], tints[(size_t)place + 1], place - floorf(place));
}

static void paint(const map *sheet, uint32_t x, uint32_t y, ea_vec3 color, float cover)
{
    uint8_t *pixel = sheet->rgba + 4 * ((size_t)y * sheet->width + x);
    for (uint32_t i = 0; i < 3; i++)
        pixel[i] = ea_unit_to_byte(ea_mix((float)pixel[i] / 255, ea_component(color, i), cover));
}

/* Warm light from the north-west, and cool shade. No data is hatched grey. */
static void shade_rows(void *data, ea_range range)
{
    const map *sheet = data;
    const eaves_terrain *terrain = sheet->terrain;
    const float relief_m = ea_max(terrain->highest_m - terrain->lowest_m, FLT_MIN);
    const ea_vec3 sun = ea_normalize(ea_v3(-1, 1.35f, -1));
    for (uint32_t y = range.begin; y < range.end; y++) {
        for (uint32_t x = 0; x < sheet->width; x++) {
            const float height_m = sheet->heights_m[(size_t)y * sheet->width + x];
            if (isnan(height_m)) {
                const float grey = (x + y) % 12 < 2 ? 0.30f : 0.22f;
                paint(sheet, x, y, ea_v3(grey, grey, grey), 1);
                continue;
            }
            const ea_vec3 normal = ea_normalize(
                ea_madd(ea_v3(0, 1, 0), gradient_at(sheet, x, y), -sheet->exaggeration));
            const float lit = ea_max(ea_dot(normal, sun), 0);
            const ea_vec3 light =
                ea_madd(ea_scale(ea_v3(0.48f, 0.52f, 0.62f), 0.6f + 0.4f * normal.y),
                        ea_v3(0.66f, 0.61f, 0.48f), lit);
            const ea_vec3 tint = tint_of((height_m - terrain->lowest_m) / relief_m);
            paint(sheet, x, y, ea_v3(tint.x * light.x, tint.y * light.y, tint.z * light.z), 1);
        }
    }
}

static uint32_t clip(double pixels, uint32_t most)
{
    return (uint32_t)fmin(fmax(pixels, 0), most);
}

static window window_of(const map *sheet, const double low[2], const double high[2])
{
    return (window){clip(low[0], sheet->width), clip(low[1], sheet->height),
                    clip(high[0] + 1, sheet->width), clip(high[1] + 1, sheet->height)};
}

static float *cover_row(const map *sheet, uint32_t y)
{
    return sheet->cover + (size_t)y * (sheet->width + 2);
}

/* Notes where the cover changes along each scan line, so that a row's running sum is its cover. */
static void scan_side(const map *sheet, const window *box, const double *from_m, const double *to_m)
{
    const double from = from_m[1] / sheet->pixel_z_m * SCANS_A_PIXEL;
    const double to = to_m[1] / sheet->pixel_z_m * SCANS_A_PIXEL;
    const uint32_t scan_count = sheet->height * SCANS_A_PIXEL;
    const float change = (to > from ? 1.0f : -1.0f) / SCANS_A_PIXEL;
    for (uint32_t scan = clip(ceil(fmin(from, to) - 0.5), scan_count);
         scan < clip(ceil(fmax(from, to) - 0.5), scan_count); scan++) {
        const double x_m = from_m[0] + (to_m[0] - from_m[0]) * (scan + 0.5 - from) / (to - from);
        const double x = fmin(fmax(x_m / sheet->pixel_x_m, box->left), box->right);
        float *cover = cover_row(sheet, scan / SCANS_A_PIXEL) + (size_t)x;
        cover[0] += change * (float)(1 - (x - floor(x)));
        cover[1] += change * (float)(x - floor(x));
    }
}

static void draw_lake(const map *sheet, const eaves_lake *lake)
{
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < 2 * (size_t)lake->outline_count; i++) {
        const double pixels = lake->outline_m[i] / (i % 2 ? sheet->pixel_z_m : sheet->pixel_x_m);
        low[i % 2] = fmin(low[i % 2], pixels);
        high[i % 2] = fmax(high[i % 2], pixels);
    }
    const window box = window_of(sheet, low, high);
    for (size_t i = 0; i < lake->outline_count; i++)
        scan_side(sheet, &box, lake->outline_m + 2 * i,
                  lake->outline_m + 2 * ((i + 1) % lake->outline_count));
    /* A lake that was laid out by hand digs its own bed, and so has no islands. */
    const bool has_islands = sheet->water.inflow_m3_s > 0;
    const float deep_m = (float)fmax(2 * lake->volume_m3 / fmax(lake->area_m2, 1e-12), 1e-6);
    for (uint32_t y = box.top; y < box.bottom; y++) {
        float *changes = cover_row(sheet, y);
        float sum = 0;
        for (uint32_t x = box.left; x < box.right; x++) {
            sum += changes[x];
            float cover = ea_saturate(fabsf(sum));
            float depth_m = (float)lake->level_m - sheet->heights_m[(size_t)y * sheet->width + x];
            depth_m = isnan(depth_m) ? 0 : depth_m;
            if (has_islands && depth_m < 0)
                cover *= ea_saturate(1 + depth_m / (1e-9f + ea_length(gradient_at(sheet, x, y)) *
                                                                (float)sheet->pixel_x_m));
            paint(sheet, x, y, ea_mix3(SHALLOWS, DEEPS, ea_saturate(depth_m / deep_m)), cover);
        }
        memset(changes + box.left, 0, (box.right - box.left + 2) * sizeof *changes);
    }
}

/* Its true width where that shows, and otherwise one that ranks it among the others. */
static double radius_px(const map *sheet, const eaves_river_point *point, double largest_m3_s)
{
    const double rank = pow(point->discharge_m3_s / largest_m3_s, 0.4);
    return fmax((0.35 + 2.4 * rank) * fmax(sheet->width, sheet->height) / LEAST_SIDE,
                0.5 * point->width_m / sheet->pixel_x_m);
}

/* Keeps the most cover of any stretch, so that their round ends do not add up. */
static void trace_stretch(const map *sheet, const eaves_river_point *ends, double largest_m3_s)
{
    const double from[2] = {ends[0].position_m[0] / sheet->pixel_x_m,
                            ends[0].position_m[2] / sheet->pixel_z_m};
    const double run[2] = {ends[1].position_m[0] / sheet->pixel_x_m - from[0],
                           ends[1].position_m[2] / sheet->pixel_z_m - from[1]};
    const double radii[2] = {radius_px(sheet, &ends[0], largest_m3_s),
                             radius_px(sheet, &ends[1], largest_m3_s)};
    const double margin = fmax(radii[0], radii[1]) + 1;
    const window box = window_of(
        sheet, (double[]){from[0] + fmin(run[0], 0) - margin, from[1] + fmin(run[1], 0) - margin},
        (double[]){from[0] + fmax(run[0], 0) + margin, from[1] + fmax(run[1], 0) + margin});
    const double squared = fmax(run[0] * run[0] + run[1] * run[1], 1e-12);
    for (uint32_t y = box.top; y < box.bottom; y++) {
        for (uint32_t x = box.left; x < box.right; x++) {
            const double off[2] = {x + 0.5 - from[0], y + 0.5 - from[1]};
            const double along = fmin(fmax((off[0] * run[0] + off[1] * run[1]) / squared, 0), 1);
            const float cover =
                ea_saturate((float)(radii[0] + along * (radii[1] - radii[0]) + 0.5 -
                                    hypot(off[0] - along * run[0], off[1] - along * run[1])));
            if (cover > cover_row(sheet, y)[x]) {
                cover_row(sheet, y)[x] = cover;
                sheet->kinds[(size_t)y * sheet->width + x] = (uint8_t)ends[along > 0.5].kind;
            }
        }
    }
}

static void draw_rivers(const map *sheet)
{
    const eaves_reach *reaches = sheet->water.reaches;
    double largest_m3_s = DBL_MIN;
    for (uint32_t i = 0; i < sheet->water.reach_count; i++)
        for (uint32_t point = 0; point < reaches[i].point_count; point++)
            largest_m3_s = fmax(largest_m3_s, reaches[i].points[point].discharge_m3_s);
    for (uint32_t i = 0; i < sheet->water.reach_count; i++)
        for (uint32_t point = 0; point + 1 < reaches[i].point_count; point++)
            trace_stretch(sheet, &reaches[i].points[point], largest_m3_s);
    for (uint32_t y = 0; y < sheet->height; y++)
        for (uint32_t x = 0; x < sheet->width; x++)
            if (cover_row(sheet, y)[x] > 0)
                paint(sheet, x, y, KIND_COLORS[sheet->kinds[(size_t)y * sheet->width + x]],
                      cover_row(sheet, y)[x]);
}

static bool draw(ea_job *job, ea_heap *heap, map *sheet)
{
    const eaves_terrain_def *grid = &sheet->terrain->grid;
    const double width_m = (grid->columns - 1) * grid->cell_x_m;
    const double length_m = (grid->rows - 1) * grid->cell_z_m;
    const double pixel_m = fmax(width_m, length_m) /
                           fmin(fmax(2 * fmax(grid->columns, grid->rows), LEAST_SIDE), MOST_SIDE);
    sheet->width = (uint32_t)fmax(round(width_m / pixel_m), 1);
    sheet->height = (uint32_t)fmax(round(length_m / pixel_m), 1);
    sheet->pixel_x_m = width_m / sheet->width;
    sheet->pixel_z_m = length_m / sheet->height;
    const size_t count = (size_t)sheet->width * sheet->height;
    sheet->heights_m = EA_NEW(job, heap, float, count);
    sheet->cover = EA_NEW(job, heap, float, count + 2 * sheet->height);
    sheet->kinds = EA_NEW(job, heap, uint8_t, count);
    sheet->rgba = EA_NEW(job, heap, uint8_t, 4 * count);
    if (!ea_ok(job) ||
        !ea_parallel_for(job, "relief", sheet->height, ROWS_A_BLOCK, resample_rows, sheet))
        return false;
    sheet->exaggeration = choose_exaggeration(sheet);
    if (!ea_parallel_for(job, "shading", sheet->height, ROWS_A_BLOCK, shade_rows, sheet))
        return false;
    for (uint32_t i = 0; i < sheet->water.lake_count; i++)
        draw_lake(sheet, &sheet->water.lakes[i]);
    draw_rivers(sheet);
    return true;
}

eaves_status eaves_rivers_write_map(const eaves_rivers *rivers, const eaves_terrain *terrain,
                                    const char *path, const eaves_job_def *job_def,
                                    eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!rivers || !terrain || !path)
        return ea_refuse(&job, "need rivers, their terrain and a path");
    ea_heap heap = ea_heap_for(&job);
    map sheet = {.terrain = terrain, .water = eaves_rivers_def_default()};
    if (ea_adopt(&job, eaves_rivers_get(rivers, &sheet.water, error)) &&
        draw(&job, &heap, &sheet)) {
        eaves_image_def image = eaves_image_def_default();
        image.width = sheet.width;
        image.height = sheet.height;
        image.rgba = sheet.rgba;
        ea_adopt(&job, eaves_image_write_png(&image, path, job_def, error));
    }
    ea_heap_clear(&heap);
    return job.status;
}
