/* The structs and bindings that the renderer's C and GLSL share. Blocks use the scalar layout,
 * which is C's own for 32-bit fields. Positions are in placed space. */
#ifndef EA_RENDER_LAYOUT_H
#define EA_RENDER_LAYOUT_H

#include "laws/atlas.h"
#include "laws/cell_state.h"
#include "laws/layers.h"
#include "laws/relief.h"
#include "laws/standing.h"

/* Set 0, grouped by descriptor type. */
#define EA_BIND_FRAME 0

#define EA_BIND_DRAWS 1
#define EA_BIND_MATERIALS 2
#define EA_BIND_POSITIONS 3
#define EA_BIND_INDICES 4
#define EA_BIND_ATTRIBUTES 5
#define EA_BIND_CHART_WORDS 6
#define EA_BIND_CHARTS 7
#define EA_BIND_TILES 8
#define EA_BIND_TEXELS 9
#define EA_BIND_CELLS 10
#define EA_BIND_COVERS 11
#define EA_BIND_DAYLIGHT 12
#define EA_BIND_SET_DISPATCHES 13
#define EA_BIND_SET_TILES 14
#define EA_BIND_STREAKS 15
#define EA_BIND_PICTURE 16

#define EA_BIND_COLOR 17
#define EA_BIND_NORMAL 18
#define EA_BIND_AMBIENT 19
#define EA_BIND_LIT 20
#define EA_BIND_GLOSS 21
#define EA_BIND_LIT_SUM 22
#define EA_BIND_GLOSS_SUM 23
#define EA_BIND_SKY_OUT 24
#define EA_BIND_BLURRED_SKY_OUT 25
#define EA_BIND_BACKDROP_OUT 26
#define EA_BIND_BLOOM_OUT 27

#define EA_BIND_VISIBILITY 28
#define EA_BIND_DEPTH 29
#define EA_BIND_DEPTH_MAPS 30
#define EA_BIND_SHADOW_TEST 31
#define EA_BIND_SKY 32
#define EA_BIND_BLURRED_SKY 33
#define EA_BIND_BACKDROP 34
#define EA_BIND_BLOOM 35
#define EA_BINDING_COUNT 36

/* Set 1 is one material's textures, in the order of ea_map. */
#define EA_BASE_COLOR_MAP 0u
#define EA_METALLIC_ROUGHNESS_MAP 1u
#define EA_NORMAL_MAP 2u
#define EA_OCCLUSION_MAP 3u
#define EA_EMISSIVE_MAP 4u

/* Projections: the sun's cascades, then the rain's shelter, then the camera. */
#define EA_CASCADE_COUNT 4u
#define EA_SHELTER_VIEW 4u
#define EA_CAMERA_VIEW 5u
#define EA_DEPTH_MAP_SIDE 2048u

#define EA_GROUP_SIDE 8u
#define EA_SCREEN_TILE_SIDE 16u
#define EA_DROPS_A_GROUP 64u
#define EA_SKY_BLUR_LEVELS 4u /* By roughness; one more layer holds irradiance. */
#define EA_BLOOM_LEVELS 6u

#define EA_VIEW_FINAL 0u
#define EA_VIEW_CELLS 1u
#define EA_VIEW_SCALE 2u
#define EA_VIEW_KINDS 3u

/* Hues a golden angle apart, at three depths. */
EA_LAW ea_vec3 ea_category_color(uint32_t index)
{
    float hue = 2.39996f * EA_FLOAT(index);
    ea_vec3 color = ea_v3(0.55f + 0.45f * cosf(hue), 0.55f + 0.45f * cosf(hue - 2.094f),
                          0.55f + 0.45f * cosf(hue + 2.094f));
    return ea_scale(ea_mul(color, color), 1.0f - 0.33f * EA_FLOAT(index % 3u));
}

