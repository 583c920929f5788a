/* Impacts and showers, held against sums that are worked out apart from the library. */
#include "support/scenes.h"

static const double IMPACT_KG = 6e-5;

typedef struct haul {
    double kg, momentum_kg_m_s[3];
    double *cells_kg; /* Or NULL. */
} haul;

static void add_impact(void *user, const eaves_impact *impact)
{
    haul *sum = user;
    sum->kg += impact->mass_kg;
    for (int axis = 0; axis < 3; axis++)
        sum->momentum_kg_m_s[axis] += impact->mass_kg * impact->velocity_m_s[axis];
    if (sum->cells_kg)
        sum->cells_kg[impact->cell] += impact->mass_kg;
}

static eaves_probe cell_of(const stage *set, uint32_t cell)
{
    eaves_probe probe = eaves_probe_default();
    ASSERT_OK(eaves_world_probe_cell(set->world, cell, &probe, &last_error));
    return probe;
}

/* The law that makes driving rain meet ISO 15927-3. */
static double rain_speed_m_s(double mm_h)
{
    return 4.5 * pow(mm_h, 1.0 / 9);
}

/* A floor of 6 m2, a roof and a wall, side by side across a west wind so that none shelters
 * another. Each is cut differently, so their cells differ in area. */
static stage begin_receivers(void)
{
    stage set = begin_stage();
    set.step_s = 2;
    put_sheet(&set, "concrete", v3(0, 0, 2), v3(3, 0, 0), v3(0, 0, -2));
    put_sheet(&set, "glass", v3(0, 0, 5), v3(1.2f, 0.9f, 0), v3(0, 0, -0.7f));
    put_sheet(&set, "brick", v3(0, 0, 7), v3(0, 0, 0.13f), v3(0, 1.1f, 0));
    make_world(&set, 0.4f, NULL);
    return set;
}

/* A face catches what would cross its shadow on level ground. slant is run over drop. */
static double shadow_m2(double slant)
{
    return 6 + 0.7 * (1.2 + 0.9 * slant) + 0.13 * 1.1 * slant;
}

static void assert_last_step_brought(const stage *set, double kg_m2, double east_m_s,
                                     double down_m_s, double fallen_before_kg)
{
    const uint32_t cell_count = world_info_of(set).cell_count;
    haul sum = {.cells_kg = test_calloc(cell_count, sizeof(double))};
    ASSERT_OK(eaves_world_list_impacts(set->world, add_impact, &sum, &last_error));
    const double slant = east_m_s / down_m_s;
    const double expected_kg = kg_m2 * shadow_m2(slant);
    ASSERT_NEAR(sum.kg, expected_kg, 1e-5);
    ASSERT_NEAR(sum.kg, ledger_of(set).fallen_kg - fallen_before_kg, 1e-6);
    ASSERT_NEAR(sum.momentum_kg_m_s[0], expected_kg * east_m_s, 1e-5);
    ASSERT_NEAR(sum.momentum_kg_m_s[1], -expected_kg * down_m_s, 1e-5);
    ASSERT_BETWEEN(sum.momentum_kg_m_s[2] / sum.momentum_kg_m_s[0], -1e-5, 1e-5);

    double least_m2 = INFINITY;
    double most_m2 = 0;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        const eaves_probe probe = cell_of(set, cell);
        const double caught = fmax(probe.normal[1] - slant * probe.normal[0], 0);
        ASSERT_BETWEEN(sum.cells_kg[cell] / (kg_m2 * probe.area_m2), caught - 1e-4, caught + 1e-4);
        least_m2 = caught > 0 ? fmin(least_m2, probe.area_m2) : least_m2;
        most_m2 = caught > 0 ? fmax(most_m2, probe.area_m2) : most_m2;
    }
    ASSERT_BETWEEN(most_m2 / least_m2, 2, INFINITY);
    test_free(sum.cells_kg);
}

static eaves_weather_def in_west_wind(eaves_weather_def weather, float wind_m_s)
{
    weather.wind_m_s = wind_m_s;
    weather.wind_from_rad = (float)(1.5 * M_PI);
    return weather;
}

