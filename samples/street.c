/* example:street: a worn road that runs north between two rows of houses, to a third. */
#include "parts.h"
#include "samples.h"

static const float SOUTH_M = 12;
static const float NORTH_M = -44;
static const float KERB_M = 3.6f;  /* From the middle of the road. */
static const float FRONT_M = 6.1f; /* Of the houses. */
static const float PAVEMENT_Y_M = 0.07f;
static const vec NOWHERE = {0, 0, 0};

const double street_drains_m[STREET_DRAINS][3] = {
    {-3.4, -0.07, 0.5}, {3.4, -0.07, -6}, {-3.4, -0.07, -22}, {3.4, -0.07, -28}};

/* A camber, with ruts where wheels run and dips where the ground has given way. */
static float road_height_m(float x_m, float z_m)
{
    static const vec dips[] = {{-1.0f, 1.3f, 1.2f}, {0.9f, 1.2f, -2.6f}, {-2.0f, 1.6f, -5.5f},
                               {0.2f, 1.6f, -11},   {1.4f, 1.0f, 3.2f},  {-1.6f, 2.0f, -19},
                               {1.5f, 2.2f, -25}};
    float height_m = -0.07f * x_m * x_m / (KERB_M * KERB_M);
    const float from_rut_m = fabsf(fabsf(fabsf(x_m) - 1.55f) - 0.75f);
    height_m -= smooth_step(0.5f, 0, from_rut_m) * (0.005f + 0.004f * sinf(0.8f * z_m + 2 * x_m));
    for (uint32_t i = 0; i < COUNT_OF(dips); i++) {
        const float across_m = x_m - dips[i].x + 0.25f * sinf(1.9f * z_m);
        const float away_m = hypotf(across_m, 0.55f * (z_m - dips[i].z));
        height_m -= (0.024f + 0.018f * fabsf(dips[i].x)) * smooth_step(dips[i].y, 0, away_m);
    }
    return height_m;
}

static vertex road_vertex(float x_m, float z_m, float lift_m)
{
    const float reach_m = 0.1f;
    return (vertex){
        .position = {x_m, road_height_m(x_m, z_m) + lift_m, z_m},
        .normal = unit(v3(road_height_m(x_m - reach_m, z_m) - road_height_m(x_m + reach_m, z_m),
                          2 * reach_m,
                          road_height_m(x_m, z_m - reach_m) - road_height_m(x_m, z_m + reach_m)))};
}

/* From low to high in x and z, and low.y above the road. */
static void lay_on_road(builder *build, vec low, vec high)
{
    const int columns = (int)ceilf((high.x - low.x) / 0.3f);
    const int rows = (int)ceilf((high.z - low.z) / 0.5f);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const float west_m = blend(low, high, (float)column / (float)columns).x;
            const float east_m = blend(low, high, (float)(column + 1) / (float)columns).x;
            const float north_m = blend(low, high, (float)row / (float)rows).z;
            const float south_m = blend(low, high, (float)(row + 1) / (float)rows).z;
            const vertex corners[] = {
                road_vertex(west_m, south_m, low.y), road_vertex(east_m, south_m, low.y),
                road_vertex(east_m, north_m, low.y), road_vertex(west_m, north_m, low.y)};
            add_polygon(build, corners, 4);
        }
    }
}

static void add_road(builder *build, const street_palette *colors)
{
    use_material(build, colors->asphalt);
    lay_on_road(build, v3(-KERB_M, 0, NORTH_M), v3(KERB_M, 0, SOUTH_M));
    end_object(build, "road");

    use_material(build, colors->road_paint);
    for (int dash = 0; dash < 11; dash++) {
        const float z_m = SOUTH_M - 3.5f - 5 * (float)dash;
        lay_on_road(build, v3(-0.06f, 0.003f, z_m), v3(0.06f, 0, z_m + 2.2f));
    }
    for (int bar = 0; bar < 7; bar++) {
        const float x_m = -3.22f + (float)bar;
        lay_on_road(build, v3(x_m, 0.003f, -16), v3(x_m + 0.45f, 0, -13.9f));
    }
    end_object(build, "markings");

    use_material(build, colors->common.steel);
    for (int drain = 0; drain < STREET_DRAINS; drain++) {
        const double *at_m = street_drains_m[drain];
        const vec middle = {(float)at_m[0], road_height_m((float)at_m[0], (float)at_m[2]),
                            (float)at_m[2]};
        for (int bar = -4; bar <= 4; bar++) {
            const vec centre = plus(middle, v3(0, 0, 0.055f), (float)bar);
            add_beam(build, plus(centre, v3(1, 0, 0), -0.17f), plus(centre, v3(1, 0, 0), 0.17f),
                     0.028f, 0.02f, 0);
        }
    }
    end_object(build, "drains");
}

