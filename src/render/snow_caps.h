/* The stages that turn one draw's faces into its cap of snow, in their order. */
#ifndef EA_RENDER_SNOW_CAPS_H
#define EA_RENDER_SNOW_CAPS_H

#include "base/table.h"
#include "render/renderer.h"
#include "surface/lookup.h"

enum { EA_FOOT_RING = 3 };
#define EA_LEAST_CAP_UPNESS 0.5f
#define EA_LEAST_CAP_SKY_VIEW 0.03f
#define EA_BLANKET_RADIUS_M 0.13f
#define EA_LARGEST_LEAF_M2 0.06f
#define EA_CAP_STEP_M 0.02f    /* Ground within this is level. */
#define EA_HIGHEST_BANK_M 0.2f /* Snow can bank up a step as high as this. */
#define EA_LEAST_BEVEL_SINE 0.4f

/* Its vectors are placed, at rest. */
typedef struct ea_cap_corner {
    ea_cap_vertex vertex;
    ea_vec3 placed;
    ea_vec3 up;                 /* Summed over its faces by area, and then of unit length. */
    float faces_m2, narrow_m2;  /* Of its faces; and of those cut from narrow ones. */
    ea_vec3 downhill;           /* The level part of its steepest face's normal. */
    float edge_m;               /* How long an edge here may be. */
    uint32_t region;            /* Its parent in a union-find forest. */
    float area_m2, perimeter_m; /* Of the region, at its root; along its drops. */
    float border_m;             /* The same, along its drops and walls. */
    ea_vec3 outward, onward;    /* Summed over the edges that round off, and that join. */
    ea_vec3 to_lip;      /* From the foot of an overhang up to its edge, where the rim belongs. */
    float roundness;     /* 1 at a drop, less down a step, and 0 on the level. */
    float reach_m;       /* How far the ground beyond its joins goes on. */
    uint32_t drop_count; /* Of its edges. */
    bool is_on_rim;
    uint32_t written[EA_FOOT_RING + 1]; /* One more than each ring's index. */
} ea_cap_corner;

typedef struct ea_capper {
    ea_job *job;
    ea_heap heap;
    float scale; /* Shrinks lengths for a small scene. */
    float most_height_m;
    EA_LIST(ea_cap_vertex) vertices;
    EA_LIST(ea_cap_triangle) triangles;

    /* Of one draw at a time. */
    ea_heap scratch;
    const ea_surface *surface;
    const ea_mesh *mesh;
    ea_affine to_rest, for_normals;
    const ea_draw *source;
    uint32_t draw, first_cell;
    ea_table welds, edges;
    uint32_t *edge_uses;
    size_t cuts_left;
    size_t first_undercut; /* Among the tops, until they are draped. */
    EA_LIST(ea_cap_corner) corners;
    EA_LIST(ea_cap_triangle) tops;
} ea_capper;

bool ea_cut_cap(ea_capper *cap);
bool ea_drape_cap(ea_capper *cap);
bool ea_survey_cap(ea_capper *cap);
bool ea_bridge_cap(ea_capper *cap);
bool ea_close_cap_seams(ea_capper *cap);
void ea_limit_cap(ea_capper *cap);

typedef struct ea_cap_ground {
    eaves_cell_blend blend;
    uint32_t nearest_cell; /* Of those that are open. */
    ea_vec3 up;
    float level_m;
    bool is_relief;
    bool is_own; /* Of the draw that is being capped. */
} ea_cap_ground;

/* Whether the first thing under a point is open to the sky. */
bool ea_find_cap_ground(const ea_capper *cap, ea_vec3 above, float reach_m, ea_cap_ground *found);

/* Whether it can also hold snow. */
bool ea_find_cap_footing(const ea_capper *cap, ea_vec3 above, float reach_m, ea_cap_ground *found);
float ea_cap_clear_run_m(const ea_capper *cap, ea_vec3 from, ea_vec3 direction, float reach_m);

/* Makes these the cells whose snow lifts the corner. */
void ea_feed_cap_corner(const ea_capper *cap, eaves_cell_blend blend, ea_cap_corner *own);

/* The vector of the mesh's own space that is placed along this one, at that length. */
static inline ea_vec3 ea_cap_vector_in_mesh(const ea_capper *cap, ea_vec3 placed, float length_m)
{
    const ea_vec3 own = ea_affine_pull(&cap->for_normals, ea_normalize(placed));
    return ea_scale(own,
                    length_m / ea_max(ea_length(ea_affine_vector(&cap->to_rest, own)), 1e-20f));
}

/* Whether a face is so narrow that snow smooths it over. */
static inline bool ea_is_relief(const ea_capper *cap, const ea_triangle *placed)
{
    const ea_vec3 *at = placed->corners;
    const float longest_m = ea_largest(
        ea_v3(ea_distance(at[0], at[1]), ea_distance(at[1], at[2]), ea_distance(at[2], at[0])));
    return 2 * ea_length(ea_triangle_area_vector(placed)) <
           longest_m * EA_BLANKET_RADIUS_M * cap->scale;
}

static inline ea_vec3 ea_cap_area_m2(const ea_capper *cap, const uint32_t corners[3])
{
    const ea_cap_corner *all = cap->corners.at;
    return ea_triangle_area_vector(
        &(ea_triangle){{all[corners[0]].placed, all[corners[1]].placed, all[corners[2]].placed}});
}

static inline ea_cap_corner *ea_cap_region(const ea_capper *cap, uint32_t index)
{
    ea_cap_corner *all = cap->corners.at;
    while (all[index].region != index)
        index = all[index].region = all[all[index].region].region;
    return &all[index];
}

/* Each leaf holds a pillow of its own, whatever lies about it. A solid hedge is no leaf. */
static inline bool ea_is_on_leaf(const ea_capper *cap, uint32_t index)
{
    return cap->source->traits & EA_IS_LEAFY &&
           ea_cap_region(cap, index)->area_m2 < EA_LARGEST_LEAF_M2;
}

/* How many tops share an edge; 1 on the rim. */
static inline uint32_t *ea_cap_edge_uses(ea_capper *cap, size_t top, uint32_t edge)
{
    const uint64_t a = cap->tops.at[top].vertices[edge];
    const uint64_t b = cap->tops.at[top].vertices[(edge + 1) % 3];
    return &cap->edge_uses[ea_table_intern(&cap->edges, a < b ? a << 32 | b : b << 32 | a,
                                           (uint32_t)(3 * top + edge))];
}

#endif
