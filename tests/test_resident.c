/* The GPU back end, against the CPU's. */
#include "support/host.h"
#include "support/scenes.h"
#include "world/world.h"

typedef struct lodging {
    eaves_device *device;
    eaves_resident *resident;
} lodging;

static lodging move_in(const stage *set)
{
    lodging made = {0};
    ASSERT_OK(eaves_device_create(NULL, &made.device, &last_error));
    ASSERT_OK(eaves_resident_create(made.device, set->world, NULL, &made.resident, &last_error));
    return made;
}

static void move_out(lodging *made)
{
    eaves_resident_destroy(made->resident);
    eaves_device_destroy(made->device);
}

static stage begin_yard(void)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 5);
    put_sheet(&set, "brick", v3(-2, 2.6f, 1), v3(1.5f, -1.6f, 0), v3(0, 0, -2));
    put_tank(&set, v3(0.5f, 0.1f, 0.5f), v3(1.5f, 0.15f, 1.5f), 0.2f);
    return set;
}

static void assert_agree(eaves_ledger gpu, eaves_ledger cpu)
{
    const double gaps_kg[] = {gpu.liquid_kg - cpu.liquid_kg, gpu.absorbed_kg - cpu.absorbed_kg,
                              gpu.snow_kg - cpu.snow_kg, gpu.evaporated_kg - cpu.evaporated_kg,
                              gpu.drained_kg - cpu.drained_kg};
    double widest_kg = 0;
    for (uint32_t i = 0; i < COUNT_OF(gaps_kg); i++)
        widest_kg = fmax(widest_kg, fabs(gaps_kg[i]));
    print_message("%.3f%% of the fall apart; residual %.1e\n", 100 * widest_kg / cpu.fallen_kg,
                  gpu.residual_kg / gpu.fallen_kg);
    ASSERT_NEAR(gpu.fallen_kg, cpu.fallen_kg, 1e-5);
    ASSERT_NEAR(gpu.sourced_kg, cpu.sourced_kg, 1e-9);
    ASSERT_BETWEEN(widest_kg, 0, 0.02 * cpu.fallen_kg);
    assert_true(is_closed(gpu, 1e-4));
}

TEST(rain_sun_blizzard_and_thaw_agree_with_the_cpu)
{
    const char *const weathers[] = {"rain", "clear", "blizzard", "storm"};
    eaves_ledger ledgers[COUNT_OF(weathers)];
    double tank_m = 0;
    stage set = begin_yard();
    for (int is_gpu = 0; is_gpu < 2; is_gpu++) {
        make_world(&set, 0.25f, NULL);
        pour_at(&set, v3(1, 1, 1), 0.02f);
        drain_at(&set, v3(-1, 0, -1.8f));
        lodging room = is_gpu ? move_in(&set) : (lodging){0};
        for (uint32_t i = 0; i < COUNT_OF(weathers); i++) {
            const eaves_weather_def weather = preset_weather(weathers[i]);
            stand_in(&set, &weather, i == 0 ? 1200 : 600, NULL);
            if (is_gpu)
                assert_agree(ledger_of(&set), ledgers[i]);
            ledgers[i] = ledger_of(&set);
            const double depth_m = probe_at(&set, v3(0.7f, 0.11f, 0.7f), 0).water_depth_m;
            if (i == 0 && is_gpu)
                ASSERT_NEAR(depth_m, tank_m, 0.01);
            tank_m = i == 0 ? depth_m : tank_m;
        }
        move_out(&room);
    }
    end_stage(&set);
}

TEST(a_frame_of_drizzle_is_not_lost_in_deep_snow_and_a_rerun_is_the_same)
{
    stage set = begin_stage();
    put_floor(&set, "glass", 1);
    set.step_s = 1 / 60.0;
    uint64_t hashes[2];
    for (int run = 0; run < 2; run++) {
        make_world(&set, 0.25f, NULL);
        eaves_weather_def snow = calm_rain(0);
        snow.air_temperature_k = 263;
        snow.snow_kg_m2_s = 5;
        stand_in(&set, &snow, 10, NULL);
        lodging room = move_in(&set);
        snow.snow_kg_m2_s = 1 / 3600.0f;
        stand_in(&set, &snow, 36, NULL);
        ASSERT_NEAR(ledger_of(&set).snow_kg - 50, 0.01, 1e-4);
        hashes[run] = eaves_world_state_hash(set.world);
        move_out(&room);
    }
    assert_int_equal(hashes[0], hashes[1]);
    end_stage(&set);
}

