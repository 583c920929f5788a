/* Finds whether a material's own UVs are unique, overlapping, tiled, a palette's, or missing. */
#include "bake/bake.h"

enum { GRID = 512 };
/* Of its fair share of the square: a face with less has no room for any age. */
static const double COLLAPSED_SHARE = 1e-3;

typedef struct surveyor {
    const ea_bake *bake;
    const ea_material *material;
    ea_uv_survey *uvs;
    ea_box bounds, mapped_bounds;
    uint8_t *counts; /* NULL on the first pass, which measures. */
} surveyor;

static ea_triangle uv_triangle(const ea_mesh *mesh, uint32_t set, uint32_t triangle, const float *m)
{
    ea_triangle flat = {0};
    for (int corner = 0; mesh->uvs[set] && corner < 3; corner++) {
        const float *uv = mesh->uvs[set] + (size_t)2 * ea_mesh_corners(mesh, triangle)[corner];
        flat.corners[corner] =
            m ? ea_v3(m[0] * uv[0] + m[2] * uv[1], m[1] * uv[0] + m[3] * uv[1], 0)
              : ea_v3(uv[0], uv[1], 0);
    }
    return flat;
}

static void measure(surveyor *survey, const ea_mesh *mesh, uint32_t triangle, double area_m2)
{
    const eaves_scene *scene = survey->bake->scene;
    const ea_triangle flat = uv_triangle(mesh, survey->uvs->set, triangle, NULL);
    double finest = 0;
    survey->uvs->area_m2 += area_m2;
    for (int corner = 0; corner < 3; corner++) {
        ea_box_include(&survey->bounds, flat.corners[corner]);
        for (size_t i = 0; ea_is_tinted(survey->material, mesh) && i < 4; i++)
            survey->uvs->is_tinted |=
                mesh->colors[4 * (size_t)ea_mesh_corners(mesh, triangle)[corner] + i] < 0.99f;
    }
    for (ea_map map = EA_MAP_BASE_COLOR; map <= EA_MAP_NORMAL; map++) {
        if (survey->material->textures[map] == EA_NONE)
            continue;
        const ea_texture *texture = &scene->textures.at[survey->material->textures[map]];
        const ea_image *image = &scene->images.at[texture->image];
        const ea_triangle mapped =
            uv_triangle(mesh, texture->uv_set, triangle, texture->uv_transform);
        finest = fmax(finest, fabsf(ea_triangle_area_vector(&mapped).z) * (double)image->width *
                                  image->height);
        for (int corner = 0; corner < 3; corner++)
            ea_box_include(&survey->mapped_bounds, mapped.corners[corner]);
    }
    survey->uvs->source_texel_count += finest;
}

static void count_cover(const surveyor *survey, const ea_mesh *mesh, uint32_t triangle,
                        double area_m2)
{
    ea_triangle flat = uv_triangle(mesh, survey->uvs->set, triangle, NULL);
    const float area = ea_triangle_area_vector(&flat).z;
    if (fabsf(area) < COLLAPSED_SHARE * area_m2 / survey->uvs->area_m2)
        survey->uvs->collapsed_m2 += area_m2;
    ea_box box = ea_empty_box();
    for (int corner = 0; corner < 3; corner++) {
        /* Off the grid by a little, so that no sample lies on an edge that two triangles share. */
        flat.corners[corner] = ea_madd(ea_v3(-0.4871f, -0.5237f, 0),
                                       ea_sub(flat.corners[corner], survey->bounds.min), GRID);
        ea_box_include(&box, flat.corners[corner]);
    }
    for (int y = (int)ea_clamp(box.min.y + 1, 0, GRID);
         area != 0 && y < GRID && (float)y <= box.max.y; y++) {
        for (int x = (int)ea_clamp(box.min.x + 1, 0, GRID); x < GRID && (float)x <= box.max.x;
             x++) {
            bool is_inside = true;
            for (int edge = 0; edge < 3; edge++)
                is_inside &=
                    area * ea_cross(ea_sub(flat.corners[(edge + 1) % 3], flat.corners[edge]),
                                    ea_sub(ea_v3((float)x, (float)y, 0), flat.corners[edge]))
                               .z >
                    0;
            if (is_inside && survey->counts[y * GRID + x] < 2)
                survey->counts[y * GRID + x]++;
        }
    }
}

static void visit_islands(surveyor *survey, uint32_t edition)
{
    const ea_bake *bake = survey->bake;
    for (const ea_island *island = bake->islands; island < bake->islands + bake->island_count;
         island++) {
        const uint32_t instance = island->patch->instance;
        const ea_mesh *mesh = ea_instance_mesh(bake->scene, instance);
        const ea_material *material = &bake->scene->materials.at[island->patch->material];
        if (material->edition != edition || !ea_is_baked(bake->scene->instances.at[instance].role))
            continue;
        survey->uvs->is_missing |= !mesh->uvs[survey->uvs->set];
        survey->uvs->is_tinted |= mesh->colors && !ea_is_tinted(material, mesh);
        if (bake->castings[instance].model != instance || bake->castings[instance].copy > 0 ||
            (island->chart == EA_NONE && bake->groups[edition].has_cells))
            continue;
        for (uint32_t i = 0; i < island->patch->member_count; i++) {
            const double area_m2 = ea_length(
                ea_placed_area_vector(&bake->world->placement, instance, island->triangles[i]));
            if (survey->counts)
                count_cover(survey, mesh, island->triangles[i], area_m2);
            else
                measure(survey, mesh, island->triangles[i], area_m2);
        }
    }
}

static bool spans_tiles(ea_box bounds)
{
    return ea_max(ea_box_size(bounds).x, ea_box_size(bounds).y) > 1.02f;
}

bool ea_survey_uvs(ea_bake *bake, uint32_t edition)
{
    const ea_material *material = &bake->scene->materials.at[edition];
    ea_uv_survey *uvs = &bake->groups[edition].uvs;
    surveyor survey = {bake, material, uvs, ea_empty_box(), ea_empty_box(), NULL};
    for (ea_map map = EA_MAP_NORMAL + 1; map-- > 0;) {
        if (material->textures[map] == EA_NONE)
            continue;
        const ea_texture *texture = &bake->scene->textures.at[material->textures[map]];
        const ea_image *image = &bake->scene->images.at[texture->image];
        uvs->set = texture->uv_set;
        if (image->width > uvs->source_width) {
            uvs->source_width = image->width;
            uvs->source_height = image->height;
        }
    }
    visit_islands(&survey, edition);
    uvs->is_tiled = uvs->source_width > 0 && spans_tiles(survey.mapped_bounds);
    uvs->overlapping_share = uvs->used_share = 1;
    if (uvs->is_missing || spans_tiles(survey.bounds))
        return true;
    survey.counts = EA_NEW(bake->job, &bake->heap, uint8_t, (size_t)GRID * GRID);
    if (!survey.counts)
        return false;
    visit_islands(&survey, edition);
    uint32_t tallies[3] = {0};
    for (size_t i = 0; i < (size_t)GRID * GRID; i++)
        tallies[survey.counts[i]]++;
    uvs->used_share = (double)(tallies[1] + tallies[2]) / (GRID * GRID);
    uvs->overlapping_share = tallies[2] / fmax(tallies[1] + tallies[2], 1);
    ea_release(&bake->heap, survey.counts);
    return true;
}
