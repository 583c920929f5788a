/* Rivers and lakes laid out by hand. */
#ifndef TESTS_WATERS_H
#define TESTS_WATERS_H

#include "support/scenes.h"

#include <eaves/land.h>

/* Half a metre deep. */
eaves_river_point river_point(vec position, float width_m, float speed_m_s, eaves_water_kind kind);
eaves_reach lone_reach(const eaves_river_point *points, uint32_t count);
/* lake may be NULL. */
eaves_rivers *lay_rivers(const eaves_reach *reaches, uint32_t count, const eaves_lake *lake);

#endif
