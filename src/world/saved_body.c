#include "world/saved_body.h"

#include "base/hash.h"
#include "world/saved_checks.h"

_Static_assert(sizeof(ea_source) == 40 && sizeof(ea_arrival) == 16 && sizeof(ea_pool) == 24 &&
                   sizeof(ea_water_flows) == 32 && sizeof(ea_trail) == 28 &&
                   offsetof(ea_forcing, showers) == 100 &&
                   sizeof(ea_shower) * EA_MOST_SHOWERS == 320,
               "format 1 holds these as they are: a change needs a new format and a migration");

static uint64_t key_of_hollows(const ea_surface *surface)
{
    const ea_routes *routes = &surface->routes;
    uint64_t key = ea_hash_bytes(0, &routes->pool_units_per_kg, sizeof(double));
    key = ea_hash_bytes(key, routes->hollows, routes->hollow_count * sizeof(ea_hollow));
    return ea_hash_bytes(key, routes->leaves, surface->cell_count * sizeof(uint32_t));
}

static void list_water(ea_archive *archive, ea_saved_body *body)
{
    ea_water *water = &body->water;
    const uint32_t count = body->sites.count;
    uint32_t has_snow = water->snow.mass != NULL;
    EA_ARCHIVE(archive, has_snow);
    EA_ARCHIVE(archive, body->hollow_count);
    EA_ARCHIVE(archive, body->hollows_key);
    EA_ARCHIVE(archive, body->pooled_kg);
    EA_ARCHIVE(archive, water->totals);
    EA_ARCHIVE(archive, water->open_fall_kg_m2);
    EA_ARCHIVE(archive, water->lent_kg);
    EA_ARCHIVE(archive, water->has_been_wet);
    EA_ARCHIVE(archive, water->has_tilted);
    EA_ARCHIVE_LIST(archive, water->sources);
    EA_ARCHIVE_LIST(archive, water->arrivals);
    EA_ARCHIVE_ARRAY(archive, water->film, count);
    EA_ARCHIVE_ARRAY(archive, water->absorbed, count);
    EA_ARCHIVE_ARRAY(archive, water->received_kg_m2, count);
    EA_ARCHIVE_ARRAY(archive, water->pools, body->hollow_count);
    if (has_snow) {
        EA_ARCHIVE_ARRAY(archive, water->snow.mass, count);
        EA_ARCHIVE_ARRAY(archive, water->snow.volume, count);
    }
}

static void list_age(ea_archive *archive, ea_age *age, uint32_t cell_count)
{
    EA_ARCHIVE(archive, age->years);
    EA_ARCHIVE(archive, age->ton_count);
    EA_ARCHIVE(archive, age->interaction_count);
    EA_ARCHIVE(archive, age->ray_count);
    EA_ARCHIVE(archive, age->climate_key);
    EA_ARCHIVE(archive, age->climate_ton_count);
    EA_ARCHIVE_LIST(archive, age->trails);
    if (age->years != 0) {
        EA_ARCHIVE_ARRAY(archive, age->metal_lost_um, cell_count);
        EA_ARCHIVE_ARRAY(archive, age->catchments_m, cell_count);
    }
}

static void list_body(ea_archive *archive, ea_saved_body *body)
{
    ea_sites *sites = &body->sites;
    uint32_t has_drains = body->is_drain != NULL;
    EA_ARCHIVE(archive, body->origin_m);
    EA_ARCHIVE(archive, body->area_m2);
    EA_ARCHIVE(archive, sites->count);
    EA_ARCHIVE(archive, has_drains);
    EA_ARCHIVE_ARRAY(archive, sites->positions, sites->count);
    EA_ARCHIVE_ARRAY(archive, sites->normals, sites->count);
    EA_ARCHIVE_ARRAY(archive, sites->areas_m2, sites->count);
    EA_ARCHIVE_ARRAY(archive, sites->is_buried, sites->count);
    if (has_drains)
        EA_ARCHIVE_ARRAY(archive, body->is_drain, sites->count);
    list_water(archive, body);
    list_age(archive, &body->age, sites->count);
    ea_archive_bytes(archive, &body->last_forcing,
                     offsetof(ea_forcing, showers) + sizeof body->last_forcing.showers);
}

