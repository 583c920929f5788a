#include "support/waters.h"

eaves_river_point river_point(vec position, float width_m, float speed_m_s, eaves_water_kind kind)
{
    return (eaves_river_point){{position.x, position.y, position.z},
                               0.5 * width_m * speed_m_s,
                               width_m,
                               0.5f,
                               speed_m_s,
                               kind};
}

eaves_reach lone_reach(const eaves_river_point *points, uint32_t count)
{
    return (eaves_reach){0, EAVES_NO_ID, EAVES_NO_ID, count, points};
}

eaves_rivers *lay_rivers(const eaves_reach *reaches, uint32_t count, const eaves_lake *lake)
{
    eaves_rivers_def def = eaves_rivers_def_default();
    def.reaches = reaches;
    def.reach_count = count;
    def.lakes = lake;
    def.lake_count = lake != NULL;
    eaves_rivers *rivers;
    ASSERT_OK(eaves_rivers_create(&def, NULL, &rivers, &last_error));
    return rivers;
}
