/* A river's mesh: four vertices at each station of its course. */
#include "land/water_mesh.h"

#include <string.h>

enum { COLUMNS = 4, ROWS_A_PIECE = 96 };

/* How far to one side two neighbouring rows may reach before they would cross. */
static float room_m(const ea_station *from, const ea_station *to, float side)
{
    const float closing = -side * ea_turn(from->ahead, to->ahead);
    const ea_vec3 step = ea_level(ea_sub(to->point, from->point));
    return closing > 0
               ? 0.9f * ea_max(ea_min(ea_dot(step, from->ahead), ea_dot(step, to->ahead)), 0) /
                     closing
               : FLT_MAX;
}

static eaves_water_vertex vertex_at(const ea_station *own, float slope, float right_m, bool is_side)
{
    const float lake_share = ea_max(own->spent, is_side ? own->in_lake : 0);
    const ea_vec3 vectors[3] = {ea_madd(own->point, ea_right_of(own->ahead), right_m),
                                ea_normalize(ea_madd(ea_v3(0, 1, 0), own->ahead, slope)),
                                ea_normalize(ea_madd(own->downstream, ea_v3(0, -1, 0), slope))};
    eaves_water_vertex made = {.uv_m = {own->along_m, right_m},
                               .across = right_m / own->half_width_m * (1 - own->in_lake),
                               .speed_m_s = own->speed_m_s * (1 - lake_share),
                               .depth_m = own->depth_m,
                               .foam = own->foam * (1 - lake_share),
                               .kind = own->kind};
    memcpy(made.position_m, &vectors[0], sizeof made.position_m);
    memcpy(made.normal, &vectors[1], sizeof made.normal);
    memcpy(made.downstream, &vectors[2], sizeof made.downstream);
    return made;
}

static void add_row(ea_water_builder *build, const ea_station *before, const ea_station *own,
                    const ea_station *after)
{
    const float run_m = ea_plan_distance(before->point, after->point);
    const float slope = ea_min((before->point.y - after->point.y) / (run_m + 1e-9f), 100);
    for (int column = 0; column < COLUMNS; column++) {
        const float side = column < COLUMNS / 2 ? -1 : 1;
        const bool is_side = column % (COLUMNS - 1) == 0;
        const float reach_m =
            ea_min(own->half_width_m * (build->terrain ? EA_UNDER_BANKS + 1.5f * own->merged : 1),
                   ea_min(room_m(before, own, side), room_m(own, after, side)));
        build->vertices.at[build->vertices.count++] =
            vertex_at(own, slope, side * reach_m * (is_side ? 1 : 0.4f), is_side);
    }
}

bool ea_add_ribbon(ea_water_builder *build, const ea_station *stations, uint32_t count)
{
    if (!EA_RESERVE(build->job, &build->heap, build->vertices, (size_t)COLUMNS * count))
        return false;
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t first = (uint32_t)build->vertices.count;
        add_row(build, &stations[row - (row > 0)], &stations[row],
                &stations[row + (row + 1 < count)]);
        if (row % ROWS_A_PIECE == 1)
            ea_begin_piece(build);
        for (uint32_t near = first; row > 0 && near + 1 < first + COLUMNS; near++) {
            ea_add_water_triangle(build, near - COLUMNS, near - COLUMNS + 1, near + 1);
            ea_add_water_triangle(build, near - COLUMNS, near + 1, near);
        }
    }
    return ea_ok(build->job);
}