/* In the drizzle no cell gets a whole impact in a step; in the cloudburst each gets hundreds. */
TEST(impacts_of_rain_sum_to_its_mass_and_momentum_on_unequal_cells)
{
    stage set = begin_receivers();
    const float rates_mm_h[] = {0.1f, 8, 200};
    for (int i = 0; i < 3; i++) {
        const eaves_weather_def rain = in_west_wind(calm_rain(rates_mm_h[i]), 3);
        stand_in(&set, &rain, 10, NULL);
        const double before_kg = ledger_of(&set).fallen_kg;
        wait_for(&set, 2);
        assert_last_step_brought(&set, 2.0 * rates_mm_h[i] / 3600, 3, rain_speed_m_s(rates_mm_h[i]),
                                 before_kg);
    }
    end_stage(&set);
}

/* Flakes sink at 1 m/s, and near a surface they have 35% of the wind. */
TEST(impacts_of_snow_sum_to_its_mass_and_momentum)
{
    stage set = begin_receivers();
    eaves_weather_def snow = in_west_wind(eaves_weather_def_default(), 2);
    snow.snow_kg_m2_s = 1e-3f;
    snow.air_temperature_k = 268;
    stand_in(&set, &snow, 2, NULL);
    assert_last_step_brought(&set, 2e-3, 0.7, 1, 0);
    end_stage(&set);
}

typedef struct series {
    uint32_t cell, whole_count, part_count;
    double period_s;
    eaves_impact latest;
    double latest_kg;
} series;

static void follow_cell(void *user, const eaves_impact *impact)
{
    series *own = user;
    if (impact->cell != own->cell)
        return;
    if (own->part_count++ > 0 && impact->number == own->latest.number) {
        assert_memory_equal(impact->position_m, own->latest.position_m, sizeof impact->position_m);
        ASSERT_BETWEEN(impact->time_s - own->latest.time_s, -1e-4, 1e-4);
    } else if (own->part_count > 1) {
        assert_int_equal(impact->number, own->latest.number + 1);
        ASSERT_NEAR(impact->time_s - own->latest.time_s, own->period_s, 1e-4);
        /* The very first began before the rain did. */
        if (own->whole_count++ > 0)
            ASSERT_NEAR(own->latest_kg, IMPACT_KG, 1e-4);
        own->latest_kg = 0;
    }
    own->latest = *impact;
    own->latest_kg += impact->mass_kg;
}

TEST(an_impact_that_steps_divide_keeps_its_place_and_time_and_comes_to_60_mg)
{
    stage set = begin_stage();
    set.step_s = 0.25;
    put_floor(&set, "concrete", 1);
    make_world(&set, 0.2f, NULL);
    series own = {0};
    while (cell_of(&set, own.cell).normal[1] < 0.9)
        own.cell++;
    own.period_s = IMPACT_KG / (cell_of(&set, own.cell).area_m2 * 7 / 3600);
    const eaves_weather_def rain = calm_rain(7);
    for (int step = 0; step < 80; step++) {
        stand_in(&set, &rain, 0.25, NULL);
        ASSERT_OK(eaves_world_list_impacts(set.world, follow_cell, &own, &last_error));
    }
    ASSERT_BETWEEN(own.whole_count, 20 / own.period_s - 1, 20 / own.period_s + 1);
    assert_int_equal(own.part_count, own.whole_count + 80);
    end_stage(&set);
}

/* 36 mm/h for 4 s, from 2 s on, out of a cloud 50 m up. */
static void add_shower(const stage *set, float radius_m, float edge_m)
{
    eaves_shower_def shower = eaves_shower_def_default();
    memcpy(shower.cloud_m, (double[]){1, 50, -0.5}, sizeof shower.cloud_m);
    shower.flux_kg_m2_s = 0.01f;
    shower.radius_m = radius_m;
    shower.edge_m = edge_m;
    shower.delay_s = 2;
    shower.duration_s = 4;
    ASSERT_OK(eaves_world_add_shower(set->world, &shower, &last_error));
}