static void add_pavement(builder *build, const street_palette *colors, float side)
{
    const float inner_m = side * (KERB_M + 0.15f);
    const vec fall = {side * (FRONT_M + 0.2f) - inner_m, 0.035f, 0};
    use_material(build, colors->flags);
    add_sheet(build, v3(inner_m, PAVEMENT_Y_M - 0.005f, side > 0 ? SOUTH_M : NORTH_M), fall,
              v3(0, 0, side * (NORTH_M - SOUTH_M)));
    for (int stone = 0; stone < (int)(SOUTH_M - NORTH_M); stone++) {
        const float z_m = NORTH_M + (float)stone;
        const float top_m = PAVEMENT_Y_M - 0.005f * chance(stone, (int)side, 1);
        use_material(build, colors->common.stone);
        build->tint = times(v3(0.55f, 0.57f, 0.62f), 0.75f + 0.25f * chance(stone, (int)side, 0));
        add_box(build, v3(side * (KERB_M + 0.075f) - 0.085f, -0.2f, z_m),
                v3(side * (KERB_M + 0.075f) + 0.085f, top_m, z_m + 1.002f), 0.018f);
    }
    end_object(build, "pavement");
}

static void add_street_lamp(builder *build, const street_palette *colors)
{
    const station post[] = {{0.13f, -0.05f}, {0.13f, 0.12f}, {0.095f, 0.18f}, {0.085f, 0.95f},
                            {0.1f, 1},       {0.055f, 1.1f}, {0.04f, 4.5f},   {0, 4.5f}};
    const station shade[] = {{0, 0},        {0.3f, -0.02f}, {0.28f, 0.03f},
                             {0.1f, 0.16f}, {0.05f, 0.3f},  {0, 0.3f}};
    const vec head = {0, 4.72f, 1.2f};
    use_material(build, colors->common.black_steel);
    add_lathe(build, NOWHERE, v3(0, 1, 0), post, COUNT_OF(post), 12);
    const int pieces = 15;
    vec from = {0, 4.5f, 0};
    for (int piece = 1; piece <= pieces; piece++) {
        const float angle_rad = TURN_RAD / 2 * (float)piece / (float)pieces;
        const vec to = {0, 4.5f + 0.6f * sinf(angle_rad) + 0.5f * (float)piece / (float)pieces,
                        0.6f - 0.6f * cosf(angle_rad)};
        add_rod(build, from, to, 0.03f, 8);
        from = to;
    }
    add_lathe(build, head, v3(0, 1, 0), shade, COUNT_OF(shade), 14);
    use_material(build, colors->globe);
    add_ball(build, plus(head, v3(0, 1, 0), -0.05f), 0.14f, 12);
    add_light(build, &(lamp){.position = plus(head, v3(0, 1, 0), -0.12f),
                             .direction = {0, -1, 0},
                             .color = {1, 0.7f, 0.38f},
                             .intensity_cd = 700,
                             .cone_rad = 1.65f});
    end_object(build, "street lamp");
}

