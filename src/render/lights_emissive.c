/* Lets emissive surfaces light the scene: each cluster of them becomes a light. A flat cluster
 * shines forward like a window, and a closed one all round like a globe. */
#include "base/table.h"
#include "render/renderer.h"
#include "scene/textures.h"
#include "surface/lookup.h"

#include <stdlib.h>

enum { MOST_CLUSTERS = 8192, MOST_EMISSIVE_LIGHTS = 256, SHADOW_SIDE = 64 };
static const float WIDEST_CLUSTER_M = 2.5f;
/* A light ends where it would make white this bright, on a screen whose grey is 0.18. */
static const float FAINTEST = 0.004f;

typedef struct cluster {
    ea_vec3 intensity;      /* Radiance times area. */
    ea_vec3 centre, facing; /* Times that, as is the weight. */
    float weight, area_m2;
    ea_box bounds;
    bool is_lit_at_dusk;
} cluster;

typedef struct gatherer {
    const eaves_world *world;
    ea_table table;
    cluster *clusters;
    uint32_t count;
    float side_m;
} gatherer;

static ea_vec3 radiance_of(const eaves_scene *scene, const ea_material *material,
                           const ea_mesh *mesh, uint32_t triangle)
{
    static const ea_barycentric places[] = {
        {0.33f, 0.33f}, {0.15f, 0.15f}, {0.7f, 0.15f}, {0.15f, 0.7f}};
    const uint32_t texture = material->textures[EA_MAP_EMISSIVE];
    if (texture == EA_NONE)
        return material->emissive;
    ea_vec3 mean = {0, 0, 0};
    for (size_t i = 0; i < EA_COUNT(places); i++) {
        const ea_vec3 encoded =
            eaves_internal_sample_texture(scene, texture, mesh, triangle, places[i], false);
        mean = ea_madd(mean, ea_mul(encoded, encoded), 0.25f);
    }
    return ea_mul(mean, material->emissive);
}

static float openness(const ea_surface *surface, uint32_t instance, uint32_t triangle, bool is_back)
{
    const uint32_t cell =
        ea_cell_at(surface, &(ea_surface_point){instance, triangle, {0.33f, 0.33f}, is_back});
    return cell == EA_NONE ? -1 : surface->sky_views[cell];
}

static void add_triangle(gatherer *gather, uint32_t instance, uint32_t triangle, uint32_t material)
{
    const ea_placement *placement = &gather->world->placement;
    const ea_material *own = &placement->scene->materials.at[material];
    const ea_vec3 area = ea_placed_area_vector(placement, instance, triangle);
    const ea_vec3 intensity = ea_scale(
        radiance_of(placement->scene, own, ea_instance_mesh(placement->scene, instance), triangle),
        ea_length(area));
    const float weight = ea_largest(intensity);
    const ea_triangle placed = ea_placed_triangle(placement, instance, triangle);
    ea_box box = ea_empty_box();
    for (int corner = 0; corner < 3; corner++)
        ea_box_include(&box, placed.corners[corner]);
    /* The two halves of a pane have one box, and so stay together. */
    const ea_vec3 place = ea_scale(ea_box_centre(box), 1 / gather->side_m);
    const float key[] = {floorf(place.x), floorf(place.y), floorf(place.z), (float)instance,
                         own->is_lit_at_dusk};
    if (!(weight > 0) || gather->count == MOST_CLUSTERS)
        return;
    const uint32_t index =
        ea_table_intern(&gather->table, ea_hash_bytes(0, key, sizeof key), gather->count);
    cluster *sum = &gather->clusters[index];
    if (index == gather->count)
        gather->clusters[gather->count++] =
            (cluster){.bounds = box, .is_lit_at_dusk = own->is_lit_at_dusk};
    const bool is_backward = openness(&gather->world->surface, instance, triangle, true) >
                             openness(&gather->world->surface, instance, triangle, false) + 0.1f;
    sum->intensity = ea_add(sum->intensity, intensity);
    sum->centre = ea_madd(sum->centre, ea_triangle_point(&placed, 1 / 3.0f, 1 / 3.0f), weight);
    sum->facing = ea_madd(sum->facing, ea_normalize(area), is_backward ? -weight : weight);
    sum->weight += weight;
    sum->area_m2 += ea_length(area);
    ea_box_include(&sum->bounds, box.min);
    ea_box_include(&sum->bounds, box.max);
}

