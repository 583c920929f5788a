/* What a page must know of the scene and cannot read from its model. Points are in the world. */
#include "bake/page.h"

enum { LEVEL_BINS = 1024 };

static json_t *describe_vector(ea_vec3 vector)
{
    return json_pack("[fff]", vector.x, vector.y, vector.z);
}

static json_t *describe_point(const ea_placement *placement, ea_vec3 placed)
{
    double world_m[3];
    ea_to_world(placement, placed, world_m);
    return json_pack("[fff]", world_m[0], world_m[1], world_m[2]);
}

static json_t *describe_box(const ea_placement *placement, ea_box box)
{
    return json_pack("[oo]", describe_point(placement, box.min),
                     describe_point(placement, box.max));
}

/* The height at which most cells are level and open, and so where a mirror serves most puddles.
 * Cells are counted, not their areas, since they crowd where there is something to reflect. */
static json_t *describe_mirror(const eaves_world *world)
{
    const ea_surface *surface = &world->surface;
    const ea_box bounds = world->placement.solid_bounds;
    const float bins_per_m = (LEVEL_BINS - 1) / ea_max(ea_box_size(bounds).y, 1e-6f);
    struct {
        double count, sum_m;
    } bins[LEVEL_BINS] = {0};
    size_t fullest = 0;
    for (uint32_t cell = 0; cell < surface->cell_count; cell++) {
        if (surface->is_buried[cell] || surface->normals[cell].y < 0.99f ||
            surface->sky_views[cell] < 0.3f)
            continue;
        const float height_m = surface->positions[cell].y;
        const size_t bin =
            (size_t)ea_clamp((height_m - bounds.min.y) * bins_per_m, 0, LEVEL_BINS - 1);
        bins[bin].count++;
        bins[bin].sum_m += height_m;
        fullest = bins[bin].count > bins[fullest].count ? bin : fullest;
    }
    return bins[fullest].count < 0.01 * surface->cell_count || world->placement.has_ground
               ? json_null()
               : json_real(world->placement.origin_m[1] +
                           bins[fullest].sum_m / bins[fullest].count);
}

static json_t *describe_light(const eaves_world *world, const ea_light *light)
{
    const eaves_scene *scene = world->placement.scene;
    const ea_matrix to_world =
        light->instance == EA_NONE
            ? light->to_world
            : ea_matrix_product(&scene->instances.at[light->instance].node.to_world,
                                &light->to_world);
    const ea_affine placed = ea_place_matrix(&world->placement, &to_world);
    return json_pack("{s:o,s:o,s:o,s:f,s:f}", "position_m",
                     describe_point(&world->placement, placed.origin), "direction",
                     describe_vector(ea_normalize(ea_affine_vector(&placed, light->direction))),
                     "intensity_cd", describe_vector(light->intensity_cd), "inner_cone_rad",
                     light->inner_cone_rad, "outer_cone_rad", light->outer_cone_rad);
}

void ea_describe_page_scene(const ea_bake *bake, json_t *manifest)
{
    ea_job *job = bake->job;
    const eaves_world *world = bake->world;
    const ea_placement *placement = &world->placement;
    ea_json_set(job, manifest, "bounds_m", describe_box(placement, placement->near_bounds));
    ea_json_set(job, manifest, "detail_m", describe_box(placement, world->surface.detail_bounds));
    ea_json_set(job, manifest, "mirror_y_m", describe_mirror(world));
    ea_json_set(job, manifest, "sunward",
                describe_vector(eaves_internal_sunward(&world->weather, world->now)));
    ea_json_set(job, manifest, "weathers", json_object());
    for (uint32_t i = 0; i < EA_REHEARSED_COUNT; i++) {
        const ea_rehearsed *weather = &bake->rehearsal->weathers[i];
        ea_json_set(job, json_object_get(manifest, "weathers"), weather->preset,
                    json_pack("{s:f,s:o}", "duration_s", weather->duration_s, "velocity_m_s",
                              describe_vector(weather->velocity_m_s)));
    }
    ea_json_set(job, manifest, "lights", json_array());
    for (size_t i = 0; i < bake->scene->lights.count; i++)
        ea_json_append(job, manifest, "lights", describe_light(world, &bake->scene->lights.at[i]));
    ea_json_set(job, manifest, "lit_at_dusk", json_array());
    for (size_t i = 0; i < bake->scene->materials.count; i++)
        if (bake->scene->materials.at[i].is_lit_at_dusk)
            ea_json_append(job, manifest, "lit_at_dusk",
                           ea_json_name(bake->scene->materials.at[i].name));
}
