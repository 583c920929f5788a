#include "fittings.h"

#include "config_lists.h"

#include <eaves/fittings.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_SPLINE_POINTS = 256 };

#define RAD_PER_DEG (M_PI / 180)

const field LIGHT_FIELDS[] = {
    {"position_m", FIELD_POINT, offsetof(eaves_light_def, position_m), 1},
    {"direction", FIELD_VECTOR, offsetof(eaves_light_def, direction), 1},
    {"color", FIELD_COLOR, offsetof(eaves_light_def, color), 1},
    {"intensity_cd", FIELD_NUMBER, offsetof(eaves_light_def, intensity_cd), 1},
    {"inner_cone_deg", FIELD_NUMBER, offsetof(eaves_light_def, inner_cone_rad), RAD_PER_DEG},
    {"outer_cone_deg", FIELD_NUMBER, offsetof(eaves_light_def, outer_cone_rad), RAD_PER_DEG},
    {"radius_m", FIELD_NUMBER, offsetof(eaves_light_def, radius_m), 1},
    {"shadows", FIELD_SWITCH, offsetof(eaves_light_def, casts_shadows), 0},
    {0}};

bool add_listed_light(run *state, json_t *entry)
{
    eaves_light_def def = eaves_light_def_default();
    if (!read_fields("lights", entry, LIGHT_FIELDS, &def) ||
        !is_in_range("lights", entry, "outer_cone_deg", 0.1, 180) ||
        !is_in_range("lights", entry, "inner_cone_deg", 0, 180))
        return false;
    if (json_object_get(entry, "inner_cone_deg") && def.inner_cone_rad > def.outer_cone_rad)
        return refuse("a light's 'inner_cone_deg' cannot be wider than its 'outer_cone_deg'");
    if (!json_object_get(entry, "inner_cone_deg") && json_object_get(entry, "outer_cone_deg"))
        def.inner_cone_rad = 0.7f * def.outer_cone_rad;
    return (json_object_get(entry, "position_m") || refuse("a light needs a 'position_m'")) &&
           has_worked(state, "lights", eaves_scene_add_light(state->scene, &def, &state->error));
}

typedef struct film_request {
    eaves_film_def film;
    eaves_patch_def patch;
    float seed;
    double start_m[3]; /* The points are measured from the first, so that floats hold them. */
    float points_m[MOST_SPLINE_POINTS][3], banks_rad[MOST_SPLINE_POINTS];
} film_request;

static bool read_spline(const json_t *points, film_request *request)
{
    const size_t count = json_array_size(points);
    if (count < 2 || count > MOST_SPLINE_POINTS)
        return refuse("a film's 'spline' needs 2 to %d points", MOST_SPLINE_POINTS);
    for (size_t i = 0; i < count; i++) {
        const json_t *point = json_array_get(points, i);
        bool is_valid = json_array_size(point) == 3 || json_array_size(point) == 4;
        double numbers[4] = {0, 0, 0, 0};
        for (size_t k = 0; is_valid && k < json_array_size(point); k++) {
            const json_t *number = json_array_get(point, k);
            is_valid = json_is_number(number) && fabs(json_number_value(number)) < 1e12;
            numbers[k] = is_valid ? json_number_value(number) : 0;
        }
        if (!is_valid)
            return refuse("point %zu of a film's 'spline' must be [x, y, z] or [x, y, z, bank_deg]",
                          i);
        for (size_t axis = 0; axis < 3; axis++) {
            request->start_m[axis] = i == 0 ? numbers[axis] : request->start_m[axis];
            request->points_m[i][axis] = (float)(numbers[axis] - request->start_m[axis]);
            if (fabsf(request->points_m[i][axis]) > 1e7f)
                return refuse("point %zu of a film's 'spline' is over 1e7 m from the first", i);
        }
        if (fabs(numbers[3]) > 180)
            return refuse(
                "point %zu of a film's 'spline' has a bank_deg of %g; expected -180 to 180", i,
                numbers[3]);
        request->banks_rad[i] = (float)(numbers[3] * RAD_PER_DEG);
    }
    request->patch.point_count = (uint32_t)count;
    request->patch.points_m = request->points_m[0];
    request->patch.banks_rad = request->banks_rad;
    return true;
}

