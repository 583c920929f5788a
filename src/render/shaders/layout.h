/* The structs and bindings that the renderer's C and GLSL share. Blocks use the scalar layout,
 * which is C's own for 32-bit fields. Positions are in placed space. */
#ifndef EA_RENDER_LAYOUT_H
#define EA_RENDER_LAYOUT_H

#include "laws/octahedron.h"
#include "laws/shower.h"
#include "laws/substance.h"
#include "render/shaders/surface_layout.h"

/* The rest of set 0, grouped by descriptor type. */
#define EA_BIND_FRAME 8

#define EA_BIND_DRAWS 9
#define EA_BIND_MATERIALS 10
#define EA_BIND_POSITIONS 11
#define EA_BIND_INDICES 12
#define EA_BIND_ATTRIBUTES 13
#define EA_BIND_COVERS 14
#define EA_BIND_DAYLIGHT 15
#define EA_BIND_SET_DISPATCHES 16
#define EA_BIND_SET_TILES 17
#define EA_BIND_STREAKS 18
#define EA_BIND_PICTURE 19
#define EA_BIND_LIGHTS 20
#define EA_BIND_LIGHT_GRID 21
#define EA_BIND_LIGHT_SHADOWS 22
#define EA_BIND_SITES 23
#define EA_BIND_SITE_BLOCKS 24
#define EA_BIND_FLAKES 25
#define EA_BIND_CAP_VERTICES 26
#define EA_BIND_CAP_POINTS 27
#define EA_BIND_CAP_TRIANGLES 28
#define EA_BIND_TALLY 29
#define EA_BIND_LABELS 30

#define EA_BIND_COLOR 31
#define EA_BIND_NORMAL 32
#define EA_BIND_AMBIENT 33
#define EA_BIND_LIT 34
#define EA_BIND_GLOSS 35
#define EA_BIND_LIT_SUM 36
#define EA_BIND_GLOSS_SUM 37
#define EA_BIND_SKY_OUT 38
#define EA_BIND_BLURRED_SKY_OUT 39
#define EA_BIND_BACKDROP_OUT 40
#define EA_BIND_BLOOM_OUT 41
#define EA_BIND_MIRROR_OUT 42
#define EA_BIND_GLOW_OUT 43
#define EA_BIND_UNDER 44

#define EA_BIND_VISIBILITY 45
#define EA_BIND_DEPTH 46
#define EA_BIND_DEPTH_MAPS 47
#define EA_BIND_SHADOW_TEST 48
#define EA_BIND_SKY 49
#define EA_BIND_BLURRED_SKY 50
#define EA_BIND_BACKDROP 51
#define EA_BIND_BLOOM 52
#define EA_BIND_MIRROR 53
#define EA_BIND_GLOW 54
#define EA_BIND_FILMS 55
#define EA_BINDING_COUNT 56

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

#define EA_GLOW_SLABS 24u
#define EA_GLOW_SIDE_PX 8u
#define EA_LIGHT_GRID_SIDE 24u
#define EA_LIGHT_GRID_LEVELS 6u
#define EA_MOST_MOVING_LIGHTS 16u /* They come first among the lights. */
#define EA_MOST_OCCLUDERS 4u
#define EA_SITES_A_BLOCK 128u
#define EA_FLAKE_STEPS 128u /* In a flake's life. */
#define EA_FLAKE_STEPS_PER_S 30.0f
#define EA_SPRAY_DROPS 4096u
#define EA_MOST_LONG_STREAKS 400000u
#define EA_MOST_SPLASHES 400000u
#define EA_LANES_A_STREAK 32u
#define EA_WORDS_A_STROKE 12u
#define EA_CAP_NEIGHBOURS 8u
#define EA_CAP_STAGES 8u /* One to gather the depths, one to lift, and those between to settle. */
#define EA_CAP_TRIANGLE 0x80000000u /* On a triangle's id: it is of the snow's cap. */
#define EA_CLOUD_SCALE_M 1500.0f    /* The unit of their drift. */
#define EA_LUX_OF_THE_SUN 128000.0f

