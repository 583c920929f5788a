/* The size and speed of a river, from its discharge and its slope. */
#ifndef EA_LAWS_RIVERS_H
#define EA_LAWS_RIVERS_H

#include "laws/prelude.h"

#define EA_RAPIDS_SLOPE 0.025f
#define EA_FALL_SLOPE 0.35f

EA_STRUCT(ea_channel)
{
    float width_m, depth_m, speed_m_s;
};

/* Moody and Troutman (2002). Real rivers scatter round it by a factor of 2. */
EA_LAW float ea_river_width_m(float discharge_m3_s)
{
    return 7.2f * sqrtf(discharge_m3_s);
}

/* Their laws hold up to a slope of 0.5%. A steeper river is narrower and shallower, within that
 * scatter, and so faster. */
EA_LAW ea_channel ea_channel_for(float discharge_m3_s, float slope)
{
    float steepness = ea_clamp(slope / 0.005f, 1.0f, 100.0f);
    ea_channel channel;
    channel.width_m = ea_river_width_m(discharge_m3_s) * powf(steepness, -0.1f);
    channel.depth_m = 0.27f * powf(discharge_m3_s, 0.39f) * powf(steepness, -0.14f);
    channel.speed_m_s = discharge_m3_s / (channel.width_m * channel.depth_m);
    return channel;
}

#endif
