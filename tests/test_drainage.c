/* Links, receivers and drips, followed through the surface's own arrays. */
#include "support/scenes.h"
#include "world/world.h"

static vec position_of(const stage *set, uint32_t cell)
{
    double world_m[3];
    ea_to_world(&set->world->placement, set->world->surface.positions[cell], world_m);
    return v3((float)world_m[0], (float)world_m[1], (float)world_m[2]);
}

static uint32_t cell_near(const stage *set, vec point, vec facing)
{
    const ea_surface *surface = &set->world->surface;
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t cell = 0; cell < surface->cell_count; cell++) {
        const vec offset = plus(position_of(set, cell), point, -1);
        const float agreement = ea_dot(surface->normals[cell], ea_v3(facing.x, facing.y, facing.z));
        if (!surface->is_buried[cell] && agreement > 0.5f && dot(offset, offset) < least) {
            least = dot(offset, offset);
            nearest = cell;
        }
    }
    return nearest;
}

typedef struct journey {
    vec end; /* Where it first comes down to y = 0, or stops. */
    int drip_count;
} journey;

static journey follow_steepest(const stage *set, uint32_t cell)
{
    const ea_surface *surface = &set->world->surface;
    journey trip = {position_of(set, cell), 0};
    for (uint32_t step = 0; cell < EA_OFF_SCENE && trip.end.y > 1e-4f; step++) {
        REQUIRE(step < surface->cell_count, "water runs in a circle");
        uint32_t next = surface->drips[cell];
        float largest = 0;
        trip.drip_count += next != EA_NONE;
        for (uint32_t i = surface->routes.receiver_begin[cell];
             i < surface->routes.receiver_begin[cell + 1]; i++) {
            next = surface->routes.receivers[i].share > largest ? surface->routes.receivers[i].cell
                                                                : next;
            largest = fmaxf(largest, surface->routes.receivers[i].share);
        }
        cell = next;
        trip.end = cell < EA_OFF_SCENE ? position_of(set, cell) : trip.end;
    }
    return trip;
}

TEST(a_roof_drips_onto_the_floor_below_its_eave)
{
    stage set = begin_shelter("asphalt");
    make_world(&set, 0.1f, NULL);
    const journey trip = follow_steepest(&set, cell_near(&set, v3(-3, 2.75f, 1), v3(0, 1, 0)));
    assert_int_equal(trip.drip_count, 1);
    ASSERT_BETWEEN(trip.end.x, -0.2, 0.2);
    ASSERT_BETWEEN(trip.end.y, -1e-4, 1e-4);
    ASSERT_BETWEEN(trip.end.z, 0.85, 1.15);
    end_stage(&set);
}

TEST(water_clings_round_bevels_and_passes_from_object_to_object)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 2);
    add_box(&set.build, v3(-0.4f, -0.05f, -0.4f), v3(0.4f, 0.3f, 0.4f), 0.03f);
    end_object(&set.build, "plinth");
    add_box(&set.build, v3(-0.31f, 0.25f, -0.31f), v3(0.31f, 1, 0.31f), 0.02f);
    end_object(&set.build, "shaft");
    const float sizes_m[] = {0.013f, 0.022f, 0.05f};
    for (uint32_t i = 0; i < COUNT_OF(sizes_m); i++) {
        make_world(&set, sizes_m[i], NULL);
        for (int side = 0; side < 4; side++) {
            const float angle_rad = TURN_RAD * (float)side / 4;
            const vec start = {0.2f * cosf(angle_rad), 1, 0.2f * sinf(angle_rad)};
            const journey trip = follow_steepest(&set, cell_near(&set, start, v3(0, 1, 0)));
            assert_int_equal(trip.drip_count, 0);
            ASSERT_BETWEEN(trip.end.y, -1e-4, 1e-4);
        }
    }
    end_stage(&set);
}

TEST(water_leaves_a_ball_from_its_lowest_point)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 2);
    add_ball(&set.build, v3(0.2f, 1, 0), 0.5f, 48);
    end_object(&set.build, "ball");
    make_world(&set, 0.02f, NULL);
    for (int i = 0; i < 12; i++) {
        const vec outward = unit(v3(cosf((float)i), 2, sinf((float)i)));
        const journey trip =
            follow_steepest(&set, cell_near(&set, plus(v3(0.2f, 1, 0), outward, 0.5f), outward));
        assert_int_equal(trip.drip_count, 1);
        ASSERT_BETWEEN(hypotf(trip.end.x - 0.2f, trip.end.z), 0, 0.08);
    }
    end_stage(&set);
}

TEST(no_link_passes_through_a_thin_wall_and_all_go_both_ways)
{
    stage set = begin_stage();
    put_floor(&set, "asphalt", 2);
    put_sheet(&set, "glass", v3(0.013f, -0.5f, 2), v3(0, 0, -4), v3(0, 1, 0));
    make_world(&set, 0.1f, NULL);
    const ea_surface *surface = &set.world->surface;
    uint32_t contact_count = 0;
    for (uint32_t cell = 0; cell < surface->first_cells[1]; cell++) {
        const float side = position_of(&set, cell).x - 0.013f;
        EA_EACH_LINK (surface, cell, link) {
            const bool is_wall = link->to >= surface->first_cells[1];
            const float other_side =
                is_wall ? surface->normals[link->to].x : position_of(&set, link->to).x - 0.013f;
            bool comes_back = false;
            const ea_links *same_set = &surface->links[is_wall ? EA_CONTACT_LINKS : EA_OWN_LINKS];
            for (uint32_t i = same_set->begin[link->to]; i < same_set->begin[link->to + 1]; i++)
                comes_back |= same_set->at[i].to == cell;
            assert_true(comes_back);
            assert_true(side * other_side > 0);
            contact_count += is_wall;
        }
    }
    /* Twenty cells along the join, in each of its four corners. */
    ASSERT_BETWEEN(contact_count, 4 * 20, 8 * 20);
    end_stage(&set);
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(a_roof_drips_onto_the_floor_below_its_eave),
              cmocka_unit_test(water_clings_round_bevels_and_passes_from_object_to_object),
              cmocka_unit_test(water_leaves_a_ball_from_its_lowest_point),
              cmocka_unit_test(no_link_passes_through_a_thin_wall_and_all_go_both_ways));
}
