#include "bake/shade.h"
#include "base/color.h"
#include "laws/relief.h"
#include "laws/standing.h"
#include "scene/textures.h"
#include "surface/lookup.h"

/* The triangle in a texture's own coordinates; all zero if the map is missing. */
static ea_triangle triangle_in_map(const ea_canvas *canvas, ea_map map, const ea_image **image)
{
    const eaves_scene *scene = canvas->bake->world->placement.scene;
    ea_triangle mapped = {0};
    *image = NULL;
    if (canvas->material->textures[map] == EA_NONE)
        return mapped;
    const ea_texture *texture = &scene->textures.at[canvas->material->textures[map]];
    const float *uvs = canvas->mesh->uvs[texture->uv_set];
    const float *m = texture->uv_transform;
    *image = &scene->images.at[texture->image];
    for (int corner = 0; uvs && corner < 3; corner++) {
        const float *uv = uvs + (size_t)2 * ea_mesh_corners(canvas->mesh, canvas->triangle)[corner];
        mapped.corners[corner] = ea_v3(m[0] * uv[0] + m[2] * uv[1], m[1] * uv[0] + m[3] * uv[1], 0);
    }
    return mapped;
}

/* How the barycentrics change along x and along y of a triangle drawn in a plane. */
static void barycentric_rates(const ea_triangle *flat, ea_barycentric *per_x, ea_barycentric *per_y)
{
    const ea_vec3 a = ea_sub(flat->corners[1], flat->corners[0]);
    const ea_vec3 b = ea_sub(flat->corners[2], flat->corners[0]);
    const float determinant = a.x * b.y - a.y * b.x;
    const float inverse = fabsf(determinant) > 1e-20f ? 1 / determinant : 0;
    *per_x = (ea_barycentric){b.y * inverse, -a.y * inverse};
    *per_y = (ea_barycentric){-b.x * inverse, a.x * inverse};
}

static ea_vec3 edge_sum(const ea_triangle *triangle, ea_barycentric amounts)
{
    return ea_sub(ea_triangle_point(triangle, amounts.u, amounts.v), triangle->corners[0]);
}

ea_canvas ea_canvas_for(const ea_bake *bake, uint32_t patch_index, uint32_t triangle)
{
    const ea_surface *surface = &bake->world->surface;
    const eaves_scene *scene = surface->placement->scene;
    const ea_patch *patch = &surface->patches.at[patch_index];
    ea_canvas canvas = {.bake = bake,
                        .patch = patch_index,
                        .triangle = triangle,
                        .island = &bake->islands[patch_index],
                        .mesh = ea_instance_mesh(scene, patch->instance),
                        .material = &scene->materials.at[patch->material],
                        .placed = &surface->placement->instances[patch->instance],
                        .samples_a_side = 1};
    canvas.local = ea_mesh_triangle(canvas.mesh, triangle);
    for (uint32_t corner = 0; corner < 3; corner++) {
        bool is_flat;
        canvas.normals[corner] = ea_corner_normal(canvas.mesh, triangle, corner, &is_flat);
        canvas.in_atlas.corners[corner] =
            ea_island_point(canvas.island, canvas.local.corners[corner]);
    }
    canvas.side =
        ea_face_of(ea_chart_word(surface, patch->instance, triangle), false) == canvas.island->face
            ? 1.0f
            : -1.0f;
    barycentric_rates(&canvas.in_atlas, &canvas.per_x, &canvas.per_y);

    const ea_image *image;
    ea_triangle mapped = triangle_in_map(&canvas, EA_MAP_BASE_COLOR, &image);
    if (image) {
        const float source_texels =
            ea_length(edge_sum(&mapped, canvas.per_x)) * (float)image->width;
        canvas.samples_a_side = (uint32_t)ea_clamp(source_texels + 0.4f, 1, 3);
    }
    ea_barycentric per_u;
    ea_barycentric per_v;
    mapped = triangle_in_map(&canvas, EA_MAP_NORMAL, &image);
    barycentric_rates(&mapped, &per_u, &per_v);
    canvas.source_right = edge_sum(&canvas.local, per_u);
    canvas.source_up = ea_scale(edge_sum(&canvas.local, per_v), -1);
    return canvas;
}

