/* What the years do, and where. */
#include "support/scenes.h"
#include "world/world.h"

static const char *const metals[] = {"steel", "zinc", "copper"};

/* First-year losses are ISO 9223's formulas and growth is ISO 9224's, worked to four figures. */
TEST(open_plates_lose_what_the_iso_formulas_say)
{
    const struct {
        float celsius, humidity_pct, so2_mg, chloride_mg;
        double first_year_um[3];
    } climates[] = {{0, 70, 4, 3, {5.324, 0.4636, 0.3054}},
                    {10, 75, 10, 30, {41.16, 1.638, 1.429}},
                    {25, 85, 5, 300, {167.3, 7.918, 3.837}}};
    const struct {
        double years, growth[3];
    } ages[] = {{1, {1, 1, 1}}, {10, {3.334, 6.501, 4.645}}, {50, {8.550, 25.35, 14.76}}};

    stage set = begin_stage();
    for (int metal = 0; metal < 3; metal++)
        put_sheet(&set, metals[metal], v3(2 * (float)metal, 0, 1), v3(1, 0, 0), v3(0, 0, -1));
    for (uint32_t place = 0; place < COUNT_OF(climates); place++) {
        eaves_climate_def climate = eaves_climate_def_default();
        climate.air_temperature_k = climates[place].celsius + 273.15f;
        climate.relative_humidity = climates[place].humidity_pct / 100;
        climate.so2_kg_m2_s = climates[place].so2_mg / 86400e6f;
        climate.chloride_kg_m2_s = climates[place].chloride_mg / 86400e6f;
        make_world(&set, 0.1f, NULL);
        for (uint32_t age = 0; age < COUNT_OF(ages); age++) {
            eaves_ageing_def def = eaves_ageing_def_default();
            def.duration_s = ages[age].years * EAVES_SECONDS_PER_YEAR - world_info_of(&set).age_s;
            def.ton_count = 6000;
            ASSERT_OK(eaves_world_age(set.world, &def, &climate, NULL, &last_error));
            for (int metal = 0; metal < 3; metal++)
                ASSERT_NEAR(
                    probe_at(&set, v3(2 * (float)metal + 0.5f, 0.1f, 0.5f), 0.4).corrosion_m * 1e6,
                    climates[place].first_year_um[metal] * ages[age].growth[metal], 0.01);
        }
    }
    end_stage(&set);
}

TEST(metals_turn_and_stain_the_wall_below_them_and_not_above)
{
    stage set = begin_brackets();
    make_world(&set, 0.02f, NULL);
    age_world(&set, 30, 200000, NULL);
    const eaves_probe steel = probe_at(&set, v3(-0.04f, 1.56f, -0.7f), 0.1);
    const eaves_probe copper = probe_at(&set, v3(-0.04f, 1.56f, 0.7f), 0.1);
    assert_string_equal(steel.kind, "steel");
    assert_true(steel.rust > 0.5 && steel.patina < 0.01);
    assert_true(copper.patina > 0.5 && copper.rust < 0.01);

    const double rust_below = probe_at(&set, v3(-0.01f, 1.2f, -0.7f), 0.18).rust;
    const double green_below = probe_at(&set, v3(-0.01f, 1.2f, 0.7f), 0.18).patina;
    ASSERT_BETWEEN(rust_below, 0.05, 1);
    ASSERT_BETWEEN(green_below, 0.02, 1);
    ASSERT_BETWEEN(probe_at(&set, v3(-0.01f, 1.8f, -0.7f), 0.18).rust, 0, rust_below / 5);
    ASSERT_BETWEEN(probe_at(&set, v3(-0.01f, 1.2f, 0), 0.18).rust, 0, rust_below / 5);
    ASSERT_BETWEEN(probe_at(&set, v3(-0.01f, 1.8f, 0.7f), 0.18).patina, 0, green_below / 5);
    end_stage(&set);
}

TEST(shelter_slows_rust_and_gathers_dirt)
{
    stage set = begin_stage();
    put_floor(&set, "steel", 10);
    put_box(&set, "glass", v3(-5, 1, -5), v3(0, 1.1f, 5));
    make_world(&set, 0.1f, NULL);
    age_world(&set, 10, 60000, NULL);
    const eaves_probe open = probe_at(&set, v3(3, 0.1f, 0), 1);
    const eaves_probe covered = probe_at(&set, v3(-2, 0.1f, 0), 0.5);
    ASSERT_BETWEEN(covered.corrosion_m, 0.1 * open.corrosion_m, 0.9 * open.corrosion_m);
    ASSERT_BETWEEN(covered.dirt, 2 * open.dirt, 1);
    end_stage(&set);
}

static double held_kg(const eaves_world *world, uint32_t substance)
{
    double sum_kg = 0;
    for (uint32_t cell = 0; cell < world->surface.cell_count; cell++)
        sum_kg += (double)world->age.stocks_kg_m2[substance][cell] * world->surface.areas_m2[cell];
    return sum_kg;
}

TEST(what_is_made_is_held_or_lost_and_more_tons_make_no_more)
{
    stage set = begin_brackets();
    put_box(&set, "zinc", v3(-0.06f, 0.4f, -0.1f), v3(0.02f, 0.5f, 0.1f));
    double few_tons_kg[EAVES_MOST_SUBSTANCES] = {0};
    for (int has_many = 0; has_many < 2; has_many++) {
        make_world(&set, 0.04f, NULL);
        age_world(&set, 30, has_many ? 500000 : 50000, NULL);
        const ea_age *age = &set.world->age;
        assert_int_equal(age->ton_count, has_many ? 500000 : 50000);
        assert_true(age->interaction_count > 5 * age->ton_count && age->ray_count > 0);
        for (uint32_t substance = 0; substance < age->chemistry->substance_count; substance++) {
            const double kg = held_kg(set.world, substance);
            assert_true(kg > 0);
            assert_int_equal(age->lost_kg[substance] > 0,
                             age->chemistry->substances[substance].travel_m > 0);
            ASSERT_NEAR(kg + age->lost_kg[substance], age->made_kg[substance], 1e-4);
            if (has_many)
                ASSERT_NEAR(kg, few_tons_kg[substance], 0.1);
            few_tons_kg[substance] = kg;
        }
    }
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(open_plates_lose_what_the_iso_formulas_say),
              cmocka_unit_test(metals_turn_and_stain_the_wall_below_them_and_not_above),
              cmocka_unit_test(shelter_slows_rust_and_gathers_dirt),
              cmocka_unit_test(what_is_made_is_held_or_lost_and_more_tons_make_no_more));
}
