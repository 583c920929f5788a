/* A scene: meshes, materials and where they stand. It needs no files. */
#ifndef EAVES_SCENE_H
#define EAVES_SCENE_H

#include <eaves/base.h>

/* Opaque. Change it from one thread at a time; any number may read it.
 * It must outlive the worlds made from it, and stay unchanged while they exist. */
typedef struct eaves_scene eaves_scene;

/* Ids are stable. All zeros is null; index1 counts from 1, in the order added. */
typedef struct eaves_image_id {
    uint32_t index1, generation;
} eaves_image_id;
typedef struct eaves_texture_id {
    uint32_t index1, generation;
} eaves_texture_id;
typedef struct eaves_material_id {
    uint32_t index1, generation;
} eaves_material_id;
typedef struct eaves_mesh_id {
    uint32_t index1, generation;
} eaves_mesh_id;
typedef struct eaves_node_id {
    uint32_t index1, generation;
} eaves_node_id;
typedef struct eaves_instance_id {
    uint32_t index1, generation;
} eaves_instance_id;

typedef struct eaves_image_def {
    uint32_t struct_size;
    uint32_t width, height; /* 1 to 16384. */
    uint32_t reserved;
    const uint8_t *rgba; /* Top row first. sRGB where a material uses it as a colour. */
} eaves_image_def;
EAVES_DECLARE_DEF(eaves_image_def)

typedef enum eaves_wrap { EAVES_WRAP_REPEAT, EAVES_WRAP_CLAMP, EAVES_WRAP_MIRROR } eaves_wrap;

typedef struct eaves_texture_def {
    uint32_t struct_size;
    uint32_t uv_set; /* 0 or 1. */
    eaves_image_id image;
    uint32_t wrap_u, wrap_v; /* eaves_wrap. */
    float uv_transform[6];   /* 2x3, column-major. Default identity. */
    uint32_t is_nearest;     /* Non-zero magnifies without blending. */
} eaves_texture_def;
EAVES_DECLARE_DEF(eaves_texture_def)

typedef enum eaves_alpha { EAVES_ALPHA_OPAQUE, EAVES_ALPHA_MASK, EAVES_ALPHA_BLEND } eaves_alpha;

/* glTF's metallic-roughness model. Factors are linear and multiply their textures. */
typedef struct eaves_material_def {
    uint32_t struct_size;
    uint32_t alpha_mode; /* eaves_alpha. */
    const char *name;
    const char *kind;    /* One of eaves_kind_name(); NULL guesses from the name and the look. */
    float base_color[4]; /* Default white. */
    float emissive[3];
    float metallic;           /* Default 0. */
    float roughness;          /* Default 0.8. */
    float normal_scale;       /* Default 1. */
    float occlusion_strength; /* Default 1. */
    float alpha_cutoff;       /* Default 0.5. */
    eaves_texture_id base_color_texture;
    eaves_texture_id metallic_roughness_texture; /* Roughness in green, metalness in blue. */
    eaves_texture_id normal_texture;
    eaves_texture_id occlusion_texture;
    eaves_texture_id emissive_texture;
    /* Non-zero lies just off another surface. It stops nothing, and shows that surface's state. */
    uint32_t is_decal;
    uint32_t is_dry; /* Non-zero never looks wet. Its water is in the ledger all the same. */
    uint32_t is_lit_at_dusk; /* Non-zero emits only while the daylight is weak. */
    uint32_t is_lamp_glass;  /* Non-zero glows, but leaves the lighting to an eaves_light_def. */
    uint32_t is_rigid;       /* Non-zero does not sway, though it is foliage. */
    uint32_t reserved;
} eaves_material_def;
EAVES_DECLARE_DEF(eaves_material_def)

/* Arrays are tightly packed and copied. Only positions are needed. Winding need not be
 * consistent, and degenerate triangles are allowed. One with a NaN vertex is left out, with a
 * warning. */
typedef struct eaves_mesh_def {
    uint32_t struct_size;
    uint32_t vertex_count;
    uint32_t triangle_count;
    uint32_t reserved;
    const char *name;
    const float *positions_m; /* 3 a vertex. */
    const float *normals;     /* 3 a vertex. NULL, or a zero normal, shades flat. */
    const float *tangents;    /* 4 a vertex. NULL, or a zero tangent, follows the UVs. */
    const float *uv0, *uv1;   /* 2 a vertex; (0, 0) is an image's top left. */
    const float *colors;      /* 4 a vertex, linear. */
    const uint32_t *indices;  /* 3 a triangle. NULL takes the vertices in order. */
    const eaves_material_id *triangle_materials; /* NULL uses material throughout. */
    eaves_material_id material;                  /* Null takes its look from its kind. */
} eaves_mesh_def;
EAVES_DECLARE_DEF(eaves_mesh_def)