static ea_material_sample average_material(const ea_canvas *canvas, ea_barycentric at)
{
    const eaves_scene *scene = canvas->bake->world->placement.scene;
    const uint32_t side = canvas->samples_a_side;
    const float share = 1 / (float)(side * side);
    ea_material_sample mean = {0};
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            const float x = ((float)column + 0.5f) / (float)side - 0.5f;
            const float y = ((float)row + 0.5f) / (float)side - 0.5f;
            const ea_barycentric shifted = {at.u + x * canvas->per_x.u + y * canvas->per_y.u,
                                            at.v + x * canvas->per_x.v + y * canvas->per_y.v};
            const ea_material_sample sample = eaves_internal_sample_material(
                scene, canvas->material, canvas->mesh, canvas->triangle, shifted, side == 1);
            mean.finish.color = ea_madd(mean.finish.color, sample.finish.color, share);
            mean.finish.metallic += sample.finish.metallic * share;
            mean.finish.roughness += sample.finish.roughness * share;
            mean.alpha += sample.alpha * share;
            mean.tangent_normal = ea_madd(mean.tangent_normal, sample.tangent_normal, share);
        }
    }
    return mean;
}

typedef struct frame {
    ea_vec3 right, up, normal;
} frame;

/* From the mesh's own space to a placed, orthonormal frame on the side that the texture shows. */
static frame place_frame(const ea_canvas *canvas, ea_vec3 right, ea_vec3 up, ea_vec3 normal)
{
    frame placed;
    placed.normal = ea_normalize(ea_affine_vector(&canvas->placed->for_normals, normal));
    placed.right = ea_normalize(
        ea_flatten(ea_affine_vector(&canvas->placed->to_placed, right), placed.normal));
    placed.up = ea_cross(placed.normal, placed.right);
    const float sign =
        ea_dot(placed.up, ea_affine_vector(&canvas->placed->to_placed, up)) < 0 ? -1.0f : 1.0f;
    return (frame){ea_scale(placed.right, canvas->side), ea_scale(placed.up, sign * canvas->side),
                   ea_scale(placed.normal, canvas->side)};
}

static ea_vec3 bumped_normal(const ea_canvas *canvas, ea_barycentric at, ea_vec3 normal,
                             ea_vec3 bump)
{
    ea_vec3 right = canvas->source_right;
    ea_vec3 up = canvas->source_up;
    if (canvas->mesh->tangents) {
        const float *tangent = NULL;
        ea_triangle tangents;
        for (int corner = 2; corner >= 0; corner--) {
            tangent = canvas->mesh->tangents +
                      (size_t)4 * ea_mesh_corners(canvas->mesh, canvas->triangle)[corner];
            tangents.corners[corner] = ea_v3(tangent[0], tangent[1], tangent[2]);
        }
        if (tangent[3] != 0) {
            right = ea_triangle_point(&tangents, at.u, at.v);
            up = ea_scale(ea_cross(normal, right), tangent[3]);
        }
    }
    const frame source = place_frame(canvas, right, up, normal);
    return ea_normalize(
        ea_madd(ea_madd(ea_scale(source.normal, bump.z), source.right, bump.x), source.up, bump.y));
}

static ea_look cover_over(const ea_canvas *canvas, ea_look look, const eaves_cell_blend *blend,
                          float lowness, ea_vec3 smooth_normal, ea_vec3 point)
{
    const ea_surface *surface = &canvas->bake->world->surface;
    const ea_water *water = &canvas->bake->world->water;
    float level_m = EA_NO_POOL_M;
    float relief_m = 0;
    float frozen_m = 0;
    float ice_m = 0;
    for (uint32_t i = 0; i < blend->count && water->totals.fallen_kg + water->totals.sourced_kg > 0;
         i++) {
        level_m = ea_max(level_m, ea_pool_level_m(water, surface, blend->cells[i]));
        relief_m += blend->weights[i] * ea_cell_relief_m(surface, blend->cells[i]);
        frozen_m += blend->weights[i] * ea_snow_depth_m(water, blend->cells[i]);
        ice_m += blend->weights[i] * ea_ice_depth_m(water, blend->cells[i]);
    }
    if (level_m != EA_NO_POOL_M)
        look = ea_apply_pool(
            look, level_m - point.y + relief_m * ea_hollowness(point, surface->relief_seed),
            lowness, point);
    return frozen_m > 0 ? ea_apply_snow(look, frozen_m - ice_m, ice_m, lowness, smooth_normal,
                                        point, canvas->island->texel_m)
                        : look;
}

