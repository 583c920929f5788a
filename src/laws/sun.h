/* Where the sun stands, and how much of it gets through. */
#ifndef EA_LAWS_SUN_H
#define EA_LAWS_SUN_H

#include "laws/prelude.h"

/* day counts from 0 at the midnight that starts the year, in solar time. */
EA_LAW ea_vec3 ea_toward_sun(float latitude_rad, float day, float share_of_day)
{
    float declination_rad = 0.409f * sinf(2.0f * EA_PI * (day + 0.5f) / 365.0f - 1.39f);
    float hour_angle = (2.0f * share_of_day - 1.0f) * EA_PI;
    ea_vec3 pole = ea_v3(0.0f, sinf(latitude_rad), -cosf(latitude_rad));
    ea_vec3 noon = ea_v3(0.0f, cosf(latitude_rad), sinf(latitude_rad));
    ea_vec3 on_equator = ea_madd(ea_v3(-sinf(hour_angle), 0.0f, 0.0f), noon, cosf(hour_angle));
    return ea_madd(ea_scale(pole, sinf(declination_rad)), on_equator, cosf(declination_rad));
}

/* On a level plane. FAO-56 has a quarter of what meets the air arrive under full cloud, and three
 * quarters under none. */
EA_LAW float ea_direct_sun_w_m2(float sun_rise, float cloud_cover)
{
    return 1367.0f * ea_max(sun_rise, 0.0f) * 0.62f * (1.0f - cloud_cover);
}

EA_LAW float ea_diffuse_sun_w_m2(float sun_rise, float cloud_cover)
{
    return 1367.0f * ea_max(sun_rise, 0.0f) * (0.13f + 0.12f * cloud_cover);
}

#endif