/* With the EA_SHOWS_, what a pipeline is made for. */
#define EA_NEEDS_AGE 1u
#define EA_NEEDS_VIEW 2u
#define EA_NEEDS_GROUND 4u
#define EA_NEEDS_LABELS 64u
#define EA_NEEDS_SUN 128u
/* So large a scene that the light and the air vary across it; to the sky, one with farmland. */
#define EA_NEEDS_VISTA 256u
#define EA_NEEDS_SOIL 512u
#define EA_NEEDS_COUNT 1024u

/* What the vertex stage draws. */
#define EA_DRAWS_SOLIDS 0u
#define EA_DRAWS_HOLES 1u
#define EA_DRAWS_CAPS 2u
#define EA_DRAWS_FILMS 3u
#define EA_DRAWS_RIVERS 4u

/* A draw's traits. */
#define EA_IS_GROUND 1u
#define EA_IS_IN_BED 2u
#define EA_IS_LAKE 4u
#define EA_IS_LEAFY 8u
#define EA_SPRAWLS 16u  /* Foliage that has no one stem. */
#define EA_FLUTTERS 32u /* Loose leaves, and not a solid crown, which would crumple. */
#define EA_IS_SOIL 64u
#define EA_IS_AGELESS 128u /* Scenery whose stand-in is of another material. */

/* As eaves_label has them. */
#define EA_MASK_PUDDLE 1u
#define EA_MASK_REFLECTION 2u
#define EA_MASK_LENS 16u
#define EA_MASK_OPEN_WATER 32u

/* Views. From EA_VIEW_MOTION on, they draw over a plain grey scene. */
#define EA_VIEW_FINAL 0u
#define EA_VIEW_REFLECTION 1u
#define EA_VIEW_CELLS 2u
#define EA_VIEW_SCALE 3u
#define EA_VIEW_KINDS 4u
#define EA_VIEW_FORCING 5u
#define EA_VIEW_TERMS 6u
#define EA_VIEW_WETNESS 7u
#define EA_VIEW_RIPPLES 8u
#define EA_VIEW_SNOW_NORMALS 9u
#define EA_VIEW_COLOR 10u
#define EA_VIEW_DATA 11u
#define EA_VIEW_MOTION 12u
#define EA_VIEW_IMPACTS 13u
#define EA_VIEW_SPLASHES 14u
#define EA_VIEW_OVERDRAW 15u

/* Hues a golden angle apart, at three depths. */
EA_LAW ea_vec3 ea_category_color(uint32_t index)
{
    float hue = EA_GOLDEN_ANGLE_RAD * EA_FLOAT(index);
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
    uint32_t stand_in_cell;                /* For scenery and soil; or EA_NONE. */
    uint32_t is_scenery, traits;
    ea_vec3 sway_base;
    float sway_height_m; /* 0 if it does not sway. */
    float river_width_m; /* A river's colours are its flows. */
    float pool_shift_m;  /* From its body's own heights to placed ones. */
    /* Of a film; eaves_film_def describes them. Its triangles are numbered on from the last's. */
    uint32_t first_film_triangle, is_water;
    float reflection_strength, plane_m, roughness, cycles_per_m, sheen;
};

EA_STRUCT(ea_gpu_material)
{
    ea_vec3 color, emissive;
    float alpha, alpha_cutoff; /* A cutoff below 0 blends. */
    float metallic, roughness, normal_scale, occlusion_strength;
    uint32_t maps, second_uv_maps; /* A bit for each. */
    uint32_t is_dry, is_lit_at_dusk;
    ea_vec3 u_rows[5], v_rows[5];
};

/* Which of the daylight's gains turns a light's intensity into exposed light. */
#define EA_LIGHT_IN_CANDELAS 0u
#define EA_LIGHT_EMISSIVE 1u
#define EA_LIGHT_EMISSIVE_AT_DUSK 2u

/* Its share along a direction is saturate(cosine * cone_scale + cone_offset). Its shadow map is an
 * octahedron of 16-bit distances, over its range. */
EA_STRUCT(ea_gpu_light)
{
    ea_vec3 position;
    float range_m;
    ea_vec3 direction;
    float radius_m;
    ea_vec3 intensity;
    uint32_t gain;
    float cone_scale, cone_offset;
    uint32_t first_shadow_texel, shadow_side; /* 0 casts none. */
};

