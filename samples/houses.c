/* Town houses in a row, and what hangs on their fronts. */
#include "parts.h"

enum { BAYS = 3 };

static const float GROUND_STOREY_M = 3.6f;
static const float STOREY_M = 2.9f;
static const float DEPTH_M = 5;
static const float WALKWAY_M = 2.2f;

static float bay_m(const house *plan, int bay)
{
    return plan->width_m * ((float)bay + 0.5f) / BAYS;
}

static void use_facing(builder *build, const street_palette *colors, const house *plan)
{
    use_material(build, plan->is_brick ? colors->common.brick : colors->common.plaster);
    build->tint = plan->tint;
}

static void add_awning(builder *build, const street_palette *colors, float from_m, float to_m)
{
    const int stripes = 2 * (int)((to_m - from_m) / 0.6f) + 1;
    const vec across = {(to_m - from_m) / (float)stripes, 0, 0};
    const vec slope = {0, 0.62f, -1.7f};
    const vec edge = {from_m, 2.62f, 1.7f};
    for (int stripe = 0; stripe < stripes; stripe++) {
        const vec start = plus(edge, across, (float)stripe);
        use_material(build, colors->canvas);
        build->tint = stripe % 2 ? v3(0.8f, 0.74f, 0.62f) : v3(0.42f, 0.035f, 0.03f);
        add_sheet(build, start, across, slope);
        add_sheet(build, plus(start, v3(0, 1, 0), -0.2f), across, v3(0, 0.2f, 0));
    }
    use_material(build, colors->common.black_steel);
    add_rod(build, v3(from_m + 0.05f, 2.2f, 0), v3(from_m + 0.05f, 2.58f, 1.66f), 0.016f, 6);
    add_rod(build, v3(to_m - 0.05f, 2.2f, 0), v3(to_m - 0.05f, 2.58f, 1.66f), 0.016f, 6);
}

/* The ground storey stands back, behind piers that carry the rest. */
static void add_walkway(builder *build, const street_palette *colors, const house *plan)
{
    use_material(build, colors->flags);
    add_box(build, v3(0, -0.1f, -WALKWAY_M - 0.2f), v3(plan->width_m, 0.1f, 0.04f), 0.01f);
    use_material(build, colors->common.stone);
    add_box(build, v3(0, GROUND_STOREY_M - 0.45f, -WALKWAY_M),
            v3(plan->width_m, GROUND_STOREY_M, 0.01f), 0.01f);
    for (int pier = 0; pier <= BAYS; pier++) {
        const float x_m = 0.25f + (plan->width_m - 0.5f) * (float)pier / BAYS;
        add_box(build, v3(x_m - 0.2f, 0, -0.4f), v3(x_m + 0.2f, 3.2f, 0), 0.02f);
        add_box(build, v3(x_m - 0.25f, 0, -0.45f), v3(x_m + 0.25f, 0.5f, 0.05f), 0.025f);
        add_box(build, v3(x_m - 0.25f, 2.98f, -0.45f), v3(x_m + 0.25f, 3.16f, 0.05f), 0.025f);
    }
    use_material(build, colors->globe);
    add_ball(build, v3(plan->width_m / 2, 2.98f, -1.2f), 0.13f, 12);
    add_light(build, &(lamp){.position = {plan->width_m / 2, 2.95f, -1.2f},
                             .color = {1, 0.78f, 0.5f},
                             .intensity_cd = 90});
}

static void add_ground_storey(builder *build, const street_palette *colors, const house *plan)
{
    const bool is_shop = plan->front != PLAIN_FRONT;
    const float width_m = is_shop ? 1.9f : 1.1f;
    const float sill_m = is_shop ? 0.7f : 1.1f;
    const opening holes[] = {
        {bay_m(plan, 0), width_m, sill_m, 2.6f, is_shop ? LIT_WINDOW : DARK_WINDOW, true},
        {bay_m(plan, 1), 1.2f, 0.12f, 2.6f, plan->front == OPEN_DOOR ? DOORWAY : DOOR, true},
        {bay_m(plan, 2), width_m, sill_m, 2.6f, is_shop ? LIT_WINDOW : DARK_WINDOW, true}};
    const vec origin = build->origin;
    if (plan->front == WALKWAY) {
        add_walkway(build, colors, plan);
        build->origin = placed(build, v3(0, 0, -WALKWAY_M));
    }
    use_facing(build, colors, plan);
    add_wall(build, &colors->common, plan->width_m, GROUND_STOREY_M, holes, BAYS);
    use_material(build, colors->common.stone);
    build->tint = v3(0.6f, 0.6f, 0.62f);
    add_box(build, v3(0, -0.1f, -0.05f), v3(bay_m(plan, 1) - 0.6f, 0.5f, 0.04f), 0.015f);
    add_box(build, v3(bay_m(plan, 1) + 0.6f, -0.1f, -0.05f), v3(plan->width_m, 0.5f, 0.04f),
            0.015f);
    add_box(build, v3(bay_m(plan, 1) - 0.75f, -0.1f, -0.16f),
            v3(bay_m(plan, 1) + 0.75f, 0.122f, 0.28f), 0.015f);
    build->origin = origin;
    if (plan->front == AWNING)
        add_awning(build, colors, 0.4f, plan->width_m - 0.6f);
    if (plan->front == OPEN_DOOR)
        add_bookshop(build, colors, bay_m(plan, 1));
}