static void add_houses(builder *build, const street_palette *colors)
{
    /* The west row from the south, and then the east row from the north. */
    static const house rows[2][7] = {{{8, 1, {0.8f, 0.85f, 1}, PLAIN_FRONT, false, false},
                                      {8, 2, {1, 1, 1}, AWNING, true, false},
                                      {8, 2, {1, 0.98f, 0.95f}, OPEN_DOOR, false, true},
                                      {8, 1, {0.7f, 0.7f, 0.75f}, PLAIN_FRONT, true, false},
                                      {8, 2, {0.72f, 0.86f, 1}, AWNING, false, false},
                                      {8, 2, {1, 0.9f, 0.8f}, PLAIN_FRONT, true, false},
                                      {8, 1, {1, 0.8f, 0.7f}, PLAIN_FRONT, false, false}},
                                     {{8, 2, {1, 1, 1}, PLAIN_FRONT, true, false},
                                      {8, 1, {0.9f, 0.95f, 1}, PLAIN_FRONT, false, false},
                                      {8, 2, {1, 0.75f, 0.62f}, AWNING, false, false},
                                      {8, 2, {0.8f, 0.8f, 0.8f}, PLAIN_FRONT, true, false},
                                      {8, 1, {0.7f, 0.85f, 0.95f}, OPEN_DOOR, false, true},
                                      {8, 2, {1, 0.92f, 0.85f}, WALKWAY, true, false},
                                      {8, 1, {1, 1, 1}, PLAIN_FRONT, false, false}}};
    for (int is_east = 0; is_east < 2; is_east++) {
        float along_m = 0;
        for (int i = 0; i < (int)COUNT_OF(rows[0]); i++) {
            move_to(build,
                    is_east ? v3(FRONT_M, PAVEMENT_Y_M, NORTH_M + along_m)
                            : v3(-FRONT_M, PAVEMENT_Y_M, SOUTH_M - along_m),
                    is_east ? 0.75f : 0.25f);
            add_house(build, colors, &rows[is_east][i], 10 * is_east + i);
            along_m += rows[is_east][i].width_m;
        }
    }
    move_to(build, v3(-FRONT_M, 0, NORTH_M), 0);
    add_house(build, colors, &(house){2 * FRONT_M, 2, {1, 0.95f, 0.9f}, AWNING, false, true}, 33);
}

static void add_traffic(builder *build, const street_palette *colors, eaves_instance_id *vehicle)
{
    static const struct {
        vec place, paint;
    } parked[] = {{{2.62f, -0.045f, -2.4f}, {0.2f, 0.22f, 0.24f}},
                  {{2.62f, -0.045f, -9.4f}, {0.28f, 0.02f, 0.02f}},
                  {{2.62f, -0.045f, -21}, {0.02f, 0.07f, 0.04f}},
                  {{-2.62f, -0.045f, -27}, {0.6f, 0.55f, 0.4f}}};
    for (uint32_t i = 0; i < COUNT_OF(parked); i++) {
        move_to(build, parked[i].place, parked[i].place.x > 0 ? 0.5f : 0);
        add_car(build, colors, parked[i].paint, false);
        end_object(build, "parked car");
    }
    move_to(build, v3(-0.75f, -0.01f, -8), 0);
    build->role = EAVES_ROLE_MOVABLE;
    add_car(build, colors, v3(0.03f, 0.08f, 0.22f), true);
    end_object(build, "car");
    fit_out_car(build);
    *vehicle = build->last_object;
    build->role = EAVES_ROLE_FIXED;
}

eaves_status add_street(eaves_scene *scene, eaves_instance_id *vehicle, eaves_error *error)
{
    builder build = begin_building(scene, error);
    const street_palette colors = add_street_palette(&build);
    add_road(&build, &colors);
    add_pavement(&build, &colors, -1);
    add_pavement(&build, &colors, 1);
    build.role = EAVES_ROLE_SCENERY;
    use_material(&build, colors.asphalt);
    add_surround(&build, v3(-FRONT_M, -0.1f, NORTH_M), v3(FRONT_M, -0.1f, SOUTH_M), 150);
    end_object(&build, "outskirts");
    build.role = EAVES_ROLE_FIXED;
    add_houses(&build, &colors);
    for (int i = 0; i < 6; i++) {
        const float side = i % 2 ? -1.0f : 1.0f;
        move_to(&build, v3(side * (KERB_M + 0.45f), PAVEMENT_Y_M, 3.5f - 8.4f * (float)i),
                side > 0 ? 0.75f : 0.25f);
        add_street_lamp(&build, &colors);
    }
    add_traffic(&build, &colors, vehicle);
    return end_building(&build);
}