static ea_look weather(const ea_canvas *canvas, ea_look look, ea_vec3 mesh_point,
                       ea_vec3 smooth_normal)
{
    const eaves_world *world = canvas->bake->world;
    const ea_chemistry *chemistry = &world->age.chemistry;
    const eaves_cell_blend blend =
        ea_chart_blend(&world->surface, canvas->patch, mesh_point, canvas->island->face);
    const ea_vec3 point = ea_affine_point(&canvas->placed->to_placed, mesh_point);
    ea_wetness wetness = {0, 0};
    const float lowness = ea_lowness(look.normal, smooth_normal);
    float covers[EA_MOST_SUBSTANCES] = {0};
    for (uint32_t i = 0; i < blend.count; i++) {
        const ea_wetness own = ea_cell_wetness(&world->water, &world->surface, blend.cells[i]);
        wetness.dampness += blend.weights[i] * own.dampness;
        wetness.film_cover += blend.weights[i] * own.film_cover;
        look.porosity += blend.weights[i] * ea_cell_kind(&world->surface, blend.cells[i])->porosity;
        for (uint32_t substance = 0; substance < chemistry->substance_count; substance++)
            covers[substance] +=
                blend.weights[i] * ea_cover(&world->age, substance, blend.cells[i]);
    }
    if (world->age.years > 0) {
        const ea_grain grain =
            ea_age_grain(point, smooth_normal, look.normal, canvas->island->texel_m);
        for (uint32_t substance = 0; substance < chemistry->substance_count; substance++)
            if (covers[substance] > 1e-3f)
                look = ea_apply_layer(look, chemistry->substances[substance].layer,
                                      covers[substance], grain);
    }
    if (wetness.dampness > 0)
        look = ea_apply_water(look, wetness.dampness, wetness.film_cover, smooth_normal, point,
                              canvas->island->texel_m);
    return cover_over(canvas, look, &blend, lowness, smooth_normal, point);
}

static void store(const ea_bake *bake, ea_baked_map map, size_t texel, ea_vec3 rgb, float alpha)
{
    uint8_t *bytes = bake->maps[map].rgba + texel * 4;
    bytes[0] = ea_unit_to_byte(rgb.x);
    bytes[1] = ea_unit_to_byte(rgb.y);
    bytes[2] = ea_unit_to_byte(rgb.z);
    bytes[3] = ea_unit_to_byte(alpha);
}

void ea_shade_texel(const ea_canvas *canvas, uint32_t x, uint32_t y)
{
    const ea_vec3 centre = ea_v3((float)x + 0.5f, (float)y + 0.5f, 0);
    const ea_vec3 offset = ea_sub(centre, canvas->in_atlas.corners[0]);
    ea_barycentric at = {offset.x * canvas->per_x.u + offset.y * canvas->per_y.u,
                         offset.x * canvas->per_x.v + offset.y * canvas->per_y.v};
    if (at.u < 0 || at.v < 0 || at.u + at.v > 1)
        at = ea_triangle_nearest(&canvas->in_atlas, centre);
    const ea_triangle normals = {{canvas->normals[0], canvas->normals[1], canvas->normals[2]}};
    const ea_vec3 normal = ea_normalize(ea_triangle_point(&normals, at.u, at.v));
    float handedness;
    const ea_vec3 right = ea_island_tangent(canvas->island, normal, &handedness);
    const frame atlas =
        place_frame(canvas, right, ea_scale(ea_cross(normal, right), handedness), normal);

    const ea_material_sample sample = average_material(canvas, at);
    ea_look look = {sample.finish.color, atlas.normal, sample.finish.metallic,
                    sample.finish.roughness, 0};
    if (canvas->material->textures[EA_MAP_NORMAL] != EA_NONE)
        look.normal = bumped_normal(canvas, at, normal, sample.tangent_normal);
    look = weather(canvas, look, ea_triangle_point(&canvas->local, at.u, at.v), atlas.normal);

    const size_t texel = (size_t)y * canvas->bake->size + x;
    const ea_vec3 bump = ea_v3(ea_dot(look.normal, atlas.right), ea_dot(look.normal, atlas.up),
                               ea_dot(look.normal, atlas.normal));
    store(canvas->bake, EA_BAKED_COLOR, texel,
          ea_v3(ea_linear_to_srgb(look.color.x), ea_linear_to_srgb(look.color.y),
                ea_linear_to_srgb(look.color.z)),
          sample.alpha);
    store(canvas->bake, EA_BAKED_METAL, texel, ea_v3(1, look.roughness, look.metallic), 1);
    store(canvas->bake, EA_BAKED_NORMAL, texel, ea_madd(ea_v3(0.5005f, 0.5005f, 0.5f), bump, 0.5f),
          1);
}