TEST(a_shower_fades_over_its_edge_and_brings_the_mass_of_its_disc)
{
    stage set = begin_stage();
    set.step_s = 1;
    put_floor(&set, "concrete", 10);
    make_world(&set, 0.1f, NULL);
    add_shower(&set, 2.5f, 2);
    haul sum = {0};
    for (int step = 0; step < 16; step++) {
        wait_for(&set, 1);
        ASSERT_OK(eaves_world_list_impacts(set.world, add_impact, &sum, &last_error));
    }
    /* A smoothstep spreads the radius with a variance of a twentieth of the edge squared. */
    const double expected_kg = 0.04 * M_PI * (2.5 * 2.5 + 2.0 * 2 / 20);
    ASSERT_NEAR(sum.kg, expected_kg, 1e-3);
    ASSERT_NEAR(sum.kg, ledger_of(&set).fallen_kg, 1e-6);
    ASSERT_NEAR(sum.momentum_kg_m_s[1], -expected_kg * rain_speed_m_s(36), 1e-3);
    const uint32_t cell_count = world_info_of(&set).cell_count;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        const eaves_probe probe = cell_of(&set, cell);
        const double out_m = hypot(probe.position_m[0] - 1, probe.position_m[2] + 0.5);
        const double t = probe.normal[1] > 0 ? fmin(fmax((3.5 - out_m) / 2, 0), 1) : 0;
        ASSERT_BETWEEN(probe.received_kg_m2 / 0.04 - t * t * (3 - 2 * t), -1e-4, 1e-4);
    }
    end_stage(&set);
}

TEST(a_shower_reaches_each_height_after_its_fall_and_stops_as_late)
{
    stage set = begin_stage();
    set.step_s = 0.5;
    const float heights_m[] = {0, 30, 60};
    for (int i = 0; i < 3; i++)
        put_sheet(&set, "glass", v3(2.0f * (float)i, heights_m[i], 1), v3(1, 0, 0), v3(0, 0, -1));
    make_world(&set, 0.5f, NULL);
    add_shower(&set, 20, 1);
    for (int step = 1; step <= 32; step++) {
        wait_for(&set, 0.5);
        for (int i = 0; i < 3; i++) {
            const double arrives_s = 2 + (50 - heights_m[i]) / rain_speed_m_s(36);
            const double wet_s = heights_m[i] < 50 ? fmin(fmax(0.5 * step - arrives_s, 0), 4) : 0;
            const vec above = {2.0f * (float)i + 0.5f, heights_m[i] + 0.1f, 0.5f};
            ASSERT_BETWEEN(probe_at(&set, above, 0).received_kg_m2 / 0.01 - wet_s, -1e-4, 1e-4);
        }
    }
    end_stage(&set);
}

TEST(a_stopped_shower_lands_what_has_left_its_cloud_and_a_planned_one_never_falls)
{
    stage set = begin_stage();
    set.step_s = 1;
    put_floor(&set, "glass", 2);
    make_world(&set, 0.5f, NULL);
    add_shower(&set, 20, 1);
    wait_for(&set, 3);
    ASSERT_OK(eaves_world_stop_showers(set.world, (double[]){22, 0, 0}, &last_error));
    wait_for(&set, 1.5);
    add_shower(&set, 20, 1);
    assert_int_equal(world_info_of(&set).shower_count, 2);
    ASSERT_OK(eaves_world_stop_showers(set.world, (double[]){20, 0, 0}, &last_error));
    wait_for(&set, 30);
    /* From 2 s to 4.5, on 4 square metres. */
    ASSERT_NEAR(ledger_of(&set).fallen_kg, 0.01 * 2.5 * 4, 1e-4);

    eaves_shower_def ended = eaves_shower_def_default();
    ASSERT_OK(eaves_world_get_shower(set.world, 0, &ended, &last_error));
    assert_true(ended.delay_s == -32.5 && ended.duration_s == 2.5 && ended.cloud_m[2] == -0.5);
    ASSERT_REFUSED(eaves_world_get_shower(set.world, 1, &ended, &last_error), EAVES_ERROR_ARGUMENT,
                   "shower_count");
    add_shower(&set, 20, 1);
    ASSERT_OK(eaves_world_stop_showers(set.world, NULL, &last_error));
    assert_int_equal(world_info_of(&set).shower_count, 1);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(impacts_of_rain_sum_to_its_mass_and_momentum_on_unequal_cells),
        cmocka_unit_test(impacts_of_snow_sum_to_its_mass_and_momentum),
        cmocka_unit_test(an_impact_that_steps_divide_keeps_its_place_and_time_and_comes_to_60_mg),
        cmocka_unit_test(a_shower_fades_over_its_edge_and_brings_the_mass_of_its_disc),
        cmocka_unit_test(a_shower_reaches_each_height_after_its_fall_and_stops_as_late),
        cmocka_unit_test(
            a_stopped_shower_lands_what_has_left_its_cloud_and_a_planned_one_never_falls));
}
