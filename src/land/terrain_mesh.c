/* Puts a terrain into a scene. */
#include "base/parallel.h"
#include "land/bintree.h"
#include "laws/ground.h"

typedef struct dresser {
    const ea_bintree *tree;
    uint32_t count;
    uint32_t *sources; /* Each vertex's in the tree. */
    ea_vec3 *positions, *normals;
    float *uvs[2], *colors;
} dresser;

static void dress_vertices(void *data, ea_range range)
{
    const dresser *dress = data;
    const ea_bintree *tree = dress->tree;
    const ea_lattice *lattice = &tree->lattice;
    for (size_t i = range.begin; i < range.end; i++) {
        const ea_tree_vertex *own = &tree->vertices.at[dress->sources[i]];
        const ea_ground_place place = {
            own->position, ea_normalize(dress->normals[i]), own->above_water_m,
            own->position.y - tree->terrain->grid.tree_line_m, (float)lattice->cell_x_m};
        const ea_vec3 color = ea_look_of_ground(place).color;
        dress->normals[i] = place.normal;
        dress->uvs[0][2 * i] = (float)(own->position.x / (lattice->columns * lattice->cell_x_m));
        dress->uvs[0][2 * i + 1] = (float)(own->position.z / (lattice->rows * lattice->cell_z_m));
        dress->uvs[1][2 * i] = place.above_water_m;
        dress->uvs[1][2 * i + 1] = place.above_trees_m;
        dress->colors[4 * i] = color.x;
        dress->colors[4 * i + 1] = color.y;
        dress->colors[4 * i + 2] = color.z;
        dress->colors[4 * i + 3] = 1;
    }
}

/* Numbers the vertices that are in use, in the order of their use. */
static bool dress(ea_bintree *tree, dresser *made)
{
    ea_job *job = tree->job;
    const size_t most = tree->vertices.count;
    uint32_t *numbers1 = EA_NEW(job, &tree->heap, uint32_t, most);
    *made = (dresser){
        tree,
        0,
        EA_NEW(job, &tree->heap, uint32_t, most),
        EA_NEW(job, &tree->heap, ea_vec3, most),
        EA_NEW(job, &tree->heap, ea_vec3, most),
        {EA_NEW(job, &tree->heap, float, 2 * most), EA_NEW(job, &tree->heap, float, 2 * most)},
        EA_NEW(job, &tree->heap, float, 4 * most)};
    if (!ea_ok(job))
        return false;
    for (uint32_t *index = tree->indices.at; index < tree->indices.at + tree->indices.count;
         index++) {
        if (numbers1[*index] == 0) {
            made->sources[made->count] = *index;
            made->positions[made->count] = tree->vertices.at[*index].position;
            numbers1[*index] = ++made->count;
        }
        *index = numbers1[*index] - 1;
    }
    for (const uint32_t *corners = tree->indices.at;
         corners < tree->indices.at + (size_t)3 * tree->finest_count; corners += 3) {
        const ea_triangle triangle = {{made->positions[corners[0]], made->positions[corners[1]],
                                       made->positions[corners[2]]}};
        const ea_vec3 area = ea_triangle_area_vector(&triangle);
        for (int corner = 0; corner < 3; corner++)
            made->normals[corners[corner]] = ea_add(made->normals[corners[corner]], area);
    }
    return ea_parallel_for(job, "terrain", made->count, EA_CELL_BLOCK, dress_vertices, made);
}

static bool add_mesh(ea_bintree *tree, const dresser *made, eaves_scene *scene,
                     eaves_instance_id *id)
{
    ea_job *job = tree->job;
    eaves_material_def material = eaves_material_def_default();
    eaves_mesh_def def = eaves_mesh_def_default();
    eaves_instance_def instance = eaves_instance_def_default();
    material.name = def.name = instance.name = "terrain";
    material.kind = "soil";
    material.roughness = 0.9f;
    def.vertex_count = made->count;
    def.triangle_count = (uint32_t)(tree->indices.count / 3);
    def.positions_m = &made->positions->x;
    def.normals = &made->normals->x;
    def.uv0 = made->uvs[0];
    def.uv1 = made->uvs[1];
    def.colors = made->colors;
    def.indices = tree->indices.at;
    if (!ea_adopt(job, eaves_scene_add_material(scene, &material, &def.material, job->error)) ||
        !ea_adopt(job, eaves_scene_add_mesh(scene, &def, &instance.mesh, job->error)) ||
        !ea_set_pieces(job, scene, tree->pieces.at, tree->pieces.count))
        return false;
    ea_mesh *mesh = &scene->meshes.at[scene->meshes.count - 1];
    mesh->is_ground = true;
    mesh->coarse_triangle_count = mesh->triangle_count - tree->finest_count;
    mesh->triangle_count = mesh->parts->triangle_count = tree->finest_count;
    return ea_adopt(job, eaves_scene_add_instance(scene, &instance, id, job->error));
}

static bool pass_on_warnings(const ea_bintree *tree, eaves_scene *scene)
{
    const eaves_terrain *terrain = tree->terrain;
    for (size_t i = 0; i < terrain->warnings.count; i++)
        eaves_internal_warn(tree->job, scene, "%s", terrain->warnings.at[i].message);
    if (tree->lattice.columns + 1 < terrain->grid.columns)
        eaves_internal_warn(
            tree->job, scene,
            "the terrain's mesh has %u by %u of its %u by %u samples; its rivers use them all",
            tree->lattice.columns + 1, tree->lattice.rows + 1, terrain->grid.columns,
            terrain->grid.rows);
    return ea_ok(tree->job);
}

eaves_status eaves_scene_add_terrain(eaves_scene *scene, const eaves_terrain *terrain,
                                     const eaves_job_def *job_def, eaves_instance_id *id,
                                     eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!scene || !terrain)
        return ea_refuse(&job, "need a scene and a terrain");
    ea_bintree tree = {.job = &job, .heap = ea_heap_for(&job), .terrain = terrain};
    dresser made;
    if (ea_grow_bintree(&tree) && ea_cut_bintree(&tree)) {
        ea_release(&tree.heap, tree.triangles.at);
        if (dress(&tree, &made) && pass_on_warnings(&tree, scene))
            add_mesh(&tree, &made, scene, id);
    }
    ea_heap_clear(&tree.heap);
    return job.status;
}
