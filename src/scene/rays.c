#include "scene/rays.h"

#if EA_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <stdio.h>
#include <string.h>

static bool check_embree(ea_job *job, RTCDevice device)
{
    const enum RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY)
        return ea_fail(job, EAVES_ERROR_MEMORY, "Embree ran out of memory");
    if (error != RTC_ERROR_NONE || !device)
        return ea_fail(job, EAVES_ERROR_DEVICE, "Embree failed with error %d", (int)error);
    return true;
}

static RTCScene new_scene(RTCDevice device)
{
    RTCScene scene = rtcNewScene(device);
    /* Watertight, or rain would fall through the edge between two triangles of a roof. */
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    return scene;
}

static void attach(RTCScene scene, RTCGeometry geometry, uint32_t id)
{
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

/* Embree skips triangles whose corners are one vertex. */
static const uint32_t *without_decals(ea_job *job, ea_heap *heap, const eaves_scene *scene,
                                      const ea_mesh *mesh)
{
    uint32_t *indices = mesh->indices;
    for (const ea_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (!scene->materials.at[part->material].is_decal)
            continue;
        if (indices == mesh->indices)
            indices = ea_duplicate(job, heap, indices, (size_t)mesh->triangle_count * 3 + 1,
                                   sizeof *indices);
        if (indices)
            memset(indices + (size_t)part->first_triangle * 3, 0,
                   (size_t)part->triangle_count * 3 * sizeof *indices);
    }
    return indices;
}

static RTCScene build_mesh(RTCDevice device, const ea_mesh *mesh, const uint32_t *indices)
{
    RTCScene scene = new_scene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->positions, 0, sizeof(ea_vec3), mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices, 0,
                               3 * sizeof(uint32_t), mesh->triangle_count);
    attach(scene, geometry, 0);
    rtcCommitScene(scene);
    return scene;
}

/* A transform that squashes an axis to nothing has no inverse. Giving the lost axis a length
 * again changes nothing for the flat meshes that this is done to. */
static bool make_invertible(ea_affine *map)
{
    ea_vec3 *axes[3] = {&map->x, &map->y, &map->z};
    for (int axis = 0; axis < 3; axis++) {
        const ea_vec3 normal = ea_cross(*axes[(axis + 1) % 3], *axes[(axis + 2) % 3]);
        if (ea_largest(*axes[axis]) == 0)
            *axes[axis] = ea_scale(ea_normalize(normal), 1e-6f * sqrtf(ea_length(normal)));
    }
    return fabsf(ea_dot(ea_cross(map->x, map->y), map->z)) > FLT_MIN;
}

bool ea_rays_create(ea_job *job, ea_heap *heap, const ea_placement *placement, ea_rays *rays)
{
    const eaves_scene *scene = placement->scene;
    *rays = (ea_rays){.placement = placement};
    rays->meshes = EA_NEW(job, heap, RTCScene, scene->meshes.count);
    if (!rays->meshes)
        return false;
    rays->mesh_count = scene->meshes.count;
    char config[32];
    snprintf(config, sizeof config, "threads=%u", job->def.thread_count);
    rays->device = rtcNewDevice(config);
    if (!check_embree(job, rays->device))
        return false;
    rays->top = new_scene(rays->device);
    for (uint32_t instance = 0; instance < placement->instance_count; instance++) {
        ea_affine map = placement->instances[instance].to_placed;
        if (!ea_is_simulated(scene->instances.at[instance].role) || !make_invertible(&map))
            continue;
        const uint32_t mesh = scene->instances.at[instance].mesh;
        if (!rays->meshes[mesh]) {
            const uint32_t *indices = without_decals(job, heap, scene, &scene->meshes.at[mesh]);
            if (!indices)
                return false;
            rays->meshes[mesh] = build_mesh(rays->device, &scene->meshes.at[mesh], indices);
        }
        RTCGeometry geometry = rtcNewGeometry(rays->device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry, rays->meshes[mesh]);
        rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &map);
        attach(rays->top, geometry, instance);
        if (!check_embree(job, rays->device) ||
            !ea_report(job, "ray tree", (double)instance / placement->instance_count))
            return false;
    }
    rtcCommitScene(rays->top);
    return check_embree(job, rays->device);
}

void ea_rays_move(ea_rays *rays, uint32_t instance)
{
    ea_affine map = rays->placement->instances[instance].to_placed;
    if (!make_invertible(&map))
        return;
    RTCGeometry geometry = rtcGetGeometry(rays->top, instance);
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &map);
    rtcCommitGeometry(geometry);
    rtcCommitScene(rays->top);
}