static bool place_patch(run *state, film_request *request)
{
    eaves_patch *patch = NULL;
    eaves_mesh_def mesh = eaves_mesh_def_default();
    eaves_instance_def instance = eaves_instance_def_default();
    memcpy(instance.transform + 12, request->start_m, sizeof request->start_m);
    eaves_status status = eaves_patch_create(&request->patch, &state->job, &patch, &state->error);
    if (!status)
        status = eaves_patch_get(patch, &mesh, &state->error);
    mesh.name = instance.name = "film";
    if (!status)
        status = eaves_scene_add_mesh(state->scene, &mesh, &instance.mesh, &state->error);
    if (!status)
        status = eaves_scene_add_instance(state->scene, &instance, &request->film.instance,
                                          &state->error);
    eaves_patch_destroy(patch);
    return has_worked(state, "films", status);
}

const field FILM_FIELDS[] = {
    {"match", FIELD_TEXT, offsetof(film_request, film.objects), 0},
    {"spline", FIELD_OTHER, 0, 0},
    {"from_m", FIELD_NUMBER, offsetof(film_request, patch.from_m), 1},
    {"to_m", FIELD_NUMBER, offsetof(film_request, patch.to_m), 1},
    {"centre_m", FIELD_NUMBER, offsetof(film_request, patch.centre_m), 1},
    {"half_width_m", FIELD_NUMBER, offsetof(film_request, patch.half_width_m), 1},
    {"lift_m", FIELD_NUMBER, offsetof(film_request, patch.lift_m), 1},
    {"color", FIELD_COLOR, offsetof(film_request, patch.color), 1},
    {"seed", FIELD_NUMBER, offsetof(film_request, seed), 1},
    {"reflection_strength", FIELD_NUMBER, offsetof(film_request, film.reflection_strength), 1},
    {"plane_y_m", FIELD_OTHER, 0, 0},
    {"roughness", FIELD_NUMBER, offsetof(film_request, film.roughness), 1},
    {"cycles_per_m", FIELD_NUMBER, offsetof(film_request, film.cycles_per_m), 1},
    {"sheen", FIELD_NUMBER, offsetof(film_request, film.sheen), 1},
    {"water", FIELD_SWITCH, offsetof(film_request, film.is_water), 0},
    {0}};

bool add_listed_film(run *state, json_t *entry)
{
    film_request request = {.film = eaves_film_def_default(), .patch = eaves_patch_def_default()};
    const json_t *spline = json_object_get(entry, "spline");
    if (!read_fields("films", entry, FILM_FIELDS, &request))
        return false;
    if (!spline == !request.film.objects)
        return refuse("a film needs either a 'spline' or a 'match'");
    static const char *const patch_keys[] = {"from_m", "to_m",  "centre_m", "half_width_m",
                                             "lift_m", "color", "seed",     NULL};
    for (const char *const *key = patch_keys; !spline && *key; key++)
        if (json_object_get(entry, *key))
            return refuse("a film's '%s' needs a 'spline', not a 'match'", *key);
    if (request.seed < 0 || request.seed > 1e7f || request.seed != floorf(request.seed))
        return refuse("a film's 'seed' must be a whole number from 0 to 10000000");
    request.patch.seed = (uint32_t)request.seed;
    const json_t *plane = json_object_get(entry, "plane_y_m");
    if (plane && !json_is_number(plane))
        return refuse("a film's 'plane_y_m' must be a number");
    request.film.plane_y_m = plane ? json_number_value(plane) : NAN;
    /* A patch is no part of the world, and a bake would write it as one more solid mesh. An object
     * that becomes a film leaves the world, and so must for every command. */
    if (spline && !(state->asked->command & COMMANDS_THAT_DRAW))
        return true;
    return (!spline || (read_spline(spline, &request) && place_patch(state, &request))) &&
           has_worked(state, "films",
                      eaves_scene_add_film(state->scene, &request.film, &state->error));
}