static ea_gpu_light light_of(const cluster *sum)
{
    const float flatness = ea_smoothstep(0.3f, 0.8f, ea_length(sum->facing) / sum->weight);
    const ea_vec3 direction = flatness > 0 ? ea_normalize(sum->facing) : ea_v3(0, -1, 0);
    const float radius_m =
        flatness > 0.5f ? 0.56f * sqrtf(sum->area_m2) : 0.55f * ea_length(ea_box_size(sum->bounds));
    return (ea_gpu_light){
        .position =
            ea_madd(ea_scale(sum->centre, 1 / sum->weight), direction, 0.15f * flatness * radius_m),
        .range_m = sqrtf(ea_mix(0.25f, 1, flatness) * sum->weight / (EA_PI * FAINTEST)),
        .direction = direction,
        .radius_m = radius_m,
        .intensity = sum->intensity,
        .gain = sum->is_lit_at_dusk ? EA_LIGHT_EMISSIVE_AT_DUSK : EA_LIGHT_EMISSIVE,
        .cone_scale = flatness,
        .cone_offset = 0.25f * (1 - flatness),
        .shadow_side = SHADOW_SIDE};
}

static int brightest_first(const void *left, const void *right)
{
    const cluster *a = left;
    const cluster *b = right;
    const float keys[2][4] = {{a->weight, a->centre.x, a->centre.y, a->centre.z},
                              {b->weight, b->centre.x, b->centre.y, b->centre.z}};
    for (int i = 0; i < 4; i++)
        if (keys[0][i] != keys[1][i])
            return keys[0][i] > keys[1][i] ? -1 : 1;
    return 0;
}

static void add_instance(gatherer *gather, uint32_t index)
{
    const eaves_scene *scene = gather->world->placement.scene;
    const ea_mesh *mesh = ea_instance_mesh(scene, index);
    for (uint32_t part = 0;
         ea_is_simulated(scene->instances.at[index].role) && part < mesh->part_count; part++) {
        const uint32_t material = scene->instances.at[index].part_materials[part];
        const bool shines = ea_largest(scene->materials.at[material].emissive) > 0 &&
                            !scene->materials.at[material].is_lamp_glass;
        for (uint32_t i = 0; shines && i < mesh->parts[part].triangle_count; i++)
            add_triangle(gather, index, mesh->parts[part].first_triangle + i, material);
    }
}

bool ea_find_emissive_lights(ea_job *job, eaves_renderer *renderer)
{
    const eaves_world *world = renderer->world;
    ea_heap scratch = ea_heap_for(job);
    gatherer gather = {.world = world,
                       .clusters = EA_NEW(job, &scratch, cluster, MOST_CLUSTERS),
                       .side_m = ea_clamp(ea_length(ea_box_size(world->surface.detail_bounds)) / 6,
                                          1e-6f, WIDEST_CLUSTER_M)};
    if (gather.clusters && ea_table_create(job, &scratch, MOST_CLUSTERS, &gather.table)) {
        for (uint32_t index = 0; index < world->placement.scene->instances.count; index++)
            add_instance(&gather, index);
        qsort(gather.clusters, gather.count, sizeof(cluster), brightest_first);
    }
    for (uint32_t i = 0; i < gather.count && i < MOST_EMISSIVE_LIGHTS && ea_ok(job); i++)
        (void)EA_PUSH(job, &renderer->heap, renderer->lights.all, light_of(&gather.clusters[i]));
    ea_heap_clear(&scratch);
    return ea_ok(job);
}
