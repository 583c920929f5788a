/* Films, lamps and haze, held against optics. */
#include "support/radiance.h"

#include <eaves/fittings.h>

/* Black but for a red glow of 1, which lights nothing. */
static void put_glowing_box(stage *set, vec low, vec high)
{
    eaves_material_def def = eaves_material_def_default();
    def.kind = "concrete";
    def.base_color[0] = def.base_color[1] = def.base_color[2] = 0;
    def.emissive[0] = 1;
    def.is_lamp_glass = true;
    ASSERT_OK(eaves_scene_add_material(set->scene, &def, &set->build.material, &last_error));
    add_box(&set->build, low, high, 0);
    end_object(&set->build, "glow");
}

/* Smooth and blue, 3 m wide and 10 long, and a centimetre over its plane. */
static void put_film(stage *set, float left_m, float plane_m, bool is_water)
{
    use_kind(set, "glass");
    set->build.tint = v3(0, 0, 1);
    add_sheet(&set->build, v3(left_m, plane_m + 0.01f, 10), v3(3, 0, 0), v3(0, 0, -10));
    end_object(&set->build, "film");
    set->build.tint = v3(1, 1, 1);
    eaves_film_def film = eaves_film_def_default();
    film.instance = set->build.last_object;
    film.roughness = film.sheen = 0;
    film.is_water = is_water;
    ASSERT_OK(eaves_scene_add_film(set->scene, &film, &last_error));
}

/* Exposure does not scale emission, so this leaves nothing else. */
static eaves_view_def glow_view(vec eye, vec target)
{
    eaves_view_def view = plain_view(eye, target, NULL);
    view.exposure = EAVES_EXPOSURE_FIXED;
    view.exposure_ev = 24;
    return view;
}

/* Gloss and haze are near grey, so they drop out. */
static double redness_at(const radiance *drawn, const eaves_view_def *view, vec point)
{
    const vec color = radiance_at(drawn, view, point);
    return color.x - color.y;
}

/* Schlick's form of Fresnel's term for water, toward a point of the mirror image. */
static double reflectance(const eaves_view_def *view, vec image)
{
    return 0.02 + 0.98 * pow(1 - cosine_from_above(view, image), 5);
}

/* Two posts, 2 m high. The right one stands at a film on the ground, the left at one 0.3 m up. */
static stage begin_posts(void)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 20);
    put_glowing_box(&set, v3(0.7f, 0, -0.02f), v3(1.3f, 2, 0));
    put_glowing_box(&set, v3(-1.3f, 0, -0.02f), v3(-0.7f, 2, 0));
    put_film(&set, 0, 0, false);
    put_film(&set, -3, 0.3f, false);
    make_world(&set, 0.5f, NULL);
    return set;
}

TEST(a_film_mirrors_a_post_in_its_place_and_more_at_grazing_angles)
{
    stage set = begin_posts();
    studio room = open_studio(&set);
    const vec eyes[] = {{0, 4, 6}, {0, 2, 7}, {0, 0.7f, 8}};
    for (uint32_t i = 0; i < COUNT_OF(eyes); i++) {
        eaves_view_def view = glow_view(eyes[i], v3(0, -0.5f, 0));
        view.sample_count = 2;
        const radiance drawn = draw_radiance(&room, &view);
        const vec middle = {1, -1, 0};
        ASSERT_NEAR(redness_at(&drawn, &view, middle), reflectance(&view, middle), 0.05);

        /* 12 cm is about two pixels. */
        const vec edges[][2] = {{{0.7f, -1, 0}, {-0.12f, 0, 0}},
                                {{1.3f, -1, 0}, {0.12f, 0, 0}},
                                {{1, -2, 0}, {0, -0.15f, 0}}};
        for (uint32_t edge = 0; edge < COUNT_OF(edges); edge++) {
            const vec inside = plus(edges[edge][0], edges[edge][1], -1);
            const vec outside = plus(edges[edge][0], edges[edge][1], 1);
            ASSERT_NEAR(redness_at(&drawn, &view, inside), reflectance(&view, inside), 0.1);
            ASSERT_BETWEEN(redness_at(&drawn, &view, outside) / reflectance(&view, outside), -0.1,
                           0.1);
        }
    }
    close_studio(&room);
    end_stage(&set);
}

TEST(only_a_film_on_the_mirrored_plane_shows_the_post)
{
    stage set = begin_posts();
    studio room = open_studio(&set);
    eaves_view_def view = glow_view(v3(0, 2, 7), v3(0, -0.5f, 0));
    const vec images[] = {{1, -1, 0}, {-1, -0.7f, 0}};
    for (int shown = 0; shown < 2; shown++) {
        view.plane_y_m = 0.3 * shown;
        const radiance drawn = draw_radiance(&room, &view);
        ASSERT_NEAR(redness_at(&drawn, &view, images[shown]), reflectance(&view, images[shown]),
                    0.05);
        ASSERT_BETWEEN(redness_at(&drawn, &view, images[!shown]), -1e-3, 1e-3);
    }
    close_studio(&room);
    end_stage(&set);
}