static void add_top(builder *build, const street_palette *colors, const house *plan, float eave_m)
{
    const float width_m = plan->width_m;
    const float rise_m = 1.7f;
    use_facing(build, colors, plan);
    add_sheet(build, v3(width_m, 0, -DEPTH_M), v3(-width_m, 0, 0), v3(0, eave_m + rise_m, 0));
    for (int end = 0; end < 2; end++) {
        const float x_m = end ? width_m - 0.002f : 0.002f;
        const vertex ring[] = {{.position = {x_m, 0, 0}},
                               {.position = {x_m, 0, -DEPTH_M}},
                               {.position = {x_m, eave_m + rise_m, -DEPTH_M}},
                               {.position = {x_m, eave_m + 0.1f, 0}}};
        add_polygon(build, end ? ring : (vertex[]){ring[3], ring[2], ring[1], ring[0]}, 4);
    }
    use_material(build, colors->common.stone);
    add_box(build, v3(0, eave_m - 0.4f, -0.05f), v3(width_m, eave_m - 0.2f, 0.09f), 0.02f);
    add_box(build, v3(0, eave_m - 0.21f, -0.05f), v3(width_m, eave_m - 0.02f, 0.22f), 0.03f);
    use_material(build, colors->slate);
    add_sheet(build, v3(0, eave_m, 0.33f), v3(width_m, 0, 0), v3(0, rise_m, -DEPTH_M - 0.33f));
    use_material(build, colors->common.stone);
    for (int end = 0; end < 2; end++) {
        const float x_m = end ? width_m - 0.1f : 0.1f;
        add_beam(build, v3(x_m, eave_m + 0.14f, 0.12f),
                 v3(x_m, eave_m + rise_m + 0.05f, -DEPTH_M - 0.05f), 0.34f, 0.13f, 0.015f);
    }
    add_chimney(build, &colors->common, v3(0.1f, eave_m, -2.2f), v3(0.7f, eave_m + 2.2f, -0.9f));

    /* The gutter falls toward the downpipe, and is open above it. */
    const vec outlet = {width_m - 0.3f, eave_m - 0.16f, 0.3f};
    const vec run = {outlet.x, -0.04f, 0};
    const vec head = plus(outlet, run, -1);
    use_material(build, colors->common.zinc);
    add_sheet(build, plus(head, v3(0, 0, 1), 0.04f), run, v3(0, 0.11f, -0.09f));
    add_sheet(build, plus(head, v3(0, 0.11f, 0.13f), 1), run, v3(0, -0.11f, -0.09f));
    add_downpipe(build, &colors->common, plus(outlet, v3(0, 0, 1), 0.04f), 0, 0);
}

void add_house(builder *build, const street_palette *colors, const house *plan, int seed)
{
    const vec origin = build->origin;
    add_ground_storey(build, colors, plan);
    for (int storey = 0; storey < plan->upper_storeys; storey++) {
        opening holes[BAYS];
        for (int bay = 0; bay < BAYS; bay++) {
            const filling kind = chance(seed, storey, bay) < 0.36f ? LIT_WINDOW : DARK_WINDOW;
            holes[bay] = (opening){bay_m(plan, bay), 1.05f, 0.65f, 2.3f, kind, !plan->has_shutters};
        }
        build->origin.y = origin.y + GROUND_STOREY_M + STOREY_M * (float)storey;
        use_facing(build, colors, plan);
        add_wall(build, &colors->common, plan->width_m, STOREY_M, holes, BAYS);
        use_material(build, colors->common.stone);
        add_box(build, v3(0, -0.08f, -0.05f), v3(plan->width_m, 0.08f, storey ? 0.04f : 0.1f),
                0.015f);
    }
    build->origin = origin;
    add_top(build, colors, plan, GROUND_STOREY_M + STOREY_M * (float)plan->upper_storeys);
    end_object(build, "house");
}