void ea_rays_destroy(ea_rays *rays)
{
    if (rays->top)
        rtcReleaseScene(rays->top);
    for (size_t mesh = 0; mesh < rays->mesh_count; mesh++)
        if (rays->meshes[mesh])
            rtcReleaseScene(rays->meshes[mesh]);
    if (rays->device)
        rtcReleaseDevice(rays->device);
    *rays = (ea_rays){0};
}

/* Embree 4 made the context optional and moved it to the end. */
#if EA_EMBREE_MAJOR >= 4
#define TRACE(function, query, ...) function(__VA_ARGS__, query, NULL)
#else
#define TRACE(function, query, ...)                                                                \
    do {                                                                                           \
        struct RTCIntersectContext context;                                                        \
        rtcInitIntersectContext(&context);                                                         \
        function(__VA_ARGS__, &context, query);                                                    \
    } while (0)
#endif

static struct RTCRay make_ray(ea_vec3 origin, ea_vec3 direction, float reach)
{
    return (struct RTCRay){.org_x = origin.x,
                           .org_y = origin.y,
                           .org_z = origin.z,
                           .dir_x = direction.x,
                           .dir_y = direction.y,
                           .dir_z = direction.z,
                           .tfar = reach,
                           .mask = UINT32_MAX};
}

bool ea_ray_hit(const ea_rays *rays, ea_vec3 origin, ea_vec3 direction, float reach, ea_hit *hit)
{
    struct RTCRayHit query = {.ray = make_ray(origin, direction, reach),
                              .hit.geomID = RTC_INVALID_GEOMETRY_ID};
    TRACE(rtcIntersect1, &query, rays->top);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return false;
    const uint32_t instance = query.hit.instID[0];
    /* Embree gives the normal in the mesh's own space. */
    const ea_vec3 front = ea_affine_vector(&rays->placement->instances[instance].for_normals,
                                           ea_v3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z));
    const bool is_back = ea_dot(front, direction) > 0;
    *hit = (ea_hit){{instance, query.hit.primID, {query.hit.u, query.hit.v}, is_back},
                    query.ray.tfar,
                    ea_scale(front, is_back ? -1.0f : 1.0f)};
    return true;
}

bool eaves_internal_ray_hit(const ea_rays *rays, ea_vec3 origin, ea_vec3 direction, float reach,
                            ea_hit *hit)
{
    return ea_ray_hit(rays, origin, direction, reach, hit);
}

bool ea_ray_is_blocked(const ea_rays *rays, ea_vec3 origin, ea_vec3 direction, float reach)
{
    struct RTCRay ray = make_ray(origin, direction, reach);
    TRACE(rtcOccluded1, &ray, rays->top);
    return ray.tfar < 0;
}

uint32_t ea_rays_blocked(const ea_rays *rays, const ea_ray_batch *batch, float reach)
{
    _Alignas(64) int is_active[EA_RAY_BATCH] = {0};
    struct RTCRay16 packet = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        is_active[i] = -1;
        packet.org_x[i] = batch->origins[i].x;
        packet.org_y[i] = batch->origins[i].y;
        packet.org_z[i] = batch->origins[i].z;
        packet.dir_x[i] = batch->directions[i].x;
        packet.dir_y[i] = batch->directions[i].y;
        packet.dir_z[i] = batch->directions[i].z;
        packet.tfar[i] = reach;
        packet.mask[i] = UINT32_MAX;
    }
    TRACE(rtcOccluded16, &packet, is_active, rays->top);
    uint32_t blocked = 0;
    for (uint32_t i = 0; i < batch->count; i++)
        blocked |= (uint32_t)(packet.tfar[i] < 0) << i;
    return blocked;
}

typedef struct visit_state {
    const float *radius_m;
    ea_triangle_visitor *visit;
    void *data;
} visit_state;

static bool visit_triangle(struct RTCPointQueryFunctionArguments *arguments)
{
    const visit_state *state = arguments->userPtr;
    state->visit(state->data, arguments->context->instID[0], arguments->primID);
    const bool has_shrunk = *state->radius_m < arguments->query->radius;
    arguments->query->radius = *state->radius_m;
    return has_shrunk;
}

void ea_visit_triangles(const ea_rays *rays, ea_vec3 centre, const float *radius_m,
                        ea_triangle_visitor *visit, void *data)
{
    struct RTCPointQuery query = {.x = centre.x, .y = centre.y, .z = centre.z, .radius = *radius_m};
    struct RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    visit_state state = {radius_m, visit, data};
    rtcPointQuery(rays->top, &query, &context, visit_triangle, &state);
}