static void list_stock(ea_archive *archive, ea_saved_body *body, uint32_t substance)
{
    EA_ARCHIVE(archive, body->age.made_kg[substance]);
    EA_ARCHIVE(archive, body->age.lost_kg[substance]);
    EA_ARCHIVE_ARRAY(archive, body->age.stocks_kg_m2[substance], body->sites.count);
}

/* Each goes by its name, since a scene's table may grow. An empty name ends them. */
static void write_stocks(ea_archive *archive, ea_saved_body *body)
{
    const ea_chemistry *chemistry = body->age.chemistry;
    for (uint32_t substance = 0; substance < chemistry->substance_count; substance++) {
        const char *name = chemistry->substances[substance].name;
        uint32_t length = (uint32_t)strlen(name);
        if (!body->age.stocks_kg_m2[substance])
            continue;
        EA_ARCHIVE(archive, length);
        EA_ARCHIVE_ARRAY(archive, name, length);
        list_stock(archive, body, substance);
    }
    EA_ARCHIVE(archive, (uint32_t){0});
}

static uint32_t substance_named(const ea_chemistry *chemistry, const char *name, uint32_t length)
{
    for (uint32_t substance = 0; substance < chemistry->substance_count; substance++) {
        const char *own = chemistry->substances[substance].name;
        if (strlen(own) == length && memcmp(own, name, length) == 0)
            return substance;
    }
    return EA_NONE;
}

static void read_stocks(ea_archive *archive, ea_saved_body *body)
{
    for (;;) {
        uint32_t length = 0;
        char *name = NULL;
        EA_ARCHIVE(archive, length);
        if (length > 0)
            EA_ARCHIVE_ARRAY(archive, name, length);
        if (!name)
            return;
        const uint32_t substance = substance_named(body->age.chemistry, name, length);
        if (substance == EA_NONE)
            ea_record_failure(archive->job, EAVES_ERROR_ARGUMENT,
                              "the saved state holds '%.*s', which is no substance of this scene",
                              length < 64 ? (int)length : 64, name);
        else if (ea_check_saved(archive->job,
                                body->age.years != 0 && !body->age.stocks_kg_m2[substance],
                                "substances"))
            list_stock(archive, body, substance);
        ea_release(archive->heap, name);
    }
}

void ea_write_body(ea_archive *archive, const eaves_world *body)
{
    const ea_surface *surface = &body->surface;
    ea_saved_body saved = {.area_m2 = body->placement.area_m2,
                           .sites = ea_sites_of(surface),
                           .is_drain = body->is_drain,
                           .hollow_count = surface->routes.hollow_count,
                           .hollows_key = archive->to ? key_of_hollows(surface) : 0,
                           .pooled_kg = ea_pooled_kg(&body->water, &surface->routes),
                           .water = body->water,
                           .age = body->age,
                           .last_forcing = body->last_forcing};
    memcpy(saved.origin_m, body->placement.origin_m, sizeof saved.origin_m);
    list_body(archive, &saved);
    for (uint32_t cell = 0; cell < surface->cell_count; cell++)
        EA_ARCHIVE(archive, (float){ea_pool_depth_m(&body->water, surface, cell)});
    write_stocks(archive, &saved);
}

static bool are_same_sites(ea_sites one, ea_sites other)
{
    return one.count == other.count &&
           (one.count == 0 ||
            (memcmp(one.positions, other.positions, one.count * sizeof(ea_vec3)) == 0 &&
             memcmp(one.normals, other.normals, one.count * sizeof(ea_vec3)) == 0 &&
             memcmp(one.areas_m2, other.areas_m2, one.count * sizeof(float)) == 0));
}

/* Returns whether the origins differ. Pools' levels are left, since they are then poured again. */
static bool take_origin(const ea_placement *placement, const ea_affine *turn, ea_saved_body *saved)
{
    ea_vec3 shift_m = ea_to_placed(placement, saved->origin_m);
    if (ea_largest(shift_m) == 0)
        return false;
    saved->shift_m = shift_m = turn ? ea_affine_vector(turn, shift_m) : shift_m;
    for (uint32_t cell = 0; cell < saved->sites.count; cell++)
        saved->sites.positions[cell] = ea_add(saved->sites.positions[cell], shift_m);
    for (size_t i = 0; i < saved->water.sources.count; i++)
        saved->water.sources.at[i].height_m += shift_m.y;
    for (size_t i = 0; i < saved->age.trails.count; i++) {
        ea_trail *trail = &saved->age.trails.at[i];
        trail->from = ea_add(trail->from, shift_m);
        trail->to = ea_add(trail->to, shift_m);
    }
    for (uint32_t i = 0; i < saved->last_forcing.shower_count; i++) {
        ea_shower *shower = &saved->last_forcing.showers[i];
        shower->cloud = ea_add(shower->cloud, shift_m);
    }
    return true;
}

