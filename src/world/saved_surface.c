/* Saves a built surface, so that a later run can skip the build. */
#include "base/hash.h"
#include "world/archive.h"
#include "world/saved_checks.h"

/* Any release may build other cells, so the release is the version. */
static ea_archive_kind kind_of_file(void)
{
    return (ea_archive_kind){
        .magic = {'E', 'A', 'V', 'E', 'S', 'U', 'R', 'F'},
        .version = ea_hash_bytes(0, eaves_version(), strlen(eaves_version())),
        .name = "saved surface",
        .mismatch = "another scene, or of other cell options, materials, textures or seed",
        .is_by_release = true};
}

/* The instances after these have no cells. */
static uint32_t simulated_end(const ea_placement *placement)
{
    uint32_t end = placement->instance_count;
    while (end > 0 && !ea_is_simulated(placement->scene->instances.at[end - 1].role))
        end--;
    return end;
}

/* Nor have the triangles after these, which are not saved, so that they may come and go. */
static uint32_t charted_end(const ea_placement *placement)
{
    const uint32_t end = simulated_end(placement);
    return end < placement->instance_count ? placement->instances[end].first_triangle
                                           : placement->triangle_count;
}

static void list_by_triangle(ea_archive *archive, const ea_placement *placement, uint32_t **items)
{
    if (archive->from &&
        (*items = EA_NEW(archive->job, archive->heap, uint32_t, placement->triangle_count)))
        memset(*items, 0xFF, placement->triangle_count * sizeof **items);
    ea_archive_bytes(archive, *items, charted_end(placement) * sizeof **items);
}

static void list_atlas(ea_archive *archive, ea_surface *surface)
{
    EA_ARCHIVE(archive, surface->tile_count);
    EA_ARCHIVE(archive, surface->texel_count);
    EA_ARCHIVE(archive, surface->detail_bounds);
    EA_ARCHIVE_LIST(archive, surface->patches);
    list_by_triangle(archive, surface->placement, &surface->members);
    list_by_triangle(archive, surface->placement, &surface->triangle_charts);
    EA_ARCHIVE_ARRAY(archive, surface->charts, surface->patches.count);
    EA_ARCHIVE_ARRAY(archive, surface->tiles, surface->tile_count);
    EA_ARCHIVE_ARRAY(archive, surface->texels, surface->texel_count);
}

static void list_cells(ea_archive *archive, ea_surface *surface)
{
    EA_ARCHIVE(archive, surface->cell_count);
    EA_ARCHIVE(archive, surface->height_step_m);
    EA_ARCHIVE(archive, surface->relief_seed);
    const uint32_t count = surface->cell_count;
    EA_ARCHIVE_ARRAY(archive, surface->first_cells, simulated_end(surface->placement));
    EA_ARCHIVE_ARRAY(archive, surface->positions, count);
    EA_ARCHIVE_ARRAY(archive, surface->normals, count);
    EA_ARCHIVE_ARRAY(archive, surface->areas_m2, count);
    EA_ARCHIVE_ARRAY(archive, surface->lifts_m, count);
    EA_ARCHIVE_ARRAY(archive, surface->kinds, count);
    EA_ARCHIVE_ARRAY(archive, surface->is_buried, count);
    EA_ARCHIVE_ARRAY(archive, surface->sky_views, count);
    EA_ARCHIVE_ARRAY(archive, surface->bounce_views, count);
    EA_ARCHIVE_ARRAY(archive, surface->heights_m, count);
    EA_ARCHIVE_ARRAY(archive, surface->drips, count);
    EA_ARCHIVE_ARRAY(archive, surface->tree.order, count);
    EA_ARCHIVE_ARRAY(archive, surface->tree.axes, count);
    surface->tree.points = surface->positions;
    surface->tree.count = count;
    for (ea_links *links = surface->links; links < surface->links + EA_LINK_SETS; links++) {
        EA_ARCHIVE_ARRAY(archive, links->begin, (size_t)count + 1);
        EA_ARCHIVE_ARRAY(archive, links->at, links->begin ? links->begin[count] : 0);
    }
}

static void list_routes(ea_archive *archive, ea_routes *routes, uint32_t cell_count)
{
    archive->heap = &routes->heap;
    EA_ARCHIVE(archive, routes->order_count);
    EA_ARCHIVE(archive, routes->lake_count);
    EA_ARCHIVE(archive, routes->hollow_count);
    EA_ARCHIVE(archive, routes->rung_count);
    EA_ARCHIVE(archive, routes->pool_units_per_kg);
    EA_ARCHIVE_ARRAY(archive, routes->receiver_begin, (size_t)cell_count + 1);
    EA_ARCHIVE_ARRAY(archive, routes->receivers,
                     routes->receiver_begin ? routes->receiver_begin[cell_count] : 0);
    EA_ARCHIVE_ARRAY(archive, routes->conveyances, cell_count);
    EA_ARCHIVE_ARRAY(archive, routes->leaves, cell_count);
    EA_ARCHIVE_ARRAY(archive, routes->order, routes->order_count);
    EA_ARCHIVE_ARRAY(archive, routes->lakes, routes->lake_count);
    EA_ARCHIVE_ARRAY(archive, routes->hollows, routes->hollow_count);
    EA_ARCHIVE_ARRAY(archive, routes->rungs, routes->rung_count);
}

static void list_parts(ea_archive *archive, void *subject)
{
    ea_surface *surface = subject;
    list_atlas(archive, surface);
    list_cells(archive, surface);
    list_routes(archive, &surface->routes, surface->cell_count);
}

eaves_status eaves_world_save_surface(const eaves_world *world, void *buffer, size_t capacity,
                                      size_t *size, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world || !size)
        return ea_refuse(&job, "need a world and somewhere to put the size");
    if (world->is_drain)
        return ea_refuse(&job, "save the surface before adding drains, which belong to the state");
    ea_surface copy = world->surface;
    const ea_archive_kind kind = kind_of_file();
    uint64_t key = 0;
    if (!buffer || ea_find_surface_key(&job, world, &key))
        ea_save(&job, &kind, key, list_parts, &copy, buffer, capacity, size);
    return job.status;
}

bool ea_load_surface(ea_job *job, eaves_world *world, const void *bytes, size_t size)
{
    world->surface = (ea_surface){.placement = &world->placement,
                                  .rays = &world->rays,
                                  .routes.heap = ea_heap_like(&world->heap)};
    ea_surface *surface = &world->surface;
    const uint32_t count = world->placement.instance_count + 1;
    const uint32_t end = simulated_end(&world->placement);
    uint32_t *first_cells = EA_NEW(job, &world->heap, uint32_t, count);
    const ea_archive_kind kind = kind_of_file();
    uint64_t key;
    if (!first_cells || !ea_find_surface_key(job, world, &key) ||
        !ea_load(job, &world->heap, &kind, key, list_parts, surface, bytes, size) ||
        !ea_check_saved_surface(job, surface, end))
        return false;
    for (uint32_t index = 0; index < count; index++)
        first_cells[index] = index < end ? surface->first_cells[index] : surface->cell_count;
    surface->first_cells = first_cells;
    return true;
}