/* What the film leaves of the red of the ground under it. */
static double red_left(const studio *room)
{
    eaves_view_def view = plain_view(v3(0, 4, 7), v3(0, 0, 5), NULL);
    view.exposure = EAVES_EXPOSURE_OFF;
    const radiance with = draw_radiance(room, &view);
    view.hidden_effects = EAVES_EFFECT_FILMS;
    const radiance without = draw_radiance(room, &view);
    return radiance_at(&with, &view, v3(0, 0, 5)).x / radiance_at(&without, &view, v3(0, 0, 5)).x;
}

TEST(a_film_of_water_shows_only_while_the_ground_is_wet)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 20);
    put_film(&set, -1.5f, 0, true);
    set.step_s = 300;
    make_world(&set, 0.5f, NULL);
    studio room = open_studio(&set);
    ASSERT_NEAR(red_left(&room), 1, 0);
    const eaves_weather_def rain = calm_rain(4);
    stand_in(&set, &rain, 600, NULL);
    ASSERT_BETWEEN(red_left(&room), 0, 0.7);
    const eaves_weather_def clear = preset_weather("clear");
    stand_in(&set, &clear, 2 * 86400, NULL);
    ASSERT_BETWEEN(probe_at(&set, v3(0, 0.1f, 5), 0.5).wetness, 0, 0);
    ASSERT_NEAR(red_left(&room), 1, 0);
    close_studio(&room);
    end_stage(&set);
}

TEST(a_patch_thins_to_its_rim_follows_the_bank_and_repeats_for_a_seed)
{
    enum { ROWS = 49, COLUMNS = 11 };
    static eaves_patch patch;
    static eaves_patch other;
    const float bank_rad = 0.2f;
    eaves_patch_def def = eaves_patch_def_default();
    def.point_count = 2;
    def.points_m = (float[]){0, 0, 0, 0, 0, -10};
    def.banks_rad = (float[]){bank_rad, bank_rad};
    def.from_m = 2;
    def.to_m = 8;
    def.seed = 5;
    ASSERT_OK(eaves_patch_build(&def, &patch, &last_error));
    ASSERT_NEAR(patch.colors[EAVES_PATCH_VERTICES / 2][3], 1, 0);
    for (int i = 0; i < EAVES_PATCH_VERTICES; i++) {
        const int row = i / COLUMNS;
        const bool is_rim = row % (ROWS - 1) == 0 || i % COLUMNS % (COLUMNS - 1) == 0;
        ASSERT_BETWEEN(patch.colors[i][3], is_rim ? 0 : 1e-3, is_rim ? 0 : 1);
        /* Going north, the right is +X, and the road's normal leans that way. */
        const float *at = patch.positions_m[i];
        ASSERT_NEAR(at[0] * sinf(bank_rad) + at[1] * cosf(bank_rad), def.lift_m, 1e-3);
        ASSERT_BETWEEN(at[0] * cosf(bank_rad) - at[1] * sinf(bank_rad), -1, 1);
        ASSERT_NEAR(at[2], -2 - 6.0 * row / (ROWS - 1), 1e-4);
    }
    ASSERT_OK(eaves_patch_build(&def, &other, &last_error));
    assert_memory_equal(&patch, &other, sizeof patch);
    def.seed++;
    ASSERT_OK(eaves_patch_build(&def, &other, &last_error));
    assert_memory_not_equal(patch.positions_m, other.positions_m, sizeof patch.positions_m);
}

TEST(a_patch_of_water_on_wet_ground_mirrors_only_within_its_rim)
{
    static eaves_patch patch;
    eaves_patch_def def = eaves_patch_def_default();
    def.point_count = 2;
    def.points_m = (float[]){0, 0, 6, 0, 0, 0};
    def.to_m = 6;
    def.half_width_m = 2;
    ASSERT_OK(eaves_patch_build(&def, &patch, &last_error));
    stage set = begin_stage();
    put_floor(&set, "asphalt", 20);
    put_glowing_box(&set, v3(-6, 0, -0.02f), v3(6, 5, 0));
    eaves_mesh_def mesh = eaves_mesh_def_default();
    mesh.vertex_count = EAVES_PATCH_VERTICES;
    mesh.triangle_count = EAVES_PATCH_TRIANGLES;
    mesh.positions_m = patch.positions_m[0];
    mesh.colors = patch.colors[0];
    mesh.indices = patch.indices[0];
    eaves_instance_def instance = eaves_instance_def_default();
    eaves_film_def film = eaves_film_def_default();
    film.roughness = film.sheen = 0;
    ASSERT_OK(eaves_scene_add_mesh(set.scene, &mesh, &instance.mesh, &last_error));
    ASSERT_OK(eaves_scene_add_instance(set.scene, &instance, &film.instance, &last_error));
    ASSERT_OK(eaves_scene_add_film(set.scene, &film, &last_error));
    make_world(&set, 0.5f, NULL);
    ASSERT_OK(eaves_world_set_wetness(set.world, 1, false, NULL, &last_error));
    studio room = open_studio(&set);
    eaves_view_def view = glow_view(v3(0, 1.2f, 8), v3(0, 0, 3));
    view.plane_y_m = 0; /* Or hiding the film would move the plane by 2 mm. */
    const radiance with = draw_radiance(&room, &view);
    view.hidden_effects = EAVES_EFFECT_FILMS;
    const radiance without = draw_radiance(&room, &view);
    const float *middle = patch.positions_m[EAVES_PATCH_VERTICES / 2];
    const vec covered = {middle[0], middle[1], middle[2]};
    ASSERT_NEAR(redness_at(&with, &view, covered), reflectance(&view, covered), 0.05);
    ASSERT_BETWEEN(redness_at(&without, &view, covered), 0, 0.9 * reflectance(&view, covered));
    const vec beyond = {2.2f, 0, 3};
    ASSERT_NEAR(redness_at(&with, &view, beyond), redness_at(&without, &view, beyond), 0);
    close_studio(&room);
    end_stage(&set);
}

