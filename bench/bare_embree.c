/* The baseline: Embree with its defaults, and none of Eaves. */
#include "bench.h"

#if EA_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <stdlib.h>

enum { RAY_COUNT = 1000000 };

static struct RTCRay random_ray(const torus *shape, int index)
{
    const uint32_t *corners =
        shape->indices + 3 * (size_t)(chance(index, 0, 0) * (float)shape->triangle_count);
    const vec a = shape->positions[corners[0]];
    const vec normal = unit(cross(plus(shape->positions[corners[1]], a, -1),
                                  plus(shape->positions[corners[2]], a, -1)));
    const vec origin = plus(a, normal, 0.005f);
    const vec scatter =
        v3(chance(index, 1, 0) - 0.5f, chance(index, 2, 0) - 0.5f, chance(index, 3, 0) - 0.5f);
    const vec direction = plus(normal, unit(scatter), 0.99f);
    return (struct RTCRay){.org_x = origin.x,
                           .org_y = origin.y,
                           .org_z = origin.z,
                           .dir_x = direction.x,
                           .dir_y = direction.y,
                           .dir_z = direction.z,
                           .tfar = INFINITY,
                           .mask = UINT32_MAX};
}

static double rays_a_second(RTCScene scene, const torus *shape)
{
    struct RTCRay *rays = aligned_alloc(16, RAY_COUNT * sizeof *rays);
    if (!rays)
        abort();
    for (int i = 0; i < RAY_COUNT; i++)
        rays[i] = random_ray(shape, i);
    const double start_s = clock_s();
    for (int i = 0; i < RAY_COUNT; i++) {
        struct RTCRayHit query = {.ray = rays[i], .hit.geomID = RTC_INVALID_GEOMETRY_ID};
#if EA_EMBREE_MAJOR >= 4
        rtcIntersect1(scene, &query, NULL);
#else
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(scene, &context, &query);
#endif
    }
    const double seconds = clock_s() - start_s;
    free(rays);
    return RAY_COUNT / seconds;
}

bare_embree time_bare_embree(const torus *shape)
{
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    const double start_s = clock_s();
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               shape->positions, 0, sizeof(vec), shape->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, shape->indices,
                               0, 3 * sizeof(uint32_t), shape->triangle_count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcCommitScene(scene);
    bare_embree timed = {.build_s = clock_s() - start_s};
    timed.rays_a_second = rays_a_second(scene, shape);
    rtcReleaseGeometry(geometry);
    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    return timed;
}