/* A named group in the scene's tree. */
typedef struct eaves_node_def {
    uint32_t struct_size;
    uint32_t reserved;
    const char *name;
    eaves_node_id parent;
    double transform[16]; /* To the parent's space. Default identity. */
} eaves_node_def;
EAVES_DECLARE_DEF(eaves_node_def)

typedef enum eaves_role {
    EAVES_ROLE_FIXED,
    /* Only drawn, for what lies beyond the scene. It has no cells, shelters nothing, is not baked
     * and is left out of eaves_scene_info. It looks like the most open cell of its material. If
     * that has none, it is not aged, and is as wet or white as the terrain under it, or else as the
     * most open level ground. */
    EAVES_ROLE_SCENERY,
    /* A world may move or remove it. It buries nothing, and trades water only by drips. */
    EAVES_ROLE_MOVABLE,
    EAVES_ROLE_CONTEXT, /* It shelters, drips and weathers, but passes through a bake unchanged. */
    EAVES_ROLE_IGNORED, /* It is drawn and passes through a bake, and takes no other part. */
    EAVES_ROLE_HIDDEN,  /* The same, but not drawn: a collider. */
    /* It takes no part and is not drawn. A bake gives it the age of the surface nearest to it. */
    EAVES_ROLE_LOWER_DETAIL,
    EAVES_ROLE_FILM /* Only from eaves_scene_add_film. */
} eaves_role;

/* One placement of a mesh. Each instance weathers on its own. */
typedef struct eaves_instance_def {
    uint32_t struct_size;
    uint32_t role; /* eaves_role. */
    const char *name;
    eaves_mesh_id mesh;
    eaves_node_id parent;
    double transform[16]; /* To the parent's space; may mirror and stretch. Default identity. */
} eaves_instance_def;
EAVES_DECLARE_DEF(eaves_instance_def)

typedef struct eaves_scene_info {
    uint32_t struct_size;
    uint32_t instance_count;
    uint32_t material_count; /* Those in use. */
    uint32_t warning_count;
    uint64_t triangle_count; /* As placed, counting instances. */
    double area_m2;
    double bounds_min_m[3], bounds_max_m[3];
} eaves_scene_info;
EAVES_DECLARE_DEF(eaves_scene_info)

EAVES_API eaves_status eaves_scene_create(const eaves_job_def *job, eaves_scene **scene,
                                          eaves_error *error);
EAVES_API void eaves_scene_destroy(eaves_scene *scene);

/* Each copies what def points to. id may be NULL. Failure adds nothing. */
EAVES_API eaves_status eaves_scene_add_image(eaves_scene *scene, const eaves_image_def *def,
                                             eaves_image_id *id, eaves_error *error);
EAVES_API eaves_status eaves_scene_add_texture(eaves_scene *scene, const eaves_texture_def *def,
                                               eaves_texture_id *id, eaves_error *error);
EAVES_API eaves_status eaves_scene_add_material(eaves_scene *scene, const eaves_material_def *def,
                                                eaves_material_id *id, eaves_error *error);
EAVES_API eaves_status eaves_scene_add_mesh(eaves_scene *scene, const eaves_mesh_def *def,
                                            eaves_mesh_id *id, eaves_error *error);
EAVES_API eaves_status eaves_scene_add_node(eaves_scene *scene, const eaves_node_def *def,
                                            eaves_node_id *id, eaves_error *error);
EAVES_API eaves_status eaves_scene_add_instance(eaves_scene *scene, const eaves_instance_def *def,
                                                eaves_instance_id *id, eaves_error *error);

/* Instances of mesh are drawn as coarser from where its error, in the mesh's own units, is no more
 * than about a pixel. coarser may have a coarser mesh in turn, with a larger error. It serves only
 * scenery. */
EAVES_API eaves_status eaves_scene_set_coarser_mesh(eaves_scene *scene, eaves_mesh_id mesh,
                                                    eaves_mesh_id coarser, float error_m,
                                                    eaves_error *error);

/* Puts everything added so far under a new root node with this transform. */
EAVES_API eaves_status eaves_scene_transform(eaves_scene *scene, const double transform[16],
                                             eaves_error *error);

/* Gives a kind to the materials, and to the objects (instances, their meshes and the nodes above
 * them), whose names match a shell glob. Later calls win. match_count may be NULL. */
EAVES_API eaves_status eaves_scene_assign_kind(eaves_scene *scene, const char *glob,
                                               const char *kind, uint32_t *match_count,
                                               eaves_error *error);

