/* Substances, rules, emitters and guides as data, and the ledger of substances. */
#include "support/files.h"

static const double YEAR_S = EAVES_SECONDS_PER_YEAR;

static eaves_substance_ledger ledger_for(const stage *set, const char *name)
{
    eaves_substance_ledger ledger = eaves_substance_ledger_default();
    ASSERT_OK(eaves_world_get_substance_ledger(set->world, substance_index(set, name), &ledger,
                                               &last_error));
    return ledger;
}

static double cover_at(const stage *set, const char *name, vec point, double radius_m)
{
    return probe_at(set, point, radius_m).covers[substance_index(set, name)];
}

static void add_ink(const stage *set, float travel_m)
{
    eaves_substance_def def = eaves_substance_def_default();
    def.name = "ink";
    def.travel_m = travel_m;
    ASSERT_OK(eaves_scene_set_substance(set->scene, &def, &last_error));
}

static void add_emitter(const stage *set, eaves_emitter_def def)
{
    def.substance = "ink";
    def.substance_kg_s = (float)(0.01 / YEAR_S);
    ASSERT_OK(eaves_scene_add_emitter(set->scene, &def, &last_error));
}

static eaves_emitter_def leak_at(vec point)
{
    eaves_emitter_def def = eaves_emitter_def_default();
    memcpy(def.position_m, (double[]){point.x, point.y, point.z}, sizeof def.position_m);
    def.water_kg_s = 1 / 86400.0f;
    return def;
}

TEST(what_is_emitted_or_made_is_held_or_lost_and_every_built_in_substance_can_be_made)
{
    stage set = begin_brackets();
    const char *const kinds[] = {"zinc", "painted-steel", "wood", "brick"};
    for (uint32_t i = 0; i < COUNT_OF(kinds); i++)
        put_box(&set, kinds[i], v3(-0.2f, 0.4f, 0.5f * (float)i - 1),
                v3(0.02f, 0.5f, 0.5f * (float)i - 0.7f));
    add_ink(&set, 0.5f);
    add_emitter(&set, leak_at(v3(0.1f, 2.1f, 0)));
    make_world(&set, 0.04f, NULL);
    age_world(&set, 10, 3000, NULL);
    age_world(&set, 20, 50000, NULL);
    assert_int_equal(world_info_of(&set).ton_count, 53000);
    for (uint32_t i = 0; eaves_scene_substance_name(set.scene, i); i++) {
        const eaves_substance_ledger ledger =
            ledger_for(&set, eaves_scene_substance_name(set.scene, i));
        REQUIRE(ledger.held_kg > 0 && ledger.lost_kg >= -1e-6 * ledger.made_kg, "%s",
                eaves_scene_substance_name(set.scene, i));
        ASSERT_NEAR(ledger.held_kg + ledger.lost_kg, ledger.made_kg, 1e-5);
    }
    ASSERT_NEAR(ledger_for(&set, "ink").made_kg, 30 * 0.01, 1e-4);
    ASSERT_BETWEEN(ledger_for(&set, "dirt").lost_kg, 0.1 * ledger_for(&set, "dirt").made_kg,
                   INFINITY);
    end_stage(&set);
}

TEST(a_rule_makes_its_yield_on_its_kinds_and_a_substance_can_cause_another)
{
    stage set = begin_stage();
    put_sheet(&set, "brick", v3(0, 0, 0), v3(1, 0, 0), v3(0, 0, -1));
    put_sheet(&set, "glass", v3(2, 0, 0), v3(1, 0, 0), v3(0, 0, -1));
    add_ink(&set, 0);
    eaves_substance_def mould = eaves_substance_def_default();
    mould.name = "mould";
    mould.mask = "patina";
    ASSERT_OK(eaves_scene_set_substance(set.scene, &mould, &last_error));
    eaves_rule_def rule = eaves_rule_def_default();
    rule.substance = "ink";
    rule.cause = "time";
    rule.on = "wood brick";
    rule.yield = 0.003f;
    rule.upward = 1;
    ASSERT_OK(eaves_scene_add_rule(set.scene, &rule, &last_error));
    rule.substance = "mould";
    rule.cause = "ink";
    rule.on = NULL;
    ASSERT_OK(eaves_scene_add_rule(set.scene, &rule, &last_error));
    rule.cause = "gossip";
    ASSERT_REFUSED(eaves_scene_add_rule(set.scene, &rule, &last_error), EAVES_ERROR_ARGUMENT,
                   "gossip");
    make_world(&set, 0.05f, NULL);
    age_world(&set, 10, 5000, NULL);
    /* The material's own unevenness moves it by up to a half. */
    ASSERT_NEAR(ledger_for(&set, "ink").made_kg, 10 * 0.003, 0.3);
    ASSERT_NEAR(cover_at(&set, "ink", v3(0.5f, 0.1f, -0.5f), 1), 1 - exp(-1), 0.2);
    ASSERT_BETWEEN(cover_at(&set, "ink", v3(0.5f, -0.1f, -0.5f), 0.4), 0, 0);
    ASSERT_BETWEEN(cover_at(&set, "ink", v3(2.5f, 0.1f, -0.5f), 0.4), 0, 0);
    ASSERT_BETWEEN(probe_at(&set, v3(0.5f, 0.1f, -0.5f), 0.4).patina, 0.1, 0.5);
    ASSERT_BETWEEN(probe_at(&set, v3(2.5f, 0.1f, -0.5f), 0.4).patina, 0, 0);
    end_stage(&set);
}

