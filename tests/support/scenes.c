#include "support/scenes.h"

stage begin_stage(void)
{
    stage set = {.step_s = 10};
    ASSERT_OK(eaves_scene_create(NULL, &set.scene, &last_error));
    set.build = begin_building(set.scene, &last_error);
    return set;
}

void end_stage(stage *set)
{
    eaves_world_destroy(set->world);
    eaves_scene_destroy(set->scene);
    ASSERT_OK(end_building(&set->build));
}

void use_kind(stage *set, const char *kind)
{
    eaves_material_def def = eaves_material_def_default();
    def.name = def.kind = kind;
    def.base_color[0] = def.base_color[1] = def.base_color[2] = 0.35f;
    ASSERT_OK(eaves_scene_add_material(set->scene, &def, &set->build.material, &last_error));
}

void put_sheet(stage *set, const char *kind, vec start, vec across, vec up)
{
    use_kind(set, kind);
    add_sheet(&set->build, start, across, up);
    end_object(&set->build, kind);
}

void put_floor(stage *set, const char *kind, float side_m)
{
    put_sheet(set, kind, v3(-side_m / 2, 0, side_m / 2), v3(side_m, 0, 0), v3(0, 0, -side_m));
}

void put_box(stage *set, const char *kind, vec low, vec high)
{
    use_kind(set, kind);
    add_box(&set->build, low, high, 0);
    end_object(&set->build, kind);
}

eaves_texture_id add_picture(const stage *set, uint32_t width, uint32_t height, const uint8_t *rgba,
                             bool is_nearest)
{
    eaves_image_def image = eaves_image_def_default();
    eaves_texture_def texture = eaves_texture_def_default();
    eaves_texture_id id;
    image.width = width;
    image.height = height;
    image.rgba = rgba;
    texture.is_nearest = is_nearest;
    ASSERT_OK(eaves_scene_add_image(set->scene, &image, &texture.image, &last_error));
    ASSERT_OK(eaves_scene_add_texture(set->scene, &texture, &id, &last_error));
    return id;
}

stage begin_shelter(const char *floor_kind)
{
    stage set = begin_stage();
    put_floor(&set, floor_kind, 10);
    put_sheet(&set, "glass", v3(-4, 3, 2), v3(4, -1, 0), v3(0, 0, -4));
    return set;
}

stage begin_brackets(void)
{
    stage set = begin_stage();
    put_box(&set, "concrete", v3(0, 0, -1.5f), v3(0.2f, 2, 1.5f));
    put_box(&set, "steel", v3(-0.06f, 1.4f, -0.85f), v3(0.02f, 1.55f, -0.55f));
    put_box(&set, "copper", v3(-0.06f, 1.4f, 0.55f), v3(0.02f, 1.55f, 0.85f));
    return set;
}

void make_world(stage *set, float cell_m, const eaves_job_def *job)
{
    eaves_world_def def = eaves_world_def_default();
    def.cell_budget = 60000;
    def.step_s = set->step_s;
    def.has_even_cells = cell_m > 0;
    def.cell_size_m = cell_m > 0 ? cell_m : def.cell_size_m;
    ASSERT_OK(set->build.status);
    eaves_world_destroy(set->world);
    ASSERT_OK(eaves_world_create(set->scene, &def, job, &set->world, &last_error));
}

void age_world(const stage *set, double years, uint64_t ton_count, const eaves_job_def *job)
{
    eaves_ageing_def def = eaves_ageing_def_default();
    def.duration_s = years * EAVES_SECONDS_PER_YEAR;
    def.ton_count = ton_count;
    ASSERT_OK(eaves_world_age(set->world, &def, NULL, job, &last_error));
}

void stand_in(const stage *set, const eaves_weather_def *weather, double duration_s,
              const eaves_job_def *job)
{
    ASSERT_OK(eaves_world_set_weather(set->world, weather, &last_error));
    ASSERT_OK(eaves_world_advance(set->world, duration_s, job, &last_error));
    ASSERT_OK(eaves_world_flush(set->world, job, &last_error));
}