bool ea_read_body(ea_archive *archive, eaves_world *own, const ea_affine *turn,
                  ea_saved_body *saved)
{
    ea_heap *const outer_heap = archive->heap;
    *saved = (ea_saved_body){.age.chemistry = own->age.chemistry};
    archive->heap = &own->heap;
    list_body(archive, saved);
    EA_ARCHIVE_ARRAY(archive, saved->pool_depths_m, saved->sites.count);
    read_stocks(archive, saved);
    archive->heap = outer_heap;
    return ea_ok(archive->job) && ea_check_saved_body(archive->job, saved) &&
           ((!take_origin(&own->placement, turn, saved) &&
             are_same_sites(saved->sites, ea_sites_of(&own->surface))) ||
            ea_carry_over(archive->job, &own->heap, &own->surface, saved));
}

static double pool_weight(const ea_surface *surface, const ea_saved_body *saved, uint32_t cell)
{
    return (double)saved->pool_depths_m[cell] * surface->areas_m2[cell] *
           ea_max(surface->normals[cell].y, 1e-3f);
}

static bool pour_pools(ea_job *job, ea_heap *heap, const ea_surface *surface, ea_saved_body *saved)
{
    double *cells_kg = EA_NEW(job, heap, double, surface->cell_count);
    if (!cells_kg)
        return false;
    double sum = 0;
    for (uint32_t cell = 0; cell < surface->cell_count; cell++)
        sum += pool_weight(surface, saved, cell);
    for (uint32_t cell = 0; sum > 0 && cell < surface->cell_count; cell++)
        cells_kg[cell] = fmax(saved->pooled_kg, 0) * (pool_weight(surface, saved, cell) / sum);
    /* So little that it covered no cell. */
    if (sum == 0)
        saved->water.totals.drained_kg += saved->pooled_kg;
    ea_refill_pools(job, heap, &saved->water, surface, cells_kg);
    ea_release(heap, cells_kg);
    return ea_ok(job);
}

bool ea_fit_body_to_routes(ea_job *job, ea_heap *heap, const ea_surface *surface,
                           ea_saved_body *saved)
{
    ea_snow *snow = &saved->water.snow;
    if (snow->mass && (snow->landings = EA_NEW(job, heap, uint32_t, surface->cell_count)))
        eaves_internal_find_landings(surface, snow->landings);
    const bool has_same_hollows = !saved->is_carried_over &&
                                  saved->hollow_count == surface->routes.hollow_count &&
                                  saved->hollows_key == key_of_hollows(surface);
    return ea_ok(job) &&
           (has_same_hollows ? ea_check_saved_pools(job, saved->water.pools, &surface->routes)
                             : pour_pools(job, heap, surface, saved));
}

void ea_swap_body(eaves_world *own, ea_saved_body *saved)
{
    const ea_saved_body was = {.is_drain = own->is_drain, .water = own->water, .age = own->age};
    own->is_drain = saved->is_drain;
    own->water = saved->water;
    own->water.moving_kg = was.water.moving_kg;
    own->water.block_flows = was.water.block_flows;
    own->age = saved->age;
    own->last_forcing = saved->last_forcing;
    saved->is_drain = was.is_drain;
    saved->water = was.water;
    saved->age = was.age;
}

void ea_release_body(ea_heap *heap, const ea_saved_body *saved)
{
    const ea_sites *sites = &saved->sites;
    const ea_water *water = &saved->water;
    void *const arrays[] = {sites->positions,  sites->normals,     sites->areas_m2,
                            sites->is_buried,  saved->is_drain,    saved->pool_depths_m,
                            water->sources.at, water->arrivals.at, water->film,
                            water->absorbed,   water->pools,       water->received_kg_m2,
                            water->snow.mass,  water->snow.volume, water->snow.landings};
    for (size_t i = 0; i < EA_COUNT(arrays); i++)
        ea_release(heap, arrays[i]);
    ea_release_age(heap, &saved->age);
}
