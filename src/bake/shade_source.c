/* Reads a texel's material, frame and covers into a batch. */
#include "bake/shade.h"
#include "laws/standing.h"
#include "surface/lookup.h"
#include "surface/nearest.h"

/* The triangle in a texture's own texels; all zero if the map is missing. */
static ea_triangle triangle_in_map(const eaves_scene *scene, const ea_facet *facet, ea_map map)
{
    ea_triangle mapped = {0};
    if (facet->material->textures[map] == EA_NONE)
        return mapped;
    const ea_texture *texture = &scene->textures.at[facet->material->textures[map]];
    const ea_image *image = &scene->images.at[texture->image];
    const float *uvs = facet->mesh->uvs[texture->uv_set];
    const float *m = texture->uv_transform;
    for (int corner = 0; uvs && corner < 3; corner++) {
        const float *uv = uvs + (size_t)2 * ea_mesh_corners(facet->mesh, facet->triangle)[corner];
        mapped.corners[corner] = ea_v3((m[0] * uv[0] + m[2] * uv[1]) * (float)image->width,
                                       (m[1] * uv[0] + m[3] * uv[1]) * (float)image->height, 0);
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
    return ea_madd(ea_scale(ea_sub(triangle->corners[1], triangle->corners[0]), amounts.u),
                   ea_sub(triangle->corners[2], triangle->corners[0]), amounts.v);
}

/* With no atlas's island, the frames follow the mesh's own UVs. Also sets the normals. */
static ea_placed_frames place_frames(const ea_bake *bake, const ea_island *island,
                                     uint32_t triangle, float side, ea_facet *facet)
{
    const uint32_t instance = facet->island->patch->instance;
    const ea_placed_instance *placed = &bake->world->placement.instances[instance];
    ea_placed_frames frames = {0};
    for (uint32_t corner = 3; corner-- > 0;) {
        const ea_corner_frame own =
            ea_frame_at(bake, island, bake->scene->instances.at[instance].mesh, triangle, corner);
        facet->normals.corners[corner] =
            ea_scale(ea_normalize(ea_affine_vector(&placed->for_normals, own.normal)), side);
        frames.rights.corners[corner] =
            ea_scale(ea_normalize(ea_affine_vector(&placed->to_placed, own.tangent)), side);
        frames.handedness = own.handedness * side * ea_affine_handedness(&placed->to_placed);
    }
    return frames;
}

static ea_placed_frames source_frames(const ea_bake *bake, float side, ea_facet *facet)
{
    const ea_texture *texture = &bake->scene->textures.at[facet->material->textures[EA_MAP_NORMAL]];
    const ea_sheet *sheet = &bake->sheets.at[facet->island->sheet];
    const float *m = texture->uv_transform;
    const size_t vertex = ea_mesh_corners(facet->mesh, facet->triangle)[0];
    if ((facet->mesh->tangents && facet->mesh->tangents[4 * vertex + 3] != 0) ||
        (sheet->mode == EAVES_BAKE_IN_PLACE && sheet->uv_set == texture->uv_set && m[0] > 0 &&
         m[3] > 0 && m[1] == 0))
        return place_frames(bake, NULL, facet->triangle, side, facet);
    ea_barycentric per_u;
    ea_barycentric per_v;
    const ea_triangle mapped = triangle_in_map(bake->scene, facet, EA_MAP_NORMAL);
    barycentric_rates(&mapped, &per_u, &per_v);
    const ea_vec3 right = ea_scale(ea_normalize(edge_sum(&facet->placed, per_u)), side);
    const ea_vec3 up = ea_scale(edge_sum(&facet->placed, per_v), -side);
    return (ea_placed_frames){{{right, right, right}},
                              ea_dot(ea_cross(facet->normals.corners[0], right), up) < 0 ? -1.0f
                                                                                         : 1.0f};
}

/* -1 where the vertex normals point to the triangle's back, as when it was wound the wrong way. */
static float side_of_normals(const ea_facet *facet)
{
    ea_vec3 sum = {0, 0, 0};
    for (int corner = 0; facet->mesh->normals && corner < 3; corner++)
        sum = ea_add(sum,
                     facet->mesh->normals[ea_mesh_corners(facet->mesh, facet->triangle)[corner]]);
    return ea_dot(sum, ea_triangle_area_vector(&facet->local)) < 0 ? -1.0f : 1.0f;
}

void ea_describe_facet(const ea_bake *bake, ea_island *island, uint32_t triangle,
                       const ea_triangle *flat, ea_facet *facet)
{
    const eaves_scene *scene = bake->scene;
    const eaves_bake_mode mode = bake->sheets.at[island->sheet].mode;
    facet->island = island;
    facet->triangle = triangle;
    facet->mesh = ea_instance_mesh(scene, island->patch->instance);
    facet->material = &scene->materials.at[island->patch->material];
    facet->local = ea_mesh_triangle(facet->mesh, triangle);
    facet->placed = ea_placed_triangle(&bake->world->placement, island->patch->instance, triangle);
    facet->flat = *flat;
    barycentric_rates(flat, &facet->per_x, &facet->per_y);
    facet->texel_m = ea_max(ea_min(ea_length(edge_sum(&facet->placed, facet->per_x)),
                                   ea_length(edge_sum(&facet->placed, facet->per_y))),
                            1e-9f);
    const float side = ea_side_shown(bake, island, triangle) * side_of_normals(facet);
    facet->earlier_overlay = ea_overlay_taken_over(bake, island->patch->instance, triangle);
    facet->is_bumped =
        facet->earlier_overlay != EA_NONE || facet->material->textures[EA_MAP_NORMAL] != EA_NONE;
    facet->baked =
        place_frames(bake, mode == EAVES_BAKE_IN_PLACE ? NULL : island, triangle, side, facet);
    if (facet->earlier_overlay != EA_NONE)
        facet->source = place_frames(bake, NULL, facet->earlier_overlay, side, facet);
    else if (facet->is_bumped)
        facet->source = source_frames(bake, side, facet);
    const ea_triangle mapped = triangle_in_map(scene, facet, EA_MAP_BASE_COLOR);
    const float source_texels = ea_max(ea_length(edge_sum(&mapped, facet->per_x)),
                                       ea_length(edge_sum(&mapped, facet->per_y)));
    facet->samples_a_side = (uint32_t)ea_clamp(source_texels + 0.4f, 1, EA_MOST_SAMPLES_A_SIDE);
}

static ea_rgba tint_at(const ea_facet *facet, ea_barycentric at)
{
    if (!ea_is_tinted(facet->material, facet->mesh))
        return (ea_rgba){{1, 1, 1}, 1};
    const float weights[3] = {1 - at.u - at.v, at.u, at.v};
    ea_rgba tint = {{0, 0, 0}, 0};
    for (int corner = 0; corner < 3; corner++) {
        const float *own =
            facet->mesh->colors + (size_t)4 * ea_mesh_corners(facet->mesh, facet->triangle)[corner];
        tint.rgb = ea_madd(tint.rgb, ea_v3(own[0], own[1], own[2]), weights[corner]);
        tint.alpha += own[3] * weights[corner];
    }
    return tint;
}

/* An overlay is aged on the mean of what it will lie on, whose own pattern then shows through.
 * It takes as much of that relief as its texels can hold. */
static ea_material_sample material_at(const ea_bake *bake, const ea_canvas *canvas,
                                      const ea_facet *facet, ea_barycentric at)
{
    const ea_footprint footprint = {at, facet->per_x, facet->per_y, facet->samples_a_side};
    if (canvas->sheet->mode != EAVES_BAKE_OVERLAY)
        return eaves_internal_average_material(bake->scene, facet->material, facet->mesh,
                                               facet->triangle, &footprint);
    ea_material_sample sample = {bake->mean_finishes[facet->island->patch->material], 1, {0, 0, 1}};
    sample.finish.color = ea_mul(sample.finish.color, tint_at(facet, at).rgb);
    const eaves_alpha mode = facet->material->alpha_mode;
    if (mode != EAVES_ALPHA_OPAQUE) {
        const ea_material_sample own = eaves_internal_average_material(
            bake->scene, facet->material, facet->mesh, facet->triangle, &footprint);
        const float cutoff =
            mode == EAVES_ALPHA_MASK ? facet->material->alpha_cutoff : EA_CLEAR_ALPHA;
        sample.alpha = own.alpha < cutoff ? 0.0f : 1.0f;
        sample.tangent_normal = own.tangent_normal;
    } else if (facet->material->textures[EA_MAP_NORMAL] != EA_NONE) {
        sample.tangent_normal = eaves_internal_average_normal(
            bake->scene, facet->material, facet->mesh, facet->triangle, &footprint);
    }
    return sample;
}

/* The material's own, so that an engine's packed texture can replace the one that held it. */
static float occlusion_at(const ea_bake *bake, const ea_facet *facet, ea_barycentric at)
{
    const uint32_t texture = facet->material->textures[EA_MAP_OCCLUSION];
    if (bake->def.engine == EAVES_ENGINE_GLTF || texture == EA_NONE)
        return 1;
    return ea_mix(
        1,
        eaves_internal_sample_texture(bake->scene, texture, facet->mesh, facet->triangle, at, true)
            .x,
        facet->material->occlusion_strength);
}

/* Lays it on the sample, and gives how much it hides. */
static float add_earlier_overlay(const eaves_scene *scene, const ea_facet *facet, ea_barycentric at,
                                 ea_material_sample *sample)
{
    if (facet->earlier_overlay == EA_NONE)
        return 0;
    const uint32_t material =
        ea_triangle_material(scene, facet->island->patch->instance, facet->earlier_overlay);
    const ea_material_sample film = eaves_internal_sample_material(
        scene, &scene->materials.at[material], facet->mesh, facet->earlier_overlay, at, true);
    ea_finish *finish = &sample->finish;
    finish->color = ea_madd(finish->color, ea_sub(film.finish.color, finish->color), film.alpha);
    finish->metallic = ea_mix(finish->metallic, film.finish.metallic, film.alpha);
    finish->roughness = ea_mix(finish->roughness, film.finish.roughness, film.alpha);
    sample->tangent_normal = film.tangent_normal;
    return film.alpha;
}

static void read_covers(const ea_bake *bake, const eaves_cell_blend *cells, uint32_t lane,
                        ea_batch *batch)
{
    float sums[EAVES_MOST_SUBSTANCES] = {0};
    for (uint32_t i = 0; i < cells->count; i++) {
        const uint16_t *covers = bake->covers + (size_t)cells->cells[i] * bake->substance_count;
        for (uint32_t j = 0; j < bake->substance_count; j++)
            sums[j] += cells->weights[i] * (float)covers[j];
    }
    for (uint32_t j = 0; j < bake->substance_count; j++)
        batch->channels[EA_FIRST_MASK + bake->substances[j]][lane] = sums[j] * (1 / 65535.0f);
}

/* A strength acts as it would have on the stock behind the mask. */
static void read_given_masks(const ea_bake *bake, const ea_canvas *canvas, size_t texel,
                             uint32_t lane, ea_batch *batch)
{
    const float guidance = canvas->guide ? ea_guide_factor((float)canvas->guide[texel] / 65535) : 1;
    for (uint32_t j = 0; j < bake->substance_count; j++) {
        const uint32_t substance = bake->substances[j];
        const uint16_t *given = canvas->given_masks[substance];
        const float mask = given ? (float)given[texel] / 65535 : 0;
        const float factor = guidance * canvas->given_strengths[substance];
        batch->channels[EA_FIRST_MASK + substance][lane] =
            factor == 1 || mask == 0 ? mask : 1 - powf(1 - ea_min(mask, 0.999f), factor);
    }
}

void ea_add_to_batch(const ea_bake *bake, const ea_canvas *canvas, const ea_facet *facet,
                     uint32_t x, uint32_t y, ea_batch *batch)
{
    const ea_surface *surface = &bake->world->surface;
    const uint32_t lane = batch->count++;
    ea_texel *texel = &batch->texels[lane];
    const ea_vec3 centre = ea_v3((float)x + 0.5f, (float)y + 0.5f, 0);
    const ea_vec3 offset = ea_sub(centre, facet->flat.corners[0]);
    const ea_barycentric beyond = {offset.x * facet->per_x.u + offset.y * facet->per_y.u,
                                   offset.x * facet->per_x.v + offset.y * facet->per_y.v};
    const bool is_inside = beyond.u >= 0 && beyond.v >= 0 && beyond.u + beyond.v <= 1;
    const ea_barycentric at = is_inside ? beyond : ea_triangle_nearest(&facet->flat, centre);
    const ea_vec3 point = ea_triangle_point(&facet->placed, at.u, at.v);
    const ea_vec3 normal = ea_normalize(ea_triangle_point(&facet->normals, at.u, at.v));
    /* In place, a gutter's texel starts as the source's own. */
    const bool is_in_place = canvas->sheet->mode == EAVES_BAKE_IN_PLACE;
    ea_material_sample sample =
        material_at(bake, canvas, facet, is_in_place && !facet->mesh->colors ? beyond : at);

    texel->x = x;
    texel->y = y;
    texel->island = facet->island;
    texel->material = facet->material;
    texel->original = sample.finish;
    texel->alpha = sample.alpha;
    texel->occlusion = occlusion_at(bake, facet, at);
    batch->hiddens[lane] = add_earlier_overlay(bake->scene, facet, at, &sample);
    texel->tint = is_in_place ? tint_at(facet, at) : (ea_rgba){{1, 1, 1}, 1};
    texel->right =
        ea_normalize(ea_flatten(ea_triangle_point(&facet->baked.rights, at.u, at.v), normal));
    texel->up = ea_scale(ea_cross(normal, texel->right), facet->baked.handedness);
    if (facet->island->chart != EA_NONE) {
        const ea_tile_point own =
            ea_chart_locate(surface->charts[facet->island->chart],
                            ea_triangle_point(&facet->local, at.u, at.v), facet->island->face);
        texel->cells = ea_tile_blend(surface, fabsf(normal.y) < EA_MOST_STRAYED_UPNESS
                                                  ? ea_strayed(surface->tiles[own.tile], own)
                                                  : own);
    } else {
        const uint32_t cell = eaves_internal_cell_facing(surface, point, normal);
        texel->cells = (eaves_cell_blend){cell != EA_NONE, {cell}, {1}};
    }

    ea_vec3 bumped = normal;
    if (facet->is_bumped) {
        const ea_vec3 bump = sample.tangent_normal;
        const ea_vec3 right =
            ea_normalize(ea_flatten(ea_triangle_point(&facet->source.rights, at.u, at.v), normal));
        bumped = ea_normalize(ea_madd(ea_madd(ea_scale(normal, bump.z), right, bump.x),
                                      ea_cross(normal, right), bump.y * facet->source.handedness));
    }
    texel->lowness = bake->has_water ? ea_lowness(bumped, normal) : 0;
    ea_set_vector(&batch->points, lane, point);
    ea_set_vector(&batch->smooth_normals, lane, normal);
    ea_set_vector(&batch->normals, lane, bumped);
    ea_set_vector(&batch->colors, lane, sample.finish.color);
    batch->footprints_m[lane] = facet->texel_m;
    batch->metallics[lane] = sample.finish.metallic;
    batch->roughnesses[lane] = sample.finish.roughness;
    batch->porosities[lane] = 0;
    for (uint32_t i = 0; bake->has_water && i < texel->cells.count; i++)
        batch->porosities[lane] +=
            texel->cells.weights[i] * ea_cell_kind(surface, texel->cells.cells[i])->porosity;
    if (bake->given_manifest)
        read_given_masks(bake, canvas, (size_t)y * canvas->sheet->width + x, lane, batch);
    else
        read_covers(bake, &texel->cells, lane, batch);
}