TEST(a_leak_stains_and_greens_the_wall_below_it)
{
    stage set = begin_stage();
    put_box(&set, "concrete", v3(0, 0, -1.5f), v3(0.2f, 2, 1.5f));
    add_ink(&set, 0.5f);
    eaves_emitter_def leak = leak_at(v3(0.22f, 1.5f, 0.5f));
    leak.velocity_m_s[0] = -1;
    add_emitter(&set, leak);
    make_world(&set, 0.03f, NULL);
    age_world(&set, 30, 60000, NULL);
    const vec below = v3(0.21f, 1.1f, 0.5f);
    const vec beside = v3(0.21f, 1.1f, -0.5f);
    ASSERT_BETWEEN(cover_at(&set, "ink", below, 0.2), 0.1, 1);
    ASSERT_BETWEEN(cover_at(&set, "ink", beside, 0.2), 0, 1e-3);
    ASSERT_BETWEEN(cover_at(&set, "ink", v3(0.21f, 1.85f, 0.5f), 0.1), 0, 0.01);
    ASSERT_BETWEEN(probe_at(&set, below, 0.2).moss, 2 * probe_at(&set, beside, 0.2).moss, 1);
    end_stage(&set);
}

TEST(an_area_wets_what_is_under_it_and_a_mesh_smokes_downwind)
{
    stage set = begin_stage();
    put_floor(&set, "glass", 12);
    add_ink(&set, 0);
    eaves_emitter_def area = leak_at(v3(0, 0.3f, 3));
    area.sides_m[0][0] = 4;
    area.sides_m[1][2] = 1;
    add_emitter(&set, area);
    make_world(&set, 0.1f, NULL);
    age_world(&set, 12, 5000, NULL);
    for (int x = -1; x < 2; x++)
        ASSERT_NEAR(cover_at(&set, "ink", v3(1.5f * (float)x, 0.1f, 3), 0.25), 1 - exp(-1), 0.05);
    ASSERT_BETWEEN(cover_at(&set, "ink", v3(0, 0.1f, 1.5f), 0.5), 0, 0);
    end_stage(&set);

    set = begin_stage();
    put_floor(&set, "glass", 12);
    put_box(&set, "brick", v3(-0.2f, 0.3f, -0.2f), v3(0.2f, 0.6f, 0.2f));
    add_ink(&set, 0);
    eaves_emitter_def chimney = eaves_emitter_def_default();
    chimney.objects = "brick";
    chimney.is_airborne = 1;
    add_emitter(&set, chimney);
    chimney.objects = "no such thing";
    chimney.water_kg_s = 1;
    ASSERT_REFUSED(eaves_scene_add_emitter(set.scene, &chimney, &last_error), EAVES_ERROR_ARGUMENT,
                   "no such thing");
    make_world(&set, 0.1f, NULL);
    age_world(&set, 30, 5000, NULL);
    ASSERT_BETWEEN(cover_at(&set, "ink", v3(2, 0.1f, 0), 1),
                   2 * cover_at(&set, "ink", v3(-2, 0.1f, 0), 1) + 0.01, 1);
    end_stage(&set);
}

TEST(a_guide_protects_where_it_is_black_and_promotes_where_it_is_white)
{
    const uint8_t thirds[] = {0, 0, 0, 255, 128, 128, 128, 255, 255, 255, 255, 255};
    stage set = begin_stage();
    set.build.has_own_uvs = true;
    put_sheet(&set, "steel", v3(0, 0, 1), v3(3, 0, 0), v3(0, 0, -1));
    eaves_guide_def guide = eaves_guide_def_default();
    guide.texture = add_picture(&set, 3, 1, thirds, true);
    ASSERT_OK(eaves_scene_add_guide(set.scene, &guide, &last_error));
    make_world(&set, 0.05f, NULL);
    age_world(&set, 1, 10000, NULL);
    const double plain_m = probe_at(&set, v3(1.5f, 0.1f, 0.5f), 0.3).corrosion_m;
    ASSERT_BETWEEN(plain_m, 20e-6, 50e-6);
    ASSERT_BETWEEN(probe_at(&set, v3(0.5f, 0.1f, 0.5f), 0.3).rust, 0, 0);
    ASSERT_NEAR(probe_at(&set, v3(2.5f, 0.1f, 0.5f), 0.3).corrosion_m, 4 * plain_m, 0.02);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(
            what_is_emitted_or_made_is_held_or_lost_and_every_built_in_substance_can_be_made),
        cmocka_unit_test(a_rule_makes_its_yield_on_its_kinds_and_a_substance_can_cause_another),
        cmocka_unit_test(a_leak_stains_and_greens_the_wall_below_it),
        cmocka_unit_test(an_area_wets_what_is_under_it_and_a_mesh_smokes_downwind),
        cmocka_unit_test(a_guide_protects_where_it_is_black_and_promotes_where_it_is_white));
}