/* The box round a moving object, which is in no light's shadow map. */
EA_STRUCT(ea_occluder)
{
    ea_vec3 centre;
    ea_vec3 axes[3]; /* Each over the box's half size along it. */
};

/* A cell as splashes and drips need it, where its body was built. */
EA_STRUCT(ea_site)
{
    ea_vec3 position;
    uint32_t shape; /* Bytes: its normal, folded; and as rates, its size and how far it drips. */
};

EA_STRUCT(ea_site_block)
{
    ea_vec3 centre;
    float radius_m;
};

/* Where turbulence and collisions have taken a flake, from where the wind alone would have. */
EA_STRUCT(ea_flake)
{
    ea_vec3 offset_m, velocity_m_s;
    uint32_t life;  /* Tells which life, in which cell, this is of; never 0. */
    uint32_t steps; /* Halves: that it has taken, and at which it landed. */
};

/* A vertex of the mesh that lying snow lifts off the faces that can hold it. */
EA_STRUCT(ea_cap_vertex)
{
    ea_vec3 mesh_point;
    ea_vec3 outward; /* A metre long when placed, at a drop; 0 where the ground goes on level. */
    ea_vec3 onward;  /* Over the ground that goes on, as far as the rim may spread. */
    ea_vec3 normal;  /* Of the snow, which bridges what is fine. */
    float sink_m,
        fill_m; /* Down to that ground; and up to where the snow's underside would be smooth. */
    uint32_t sink_cell; /* Of that ground, down a step; or EA_NONE. */
    float draped;       /* How far it lies as a blanket over relief, 0 to 1. */
    float sky_view;
    float eddy_share; /* 1 on a narrow ledge that is open to the sky. */
    uint32_t draw;
    uint32_t ring; /* 0 on top, and down the rim to 3. */
    float most_inset_m, upness;
    float ledge_height_m, most_height_m; /* What it can hold; and less, near a corner. */
    uint32_t cells[4], weights;
    uint32_t neighbours[EA_CAP_NEIGHBOURS]; /* Up to an EA_NONE. A rim's is the top above it. */
};

EA_STRUCT(ea_cap_point)
{
    ea_vec3 position;
    float height_m;
    float depths_m[2];   /* Each stage of settling reads one, and writes the other. */
    float dustings_m[2]; /* The same, for the stray flakes past its edge. */
    float banks[2]; /* And for how far the snow below a step has come up it; -1 where there is no
                       rim. */
    float slope_x, slope_z;
};

EA_STRUCT(ea_cap_triangle)
{
    uint32_t vertices[3];
    uint32_t source; /* The triangle that it lies on. */
};

/* The truth of a pixel. Words of two are halves, low then high. */
EA_STRUCT(ea_label)
{
    uint32_t draw1; /* 0 in the sky. */
    float depth_m;
    uint32_t normal; /* Folded. */
    float water_m;
    uint32_t snow_wetness;
    uint32_t sway_xy, sway_z_masks; /* How far the wind will have moved it by the next frame. */
    uint32_t streaks;               /* The optical depths of what falls, and of spray. */
};