/* The same for eaves_material_def's is_dry. */
EAVES_API eaves_status eaves_scene_assign_dry(eaves_scene *scene, const char *glob,
                                              uint32_t *match_count, eaves_error *error);

/* The same for the role of the objects whose names match. */
EAVES_API eaves_status eaves_scene_assign_role(eaves_scene *scene, const char *glob,
                                               eaves_role role, uint32_t *match_count,
                                               eaves_error *error);

/* A kind of the host's own, or a variety of a built-in one. Start from eaves_kind_preset. */
typedef struct eaves_kind_def {
    uint32_t struct_size;
    float manning_n;
    const char *name;
    const char *like;      /* The built-in kind whose rules and plain look it takes. */
    const char *metal;     /* What corrodes: steel, zinc, copper or NULL. */
    float relief_m;        /* The depth of the seeded hollows in level ground. */
    float retention_kg_m2; /* The film that clings to a level face. */
    float sorptivity;      /* Capillary uptake, in kg m^-2 s^-1/2. */
    float capacity_kg_m2;  /* The most that soaks in. */
    float seepage_per_s;   /* The share of that which goes deeper, out of the scene. */
    float paint_life_s;    /* In the open; 0 is bare. */
    float porosity;        /* 0 to 1: how far it darkens when wet, and holds stains. */
    float fertility;       /* 0 to 1, for moss and algae. */
    float run_m;           /* How far a trickle gets, on average, before it soaks in or dries. */
    float permanence;      /* 0 for what renews itself and so gathers no age. */
} eaves_kind_def;
EAVES_DECLARE_DEF(eaves_kind_def)

EAVES_API eaves_status eaves_kind_preset(const char *name, eaves_kind_def *def, eaves_error *error);
/* Makes its name known, unless an earlier kind has that name. */
EAVES_API eaves_status eaves_scene_add_kind(eaves_scene *scene, const eaves_kind_def *def,
                                            eaves_error *error);
EAVES_API eaves_status eaves_scene_assign_own_kind(eaves_scene *scene, const char *glob,
                                                   const eaves_kind_def *def, uint32_t *match_count,
                                                   eaves_error *error);

/* Kinds within one material: each place takes the kind of the nearest colour, if any is near. */
typedef struct eaves_id_map_def {
    uint32_t struct_size;
    uint32_t color_count;   /* 1 to 32. */
    const uint32_t *colors; /* 0xRRGGBB, in sRGB. */
    const char *const *kinds;
    eaves_texture_id texture; /* Null reads the vertex colours, which then tint nothing. */
} eaves_id_map_def;
EAVES_DECLARE_DEF(eaves_id_map_def)

typedef enum eaves_map {
    EAVES_MAP_BASE_COLOR,
    EAVES_MAP_METALLIC_ROUGHNESS,
    EAVES_MAP_NORMAL,
    EAVES_MAP_OCCLUSION,
    EAVES_MAP_EMISSIVE
} eaves_map;

/* Each refuses a glob that matches nothing with the UVs, or the colours, that it needs. */
EAVES_API eaves_status eaves_scene_assign_id_map(eaves_scene *scene, const char *glob,
                                                 const eaves_id_map_def *def, eaves_error *error);
/* The map's factors become 1. */
EAVES_API eaves_status eaves_scene_assign_texture(eaves_scene *scene, const char *glob,
                                                  eaves_map map, eaves_texture_id texture,
                                                  eaves_error *error);

/* The built-in kinds, from index 0; NULL past the last. Later releases add only at the end. */
EAVES_API const char *eaves_kind_name(uint32_t index);

EAVES_API eaves_status eaves_scene_get_info(const eaves_scene *scene, eaves_scene_info *info,
                                            eaves_error *error);

/* Strings are borrowed until the scene changes; NULL past the counts in eaves_scene_info. */
EAVES_API const char *eaves_scene_material_name(const eaves_scene *scene, uint32_t index);
EAVES_API const char *eaves_scene_material_kind(const eaves_scene *scene, uint32_t index);
EAVES_API const char *eaves_scene_warning(const eaves_scene *scene, uint32_t index);

/* Instances in the order they were added or loaded; null past the last. */
EAVES_API eaves_instance_id eaves_scene_instance(const eaves_scene *scene, uint32_t index);
/* NULL, or the null id, for an id that is not the scene's. */
EAVES_API const char *eaves_scene_instance_name(const eaves_scene *scene, eaves_instance_id id);
EAVES_API eaves_mesh_id eaves_scene_instance_mesh(const eaves_scene *scene, eaves_instance_id id);

#endif
