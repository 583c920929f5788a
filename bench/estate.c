/* The scene that the water is timed on. */
#include "bench.h"
#include "shapes.h"

static const float CELL_M = 0.05f;

/* Flat concrete, with a block under a sloping roof for each 100 square metres. */
eaves_scene *make_estate(double cell_count)
{
    eaves_error error;
    eaves_scene *scene;
    check(eaves_scene_create(NULL, &scene, &error), &error);
    const float side_m = CELL_M * (float)sqrt(cell_count / 2.9);
    const int blocks = (int)(side_m / 10 + 0.5f);
    const float pitch_m = side_m / (float)blocks;
    builder build = begin_building(scene, &error);
    add_sheet(&build, v3(0, 0, side_m), v3(side_m, 0, 0), v3(0, 0, -side_m));
    for (int block = 0; block < blocks * blocks; block++) {
        const int row = block / blocks;
        move_to(&build,
                v3(pitch_m * ((float)(block % blocks) + 0.5f), 0, pitch_m * ((float)row + 0.5f)),
                0);
        add_box(&build, v3(-1.5f, -0.1f, -1.5f), v3(1.5f, 2.5f, 1.5f), 0);
        add_sheet(&build, v3(-2, 3.4f, 2), v3(4.4f, -0.9f, 0), v3(0, 0, -4));
    }
    end_object(&build, "estate");
    check(end_building(&build), &error);
    return scene;
}

eaves_world *make_rainy_world(const eaves_scene *scene, double step_s, const eaves_job_def *job,
                              eaves_world_def *def)
{
    eaves_error error;
    eaves_world *world;
    eaves_weather_def rain = eaves_weather_def_default();
    def->has_even_cells = true;
    def->cell_size_m = CELL_M;
    def->step_s = step_s;
    check(eaves_world_create(scene, def, job, &world, &error), &error);
    check(eaves_weather_preset("rain", &rain, &error), &error);
    check(eaves_world_set_weather(world, &rain, &error), &error);
    return world;
}

uint32_t cell_count_of(const eaves_world *world)
{
    eaves_error error;
    eaves_world_info info = eaves_world_info_default();
    check(eaves_world_get_info(world, &info, &error), &error);
    return info.cell_count;
}
