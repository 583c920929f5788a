/* What a picture adds to the simulation: farmland, wandering runs and the look of wet cloth. */
#include "laws/atlas.h"
#include "laws/look.h"
#include "support/radiance.h"

/* The share of the pixels just over the horizon that are greener than they are blue, as no sky is.
 */
static double green_share_over_horizon(float side_m, float visibility_m)
{
    stage set = begin_stage();
    put_floor(&set, "concrete", side_m);
    make_world(&set, side_m / 20, NULL);
    const eaves_weather_def clear = preset_weather("clear");
    stand_in(&set, &clear, 60, NULL);
    studio room = open_studio(&set);
    eaves_view_def view = plain_view(v3(0, 2, 0), v3(0, 2, -10), "final");
    view.visibility_m = visibility_m;
    const radiance drawn = draw_radiance(&room, &view);
    const vec *row = drawn.rgb[(int)pixel_of(&view, v3(0, 2.17f, -10)).y];
    int count = 0;
    for (int x = 0; x < PICTURE_WIDTH; x++)
        count += row[x].y > 1.1f * row[x].z;
    close_studio(&room);
    end_stage(&set);
    return count / (double)PICTURE_WIDTH;
}

TEST(farmland_rises_round_a_wide_model_alone_and_a_fog_hides_it)
{
    ASSERT_BETWEEN(green_share_over_horizon(700, 0), 0.5, 1);
    /* Its own far hills are blue with distance, but for the odd crest. */
    ASSERT_BETWEEN(green_share_over_horizon(500, 0), 0, 0.05);
    ASSERT_BETWEEN(green_share_over_horizon(700, 150), 0, 0);
}

TEST(a_point_strays_by_under_half_a_texel_and_not_on_the_border_of_its_tile)
{
    const ea_tile tile = {.width = 24, .height = 9};
    double most_texels = 0;
    for (int row = 0; row <= 100; row++) {
        for (int column = 0; column <= 100; column++) {
            const ea_tile_point own = {7, (float)column / 100, (float)row / 100};
            const ea_tile_point strayed = ea_strayed(tile, own);
            const double texels =
                fmaxf(24 * fabsf(strayed.u - own.u), 9 * fabsf(strayed.v - own.v));
            ASSERT_BETWEEN(texels, 0, row % 100 == 0 || column % 100 == 0 ? 0 : 0.5);
            ASSERT_BETWEEN(strayed.u, 0, 1);
            ASSERT_BETWEEN(strayed.v, 0, 1);
            most_texels = fmax(most_texels, texels);
        }
    }
    ASSERT_BETWEEN(most_texels, 0.3, 0.5);
}

static float wet_roughness(float dry, float porosity)
{
    const ea_vec3 normal = {0, 0, 1};
    const ea_look look = {.normal = normal, .roughness = dry, .porosity = porosity};
    return ea_apply_water(look, (ea_wet){1, 1}, normal, ea_v3(0, 0, 0), 0.01f).roughness;
}

/* The renderer traces reflections up to a roughness of 0.5. */
TEST(a_film_makes_a_wall_a_mirror_but_not_hanging_cloth)
{
    ASSERT_BETWEEN(wet_roughness(1, 0.9f), 0, 0.35);
    ASSERT_BETWEEN(wet_roughness(1, 0.05f), 0, 0.35);
    ASSERT_BETWEEN(wet_roughness(1, 0.15f), 0.5, 1);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(farmland_rises_round_a_wide_model_alone_and_a_fog_hides_it),
        cmocka_unit_test(a_point_strays_by_under_half_a_texel_and_not_on_the_border_of_its_tile),
        cmocka_unit_test(a_film_makes_a_wall_a_mirror_but_not_hanging_cloth));
}