/* Dark blue through teal to yellow, in linear light. */
EA_LAW ea_vec3 ea_diagnostic_ramp(float value)
{
    ea_vec3 low = ea_mix3(ea_v3(0.01f, 0.005f, 0.06f), ea_v3(0.015f, 0.28f, 0.26f),
                          ea_saturate(2.0f * value));
    return ea_mix3(low, ea_v3(0.95f, 0.8f, 0.02f), ea_saturate(2.0f * value - 1.0f));
}

/* One part of one instance. Draws are sorted by texture set. */
EA_STRUCT(ea_gpu_draw)
{
    ea_vec3 to_placed[4];
    ea_vec3 to_rest[4]; /* Where it was built, so that its grain moves with it. */
    ea_vec3 for_normals[3];
    uint32_t first_vertex, first_index, first_chart_word; /* Of the whole mesh. */
    uint32_t normals, tangents, uvs[2], colors;           /* In the attributes, or EA_NONE. */
    uint32_t material;
    uint32_t texture_set, texture_set_end; /* The first draw of the next set. */
    uint32_t stand_in_cell;                /* For scenery; otherwise EA_NONE. */
    uint32_t is_scenery;
};

EA_STRUCT(ea_gpu_material)
{
    ea_vec3 color, emissive;
    float alpha, alpha_cutoff; /* A cutoff below 0 blends. */
    float metallic, roughness, normal_scale, occlusion_strength;
    uint32_t maps, second_uv_maps; /* A bit for each. */
    ea_vec3 u_rows[5], v_rows[5];
};

/* Beside these, each cell has cover_words: a byte a substance, holding the root of its cover. */
EA_STRUCT(ea_gpu_cell)
{

    uint32_t water; /* Bytes: film cover, dampness, porosity, the diagnostic. */
    uint32_t light; /* Halves: the sky's visibility, the bounce view. */
    uint32_t snow; /* Halves: the roots of the depths of snow and of ice, over EA_DEEPEST_SNOW_M. */
    float pool_level_m;
    float relief_m;
};

/* With d = point - origin, clip = (dot(x, d), dot(y, d), dot(z, d) + z_offset, dot(w, d) +
 * w_offset). Depth is reversed: 1 is nearest. */
EA_STRUCT(ea_projection)
{
    ea_vec3 origin, x, y, z, w;
    float z_offset, w_offset;
    float texel_m, depth_m; /* Of a depth map; texel_m is 0 if it is not in use. */
};

EA_STRUCT(ea_gpu_frame)
{
    ea_vec3 eye, forward;
    ea_vec3 right, down; /* One pixel's step, a metre ahead. */
    float near_m;
    uint32_t width, height;
    float jitter_x, jitter_y; /* In pixels. */
    uint32_t sample_index, sample_count;
    uint32_t diagnostic, shows_weather, cover_words, relief_seed;
    float grain_scale;
    ea_vec3 sunward;
    float cloud_cover, cloud_drift_x, cloud_drift_z;
    float extinction_per_m, gloom; /* gloom is 0 to 1: how heavy the rain clouds are. */
    ea_vec3 mean_albedo;
    ea_projection views[6];
    ea_layer layers[EA_MOST_LAYERS];
};

/* Worked out on the device. Light is already multiplied by the exposure. */
EA_STRUCT(ea_gpu_daylight)
{
    float exposure, emissive_gain;
    float metered_gain; /* Opens up for a view into shade. */
    ea_vec3 sun;        /* Irradiance at the ground, facing it. */
    ea_vec3 sun_on_clouds;
    ea_vec3 open_sky, overcast; /* Mean radiances. */
    ea_vec3 ground;             /* The radiance of white, open ground. */
};

/* Push constants. */
EA_STRUCT(ea_gpu_pass)
{
    uint32_t index; /* The view, texture set, level or swarm. */
    uint32_t count;
    /* A swarm is drops of one size in a box that repeats through the world. */
    ea_vec3 box_corner; /* From the eye. */
    ea_vec3 box_phase;  /* 0 to 1. */
    ea_vec3 streak_m;   /* A drop's travel while the shutter is open. */
    float box_side_m, nearest_m;
    float drop_area_m2; /* The cross-section that each drawn drop stands for. */
    float drop_width_m, flutter_m;
};

#endif