eaves_weather_def calm_rain(float mm_h)
{
    eaves_weather_def weather = eaves_weather_def_default();
    weather.rain_kg_m2_s = mm_h / 3600;
    return weather;
}

eaves_weather_def preset_weather(const char *name)
{
    eaves_weather_def weather = eaves_weather_def_default();
    ASSERT_OK(eaves_weather_preset(name, &weather, &last_error));
    return weather;
}

eaves_probe probe_at(const stage *set, vec point, double radius_m)
{
    eaves_probe probe = eaves_probe_default();
    ASSERT_OK(eaves_world_probe(set->world, (double[]){point.x, point.y, point.z}, radius_m, &probe,
                                &last_error));
    return probe;
}

uint32_t substance_index(const stage *set, const char *name)
{
    uint32_t index = 0;
    while (strcmp(eaves_scene_substance_name(set->scene, index), name) != 0)
        index++;
    return index;
}

eaves_ledger ledger_of(const stage *set)
{
    eaves_ledger ledger = eaves_ledger_default();
    ASSERT_OK(eaves_world_get_ledger(set->world, &ledger, &last_error));
    return ledger;
}

eaves_world_info world_info_of(const stage *set)
{
    eaves_world_info info = eaves_world_info_default();
    ASSERT_OK(eaves_world_get_info(set->world, &info, &last_error));
    return info;
}

eaves_scene_info scene_info_of(const eaves_scene *scene)
{
    eaves_scene_info info = eaves_scene_info_default();
    ASSERT_OK(eaves_scene_get_info(scene, &info, &last_error));
    return info;
}

void put_tank(stage *set, vec low, vec high, float wall_m)
{
    const vec out_low = plus(low, v3(1, 1, 1), -wall_m);
    const vec out_high = plus(high, v3(1, 0, 1), wall_m);
    put_box(set, "glass", out_low, v3(out_high.x, low.y, out_high.z));
    put_box(set, "glass", out_low, v3(low.x, high.y, out_high.z));
    put_box(set, "glass", v3(high.x, out_low.y, out_low.z), out_high);
    put_box(set, "glass", out_low, v3(out_high.x, high.y, low.z));
    put_box(set, "glass", v3(out_low.x, out_low.y, high.z), out_high);
}

eaves_source_id pour_at(const stage *set, vec point, float kg_s)
{
    eaves_source_def def = eaves_source_def_default();
    memcpy(def.position_m, (double[]){point.x, point.y, point.z}, sizeof def.position_m);
    def.flow_kg_s = kg_s;
    eaves_source_id id;
    ASSERT_OK(eaves_world_add_source(set->world, &def, &id, &last_error));
    return id;
}

void drain_at(const stage *set, vec point)
{
    eaves_drain_def def = eaves_drain_def_default();
    memcpy(def.position_m, (double[]){point.x, point.y, point.z}, sizeof def.position_m);
    ASSERT_OK(eaves_world_add_drain(set->world, &def, NULL, &last_error));
}

void wait_for(const stage *set, double duration_s)
{
    ASSERT_OK(eaves_world_advance(set->world, duration_s, NULL, &last_error));
    ASSERT_OK(eaves_world_flush(set->world, NULL, &last_error));
}

bool is_closed(eaves_ledger ledger, double tolerance)
{
    const double came_kg = ledger.fallen_kg + ledger.sourced_kg;
    const double held_kg = ledger.liquid_kg + ledger.absorbed_kg + ledger.snow_kg +
                           ledger.evaporated_kg + ledger.drained_kg;
    return came_kg > 0 && fabs(came_kg - held_kg) < tolerance * came_kg &&
           fabs(ledger.residual_kg) < tolerance * came_kg;
}

void assert_closed(const stage *set)
{
    const eaves_ledger ledger = ledger_of(set);
    REQUIRE(is_closed(ledger, 1e-6), "the ledger is out by %g kg of %g", ledger.residual_kg,
            ledger.fallen_kg + ledger.sourced_kg);
}