TEST(nor_in_a_deep_pool)
{
    stage set = begin_stage();
    put_tank(&set, v3(0, 0, 0), v3(1, 0.2f, 1), 0.25f);
    set.step_s = 1 / 60.0;
    make_world(&set, 0.25f, NULL);
    const eaves_source_id tap = pour_at(&set, v3(0.5f, 1, 0.5f), 50);
    lodging room = move_in(&set);
    wait_for(&set, 1);
    ASSERT_OK(eaves_world_set_source_flow(set.world, tap, 0, &last_error));
    const eaves_weather_def drizzle = calm_rain(1);
    stand_in(&set, &drizzle, 5, NULL);
    const eaves_ledger before = ledger_of(&set);
    wait_for(&set, 36);
    const eaves_ledger after = ledger_of(&set);
    ASSERT_NEAR(after.liquid_kg + after.drained_kg - before.liquid_kg - before.drained_kg,
                0.01 * 1.5 * 1.5, 1e-3);
    move_out(&room);
    end_stage(&set);
}

TEST(a_lake_of_many_hollows_fills_to_the_level_of_its_volume)
{
    stage set = begin_stage();
    put_tank(&set, v3(-4, -0.05f, -4), v3(4, 0.2f, 4), 0.1f);
    put_box(&set, "asphalt", v3(-4.05f, -0.1f, -4.05f), v3(4.05f, 0, 4.05f));
    make_world(&set, 0.2f, NULL);
    const ea_routes *routes = &set.world->surface.routes;
    uint32_t most_hollows = 0;
    for (const ea_lake *lake = routes->lakes; lake < routes->lakes + routes->lake_count; lake++)
        most_hollows = lake->root - lake->first_hollow > most_hollows
                           ? lake->root - lake->first_hollow
                           : most_hollows;
    ASSERT_BETWEEN(most_hollows, 24, 1000);
    lodging room = move_in(&set);
    const eaves_weather_def rain = calm_rain(3600);
    stand_in(&set, &rain, 60, NULL);
    ASSERT_NEAR(probe_at(&set, v3(0, 0, 0), 3.9).water_depth_m, 0.06, 0.05);
    assert_true(is_closed(ledger_of(&set), 1e-5));
    move_out(&room);
    end_stage(&set);
}

/* One of our own devices stands in for the host's. The borrowed one is given no queue. */
TEST(a_host_records_steps_and_queries_on_its_own_device)
{
    stage set = begin_yard();
    set.step_s = 0.1;
    make_world(&set, 0.25f, NULL);
    pour_at(&set, v3(1, 1, 1), 10);
    eaves_device *host;
    lodging room;
    ASSERT_OK(eaves_device_create(NULL, &host, &last_error));
    ASSERT_OK(eaves_device_borrow(host->physical, host->handle, NULL, &room.device, &last_error));
    ASSERT_OK(eaves_resident_create(room.device, set.world, NULL, &room.resident, &last_error));
    ASSERT_REFUSED(eaves_world_advance(set.world, 1, NULL, &last_error), EAVES_ERROR_ARGUMENT,
                   "record");

    float depth_m = 0;
    eaves_query_def query = eaves_query_def_default();
    query.count = 1;
    query.points_m = (double[]){0.65, 0.1, 0.65};
    query.water_depth_m = &depth_m;
    for (uint32_t frame = 1; frame <= 30; frame++) {
        begin_frame(host);
        ASSERT_OK(
            eaves_resident_record_advance(room.resident, host->commands, 0.1, NULL, &last_error));
        ASSERT_OK(eaves_resident_record_query(room.resident, host->commands,
                                              frame % EAVES_QUERY_SLOTS, &query, &last_error));
        run_frame(host);
    }
    ASSERT_BETWEEN(ledger_of(&set).sourced_kg, 0, 0);
    for (uint32_t frame = 28; frame <= 30; frame++) {
        ASSERT_OK(eaves_resident_collect_query(room.resident, frame % EAVES_QUERY_SLOTS, &query,
                                               &last_error));
        ASSERT_NEAR(depth_m, 0.001 * frame, 0.01);
    }
    ASSERT_BETWEEN(ledger_of(&set).liquid_kg, 0, 0);
    begin_frame(host);
    ASSERT_OK(eaves_resident_record_readback(room.resident, host->commands, &last_error));
    run_frame(host);
    ASSERT_OK(eaves_resident_collect(room.resident, &last_error));
    ASSERT_NEAR(ledger_of(&set).liquid_kg, 30, 1e-4);
    move_out(&room);
    eaves_device_destroy(host);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(rain_sun_blizzard_and_thaw_agree_with_the_cpu),
              cmocka_unit_test(a_frame_of_drizzle_is_not_lost_in_deep_snow_and_a_rerun_is_the_same),
              cmocka_unit_test(nor_in_a_deep_pool),
              cmocka_unit_test(a_lake_of_many_hollows_fills_to_the_level_of_its_volume),
              cmocka_unit_test(a_host_records_steps_and_queries_on_its_own_device));
}