enum { LAMP_CD = 500, NIGHT_EV = 6 };

/* At midnight, under a lamp over the middle of a red floor. A plate spans x = 0.5 to 1. */
static radiance draw_lamplit(const eaves_view_def *view, float lamp_m, float plate_m)
{
    stage set = begin_stage();
    set.build.tint = v3(1, 0, 0);
    put_floor(&set, "concrete", 12);
    put_sheet(&set, "concrete", v3(0.5f, plate_m, 0.3f), v3(0.5f, 0, 0), v3(0, 0, -0.6f));
    eaves_light_def light = eaves_light_def_default();
    light.intensity_cd = LAMP_CD;
    light.position_m[1] = lamp_m;
    ASSERT_OK(eaves_scene_add_light(set.scene, &light, &last_error));
    make_world(&set, 0.3f, NULL);
    eaves_calendar_def midnight = eaves_calendar_def_default();
    midnight.time_of_day_s = 0;
    ASSERT_OK(eaves_world_set_calendar(set.world, &midnight, &last_error));
    studio room = open_studio(&set);
    const radiance drawn = draw_radiance(&room, view);
    close_studio(&room);
    end_stage(&set);
    return drawn;
}

TEST(a_lamp_falls_off_with_the_inverse_square_and_casts_a_shadow_in_its_place)
{
    eaves_view_def view = plain_view(v3(1, 3, 4), v3(1, 0, 0), NULL);
    view.exposure = EAVES_EXPOSURE_FIXED;
    view.exposure_ev = NIGHT_EV;
    const radiance low = draw_lamplit(&view, 1.5f, 1);
    const radiance high = draw_lamplit(&view, 3, 1.5f);
    const double under = redness_at(&high, &view, v3(0, 0, 0));
    ASSERT_NEAR(redness_at(&low, &view, v3(0, 0, 0)) / under, 4, 0.03);
    /* Lambert's law, less the 4% that gloss takes and with the 7% that stands for bounced light.
     * A meter shows 2^EV / 8 nits as 0.18. */
    const double nits = 0.35 / M_PI * LAMP_CD / 9 * 0.96 * 1.07;
    ASSERT_NEAR(under, nits * 0.18 * 8 / exp2(NIGHT_EV), 0.03);

    /* Half way up, the plate shades from x = 1 to 2. */
    const float places_m[] = {0.85f, 1.15f, 1.85f, 2.15f};
    for (uint32_t i = 0; i < COUNT_OF(places_m); i++) {
        const double unshaded = under * pow(3 / hypotf(3, places_m[i]), 3);
        const double share = redness_at(&high, &view, v3(places_m[i], 0, 0)) / unshaded;
        const bool is_shaded = places_m[i] > 1 && places_m[i] < 2;
        ASSERT_BETWEEN(share, is_shaded ? 0 : 0.9, is_shaded ? 0.1 : 1.1);
    }
}

TEST(haze_leaves_two_percent_of_contrast_at_the_visibility)
{
    stage set = begin_stage();
    put_glowing_box(&set, v3(-3, -3, -0.1f), v3(3, 3, 0));
    make_world(&set, 0.5f, NULL);
    studio room = open_studio(&set);
    for (int halves = 1; halves <= 2; halves++) {
        eaves_view_def view = glow_view(v3(0, 0, 15.0f * (float)halves), v3(0, 0, 0));
        view.visibility_m = 30;
        const radiance drawn = draw_radiance(&room, &view);
        ASSERT_NEAR(redness_at(&drawn, &view, v3(0, 0, 0)), pow(0.02, halves / 2.0), 0.02);
    }
    close_studio(&room);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(a_film_mirrors_a_post_in_its_place_and_more_at_grazing_angles),
        cmocka_unit_test(only_a_film_on_the_mirrored_plane_shows_the_post),
        cmocka_unit_test(a_film_of_water_shows_only_while_the_ground_is_wet),
        cmocka_unit_test(a_patch_thins_to_its_rim_follows_the_bank_and_repeats_for_a_seed),
        cmocka_unit_test(a_patch_of_water_on_wet_ground_mirrors_only_within_its_rim),
        cmocka_unit_test(a_lamp_falls_off_with_the_inverse_square_and_casts_a_shadow_in_its_place),
        cmocka_unit_test(haze_leaves_two_percent_of_contrast_at_the_visibility));
}