/* Counted only while a frame is measured. */
EA_STRUCT(ea_tally)
{
    uint32_t fragments, impact_tiles;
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
    /* Lavapipe 22 compiles some shaders again whenever the first word changes, so it never does. */
    float grain_scale;
    ea_vec3 eye, forward;
    ea_vec3 right, down; /* One pixel's step, a metre ahead. */
    float near_m;
    uint32_t width, height;
    float centre_x, centre_y; /* Where forward shows. */
    float jitter_x, jitter_y; /* In pixels. */
    uint32_t sample_index, sample_count;
    float depth_scale, depth_offset; /* From a depth to one over the distance ahead. */
    uint32_t diagnostic, keeps_tally, keeps_labels;
    uint32_t cover_words; /* For each cell: a byte a substance, holding the root of its cover. */
    ea_vec3 sunward;
    float cloud_cover, cloud_drift_x, cloud_drift_z;
    float extinction_per_m, gloom; /* gloom is 0 to 1: how heavy the clouds are. */
    float thickening_per_m;        /* Of the haze with distance, which hides a scene's edge. */
    float clear_air_per_m, haze_blueness;
    float haze_unevenness;      /* 0 to 1. */
    float country_m;            /* Where the scene ends, and the painted country begins. */
    ea_vec3 country_middle;     /* Of the scene's lowest level. */
    float detail_m, farmland_m; /* From there to the end of its detail, and of its ground. 0 with no
                                   farmland. */
    uint32_t has_garden;        /* Behind a prop. */
    float snow_cover;           /* Of open ground, from 0 to 1. */
    ea_vec3 mean_albedo, ground_albedo;
    ea_vec3 sway_eye; /* The mirror's view sways as the main one does. */
    float sway_reach_m;
    ea_breeze next_breeze; /* For the labels. */

    float fixed_exposure; /* 0 adapts. */
    uint32_t keeps_gain;  /* As it was metered for the last picture. */
    float bloom_share, lens_wetness;
    ea_vec3 host_sky; /* Where a host lights the frame, with fixed_exposure as its own. */
    uint32_t is_hosted;

    float lamp_level; /* The radiance of white ground among the lamps, where the sun's irradiance
                         is 1. */
    uint32_t light_count, moving_light_count, occluder_count, has_glow;
    ea_vec3 grid_corner, grid_cells_per_m;
    ea_occluder occluders[EA_MOST_OCCLUDERS];

    float plane_m, plane_tolerance_m; /* Of the planar reflection; there is none if that is 0. */
    uint32_t is_mirror;               /* This is that reflection's own view. */
    uint32_t mirror_width, mirror_height;
    uint32_t first_film, film_count; /* Among the draws. */
    uint32_t sets_a_batch;

    ea_vec3 fall_m_s;
    float shutter_s, since_step_s;
    float open_kg_m2_s[2], heaviest_kg_m2_s[2]; /* Of rain and of snow; the second with showers. */
    uint32_t shower_count;
    ea_shower showers[EA_MOST_SHOWERS];
    uint32_t flake_step;
    float flake_step_share;
    ea_vec3 air_before_m[EA_FLAKE_STEPS]; /* Where the air that is here was, that many steps ago. */

    uint32_t shadow_side; /* The sun's maps fill only this much of their layers. */
    ea_projection views[6];
    ea_layer layers[EA_MOST_LAYERS];
};

/* Worked out on the device. Light is already multiplied by the exposure. */
EA_STRUCT(ea_gpu_daylight)
{
    float exposure;
    ea_vec3 gains;      /* By EA_LIGHT_. */
    float metered_gain; /* Opens up for a view into shade. */
    float night;        /* 0 to 1. */
    ea_vec3 sun;        /* Irradiance at the ground, facing it. */
    ea_vec3 sun_on_clouds;
    float veiled_share;         /* Of an overcast's light, that comes from round the hidden sun. */
    ea_vec3 open_sky, overcast; /* Mean radiances. */
    ea_vec3 town_glow;
    ea_vec3 ground;   /* The radiance of white, open ground, */
    ea_vec3 on_drops; /* and of a drop. */
};

/* Push constants. */
EA_STRUCT(ea_gpu_pass)
{
    uint32_t index; /* The view, texture set, level or swarm. */
    uint32_t count;
};

/* Drops or flakes of one size, in cubic cells that drift with the air and fall with them. The
 * box that is drawn is one cell wide, and so takes in parts of eight. */
EA_STRUCT(ea_swarm)
{
    ea_gpu_pass pass;
    ea_vec3 box_corner;    /* From the eye. */
    ea_vec3 box_phase;     /* Where that is in its cell, from 0 to 1, */
    int32_t first_cell[3]; /* and which cell that is. */
    ea_vec3 streak_m;      /* A drop's travel while the shutter is open. */
    float side_m, nearest_m;
    float drop_area_m2; /* The cross-section that each drawn drop stands for. */
    float drop_width_m, fall_m_s;
    uint32_t is_snow;
    uint32_t first_flake, flake_count; /* Room for their recurrent motion. */
};

EA_STRUCT(ea_body_pass)
{
    ea_gpu_pass pass; /* Its first cell, and how many. */
    ea_vec3 to_placed[4];
    uint32_t first_block, can_drip;
};

EA_STRUCT(ea_wheel_pass)
{
    ea_gpu_pass pass; /* Its own number, and the cell under it. */
    ea_vec3 contact, velocity_m_s;
    float width_m, radius_m, ground_m;
};

#endif
