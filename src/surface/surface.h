/* The one surface that everything shares: cells, the atlas that finds them, and their links.
 * Cells are dense arrays, one a field, in the placed space of the pose they were built in. */
#ifndef EA_SURFACE_SURFACE_H
#define EA_SURFACE_SURFACE_H

#include "laws/atlas.h"
#include "scene/rays.h"
#include "surface/kdtree.h"
#include "surface/routes.h"

/* The triangles of one chart: one material of one instance, and no overlap on the plane. */
typedef struct ea_patch {
    uint32_t instance, material;
    uint32_t first_member, member_count;
    uint32_t
        original; /* The earlier patch that it lies on and whose cells it shares, or EA_NONE. */
    ea_vec3 normal, u_axis, v_axis; /* Right-handed; normal is that of face 0. */
    ea_vec3 corner;                 /* Where u and v are 0. */
    float width_m, height_m;
    float area_m2, perimeter_m;
    float object_size_m;   /* Of the connected piece that it belongs to. */
    float cell_sizes_m[2]; /* Each face's mean. */
    ea_box bounds;
    bool is_solid; /* Face 1 is the inside of a closed mesh, and has no cells. */
    bool is_sheet; /* Large and plain, so its cells may grow away from detail. */
    uint16_t zero; /* It is saved, and padding would hold stray bytes. */
} ea_patch;

typedef struct ea_link {
    uint32_t to;
    float width_m, length_m;
    float crest_m; /* The highest point on the way, so that a thin rim holds water. */
} ea_link;

typedef struct ea_links {
    uint32_t *begin; /* One more than there are cells. */
    ea_link *at;
} ea_links;

/* Contacts between instances are kept apart, so that moving one leaves the others' own alone. */
enum { EA_OWN_LINKS, EA_CONTACT_LINKS, EA_LINK_SETS };

typedef struct ea_surface {
    const ea_placement *placement;
    const ea_rays *rays;

    EA_LIST(ea_patch) patches;
    uint32_t *members;         /* Triangles, by patch. */
    uint32_t *triangle_charts; /* By placed triangle: EA_NONE, or chart | EA_CHART_FLIPPED. */
    ea_chart *charts;          /* One a patch. */
    ea_tile *tiles;
    uint32_t *texels;
    uint32_t tile_count, texel_count;
    ea_box detail_bounds;

    uint32_t cell_count;
    uint32_t *first_cells; /* By instance, and one more. */
    ea_vec3 *positions;    /* On the surface. */
    ea_vec3 *normals;
    float *areas_m2;
    float *lifts_m; /* How far along its normal a ray must start to clear the cell's own bumps. */
    uint8_t *kinds;
    bool *is_buried;
    float *sky_views;    /* The share of a uniform sky's light that arrives; 1 open and level. */
    float *bounce_views; /* The same for light from other surfaces, were they white. */
    ea_kdtree tree;

    ea_links links[EA_LINK_SETS];
    float *heights_m; /* What water feels: with the relief, and in whole steps. */
    float height_step_m;
    uint32_t relief_seed;
    bool is_smooth;
    uint32_t *drips; /* The cell below, EA_OFF_SCENE, or EA_NONE where nothing drips. */
    ea_routes routes;
} ea_surface;

typedef struct ea_surface_options {
    uint32_t cell_budget;
    float even_cell_size_m; /* 0 varies the density. */
    uint64_t seed;
    bool is_smooth; /* Without relief. */
} ea_surface_options;

bool ea_surface_build(ea_job *job, ea_heap *heap, const ea_rays *rays, ea_surface_options options,
                      ea_surface *surface);

/* Only patches, members and triangle_charts, of the lower levels of detail. */
EA_SHARED bool eaves_internal_patch_lower_details(ea_job *job, ea_heap *heap,
                                                  const ea_placement *placement,
                                                  ea_surface *patched);

/* NOLINTBEGIN(bugprone-macro-parentheses): link is a name being declared. */
#define EA_EACH_LINK(surface, cell, link)                                                          \
    for (const ea_links *set_ = (surface)->links; set_ < (surface)->links + EA_LINK_SETS; set_++)  \
        for (const ea_link *link = set_->at + set_->begin[cell];                                   \
             link < set_->at + set_->begin[(cell) + 1]; link++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline ea_vec3 ea_lifted(const ea_surface *surface, uint32_t cell)
{
    return ea_madd(surface->positions[cell], surface->normals[cell], surface->lifts_m[cell]);
}

/* Whether no wall stands between two cells. To clear a convex bend the line's ends may be raised,
 * and by a further share of its length, but not through anything. */
static inline bool ea_are_in_sight(const ea_surface *surface, uint32_t one, uint32_t other,
                                   float clearance)
{
    const ea_vec3 ends[2] = {ea_lifted(surface, one), ea_lifted(surface, other)};
    if (!ea_ray_is_blocked(surface->rays, ends[0], ea_sub(ends[1], ends[0]), 1))
        return true;
    const float bend = ea_distance(surface->normals[one], surface->normals[other]);
    const float rise_m =
        ea_distance(surface->positions[one], surface->positions[other]) * (clearance + 0.4f * bend);
    const ea_vec3 from = ea_madd(ends[0], surface->normals[one], rise_m);
    const ea_vec3 to = ea_madd(ends[1], surface->normals[other], rise_m);
    return rise_m > 0 && !ea_ray_is_blocked(surface->rays, from, ea_sub(to, from), 1) &&
           !ea_ray_is_blocked(surface->rays, ends[0], surface->normals[one], rise_m) &&
           !ea_ray_is_blocked(surface->rays, ends[1], surface->normals[other], rise_m);
}

/* It sees so little sky that it may be indoors, where the least leak would show. */
static inline bool ea_may_be_indoors(const ea_surface *surface, uint32_t cell)
{
    return surface->sky_views[cell] < 0.1f;
}

static inline float ea_cell_size_m(const ea_surface *surface, uint32_t cell)
{
    return sqrtf(surface->areas_m2[cell]);
}

static inline const ea_kind *ea_cell_kind(const ea_surface *surface, uint32_t cell)
{
    return &surface->placement->scene->kinds.at[surface->kinds[cell]];
}

/* Only level ground has relief, and only cells that are fine enough to hold its shape. */
static inline float ea_cell_relief_m(const ea_surface *surface, uint32_t cell)
{
    return (surface->is_smooth ? 0 : ea_cell_kind(surface, cell)->relief_m) *
           ea_smoothstep(0.97f, 0.99f, surface->normals[cell].y) *
           ea_smoothstep(1.2f, 0.7f, ea_cell_size_m(surface, cell));
}

static inline uint32_t ea_chart_word(const ea_surface *surface, uint32_t instance,
                                     uint32_t triangle)
{
    return surface
        ->triangle_charts[surface->placement->instances[instance].first_triangle + triangle];
}

#endif
