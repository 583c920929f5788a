/* libeaves-io: scenes from files, and weathered scenes and pictures to files.
 * Outputs are written under another name and renamed, so a failure leaves an earlier file whole. */
#ifndef EAVES_IO_H
#define EAVES_IO_H

#include <eaves/land.h>
#include <eaves/world.h>

typedef struct eaves_scene_file_def {
    uint32_t struct_size;
    uint32_t allowed_folder_count;
    /* A model may name files only in its own folder, in these, and below them. */
    const char *const *allowed_folders;
    const char *gltf_scene; /* The name or index of one of several; NULL is the file's default. */
} eaves_scene_file_def;
EAVES_DECLARE_DEF(eaves_scene_file_def)

/* Reads .gltf, .glb, .obj, .fbx, .ply or .stl. What it had to skip is in the scene's warnings.
 * Colliders and lower levels of detail get their roles from their names. def may be NULL. */
EAVES_API eaves_status eaves_scene_load(const char *path, const eaves_scene_file_def *def,
                                        const eaves_job_def *job, eaves_scene **scene,
                                        eaves_error *error);

/* A PNG, JPEG, WebP, TGA or BMP, on the first UV set. */
EAVES_API eaves_status eaves_scene_load_texture(eaves_scene *scene, const char *path,
                                                const eaves_job_def *job, eaves_texture_id *id,
                                                eaves_error *error);

/* Paths; any may be NULL. */
typedef struct eaves_texture_files_def {
    uint32_t struct_size;
    uint32_t has_directx_normals; /* Their green points down. */
    const char *base_color, *normal, *occlusion, *emissive;
    const char *orm; /* Occlusion, roughness and metalness in red, green and blue, */
    const char *roughness, *metallic; /* or the last two apart. */
} eaves_texture_files_def;
EAVES_DECLARE_DEF(eaves_texture_files_def)

/* Gives them to the materials and objects that match a glob. */
EAVES_API eaves_status eaves_scene_assign_texture_files(eaves_scene *scene, const char *glob,
                                                        const eaves_texture_files_def *def,
                                                        const eaves_job_def *job,
                                                        eaves_error *error);

typedef struct eaves_terrain_file_def {
    uint32_t struct_size;
    uint32_t decimal_mark; /* Of an ASCII grid: '.' or ',', or 0 to go by the file. */
    double extent_m; /* From the first column to the last. The default, NAN, is the file's own. */
    /* Of an image's black and white, or of any other file's lowest and highest samples. The
     * default, NAN, is the file's own. */
    double lowest_m, highest_m;
} eaves_terrain_file_def;
EAVES_DECLARE_DEF(eaves_terrain_file_def)

/* Whether it ends in .png, .asc, .dem, .tif or .tiff, in any case. */
EAVES_API bool eaves_is_terrain_path(const char *path);

/* Reads a grey PNG, an ESRI ASCII grid or a GeoTIFF. What it had to assume is in the terrain's
 * warnings. def may be NULL. */
EAVES_API eaves_status eaves_terrain_load(const char *path, const eaves_terrain_file_def *def,
                                          const eaves_job_def *job, eaves_terrain **terrain,
                                          eaves_error *error);

/* A water.json, generated or written by hand. What is written reads back exactly. */
EAVES_API eaves_status eaves_rivers_read(const char *path, const eaves_job_def *job,
                                         eaves_rivers **rivers, eaves_error *error);
EAVES_API eaves_status eaves_rivers_write(const eaves_rivers *rivers, const char *path,
                                          const eaves_job_def *job, eaves_error *error);

/* A PNG of the shaded relief with its lakes and rivers, north up. */
EAVES_API eaves_status eaves_rivers_write_map(const eaves_rivers *rivers,
                                              const eaves_terrain *terrain, const char *path,
                                              const eaves_job_def *job, eaves_error *error);

typedef enum eaves_bake_mode {
    EAVES_BAKE_AUTOMATIC,
    /* Into the model's own UVs. When that is asked for, faces and instances that share texels are
     * averaged, and no vertex, UV set, pivot or unit changes. */
    EAVES_BAKE_IN_PLACE,
    EAVES_BAKE_ATLAS,
    EAVES_BAKE_OVERLAY,  /* A blended copy of the faces, just off them, with an atlas of its own. */
    EAVES_BAKE_UNCHANGED /* Only reported. */
} eaves_bake_mode;

/* From EAVES_BAKE_AUTOMATIC; NULL past the last. */
EAVES_API const char *eaves_bake_mode_name(uint32_t mode);

/* How a material was baked. It is the library's, and may grow at its end. */
typedef struct eaves_bake_choice {
    uint32_t struct_size;
    uint32_t mode; /* eaves_bake_mode. */
    const char *material, *reason;
    const char *sheet; /* The name of its set of textures. */
    uint32_t width, height;
    const char *warning; /* What the user may not expect; or NULL. */
} eaves_bake_choice;

/* 16-bit integers, or half floats. */
typedef enum eaves_mask_format { EAVES_MASK_PNG, EAVES_MASK_EXR } eaves_mask_format;

/* How the textures in a folder of maps are packed, and which way their normals' green points. */
typedef enum eaves_engine {
    EAVES_ENGINE_GLTF,
    EAVES_ENGINE_GODOT,
    EAVES_ENGINE_UNITY, /* Its built-in and universal pipelines. */
    EAVES_ENGINE_UNITY_HDRP,
    EAVES_ENGINE_UNREAL,
    EAVES_ENGINE_BLENDER
} eaves_engine;

/* NULL past the last. */
EAVES_API const char *eaves_engine_name(uint32_t engine);

typedef struct eaves_bake_def {
    uint32_t struct_size;
    uint32_t texture_size; /* Of the largest sheet: 64 to 16384 texels a side. Default 2048. */
    uint32_t mode;         /* eaves_bake_mode. */
    /* Instances of a mesh share this many results; with 0 they age apart. */
    uint32_t variant_count;
    const char *maps_path; /* A folder for the masks, textures and manifest; or NULL. */
    const char *packs;     /* Masks to write in channels too, as in "rust,dirt,moss soot,salt". */
    uint32_t mask_format;  /* eaves_mask_format. */
    uint32_t engine;       /* eaves_engine. It changes nothing in the glTF. */
    /* Such a folder, whose masks stand in for the world's age; or NULL. */
    const char *compose_path;
    void *user;
    void (*report)(void *user, const eaves_bake_choice *choice); /* For each material; or NULL. */
} eaves_bake_def;
EAVES_DECLARE_DEF(eaves_bake_def)

/* Writes the scene as binary glTF, with its age and wetness in its textures. def may be NULL. */
EAVES_API eaves_status eaves_world_bake(const eaves_world *world, const eaves_bake_def *def,
                                        const char *path, const eaves_job_def *job,
                                        eaves_error *error);

/* A folder from which a browser replays a world: one model, textures for each stage of age, and
 * maps of what rain, a storm and snow do to it. Opaque; one thread at a time. It is all held in
 * memory until it is written. */
typedef struct eaves_page eaves_page;

typedef struct eaves_page_def {
    uint32_t struct_size;
    float vertical_fov_rad; /* Default 45 degrees. */
    double eye_m[3];        /* Default (0, 2, 10). */
    double target_m[3];     /* Default the origin. */
    const char *title;      /* Or NULL. */
} eaves_page_def;
EAVES_DECLARE_DEF(eaves_page_def)

/* The folder must be missing or empty, or hold an earlier page that has not been changed. */
EAVES_API eaves_status eaves_page_create(const char *folder, const eaves_job_def *job,
                                         eaves_page **page, eaves_error *error);
EAVES_API void eaves_page_destroy(eaves_page *page);

/* Bakes the world's age, without its water. Give each stage the same world and def, from new to
 * old. def may be NULL; its maps_path and packs are ignored. After a failure, destroy the page. */
EAVES_API eaves_status eaves_page_add_stage(eaves_page *page, const eaves_world *world,
                                            const eaves_bake_def *def, const eaves_job_def *job,
                                            eaves_error *error);

/* A file of the host's, such as "index.html" or "page/main.js". Copies the bytes. */
EAVES_API eaves_status eaves_page_add_file(eaves_page *page, const char *name, const void *bytes,
                                           size_t size, eaves_error *error);

/* Writes every file or none, and removes the rest of an earlier page. def may be NULL. */
EAVES_API eaves_status eaves_page_write(eaves_page *page, const eaves_page_def *def,
                                        const eaves_job_def *job, eaves_error *error);

/* Writes 8-bit RGB, dropping the image's alpha. */
EAVES_API eaves_status eaves_image_write_png(const eaves_image_def *image, const char *path,
                                             const eaves_job_def *job, eaves_error *error);

/* Writes linear RGB in half floats, from 4 floats a pixel, top row first. */
EAVES_API eaves_status eaves_image_write_exr(const float *rgba, uint32_t width, uint32_t height,
                                             const char *path, const eaves_job_def *job,
                                             eaves_error *error);

/* A picture or a layer of data, top row first. Give either bytes, for a PNG, or floats, for
 * an EXR. */
typedef struct eaves_layer_def {
    uint32_t struct_size;
    uint32_t width, height;
    /* 1 is grey, and the rest RGB: a missing third is 0, and a fourth is dropped. Default 4. */
    uint32_t channel_count;
    const uint8_t *bytes;
    const float *floats;
    const char *note;  /* ASCII, kept in the file under the key "eaves"; or NULL. */
    uint32_t is_exact; /* Floats are not cut to halves. */
    uint32_t reserved;
} eaves_layer_def;
EAVES_DECLARE_DEF(eaves_layer_def)

/* Any number of threads may call it at once. */
EAVES_API eaves_status eaves_layer_write(const eaves_layer_def *def, const char *path,
                                         const eaves_job_def *job, eaves_error *error);

/* The file forms of eaves_world_save_state and its kin. */
EAVES_API eaves_status eaves_world_write_state(const eaves_world *world, const char *path,
                                               const eaves_job_def *job, eaves_error *error);
EAVES_API eaves_status eaves_world_read_state(eaves_world *world, const char *path,
                                              const eaves_job_def *job, eaves_error *error);
EAVES_API eaves_status eaves_world_write_surface(const eaves_world *world, const char *path,
                                                 const eaves_job_def *job, eaves_error *error);
/* As eaves_world_create, with the file for its saved_surface. */
EAVES_API eaves_status eaves_world_read_surface(const eaves_scene *scene,
                                                const eaves_world_def *def, const char *path,
                                                const eaves_job_def *job, eaves_world **world,
                                                eaves_error *error);

typedef enum eaves_date_order {
    EAVES_DATES_UNKNOWN,
    EAVES_DATES_DMY,
    EAVES_DATES_MDY,
    EAVES_DATES_YMD
} eaves_date_order;

/* What settles a table that is ambiguous; any text may be NULL. Messages call each by the program's
 * option, which is given here. */
typedef struct eaves_weather_file_def {
    uint32_t struct_size;
    uint32_t date_order;   /* --date-order: an eaves_date_order. */
    uint32_t decimal_mark; /* --decimal-mark: '.' or ',', or 0 to go by the file. */
    uint32_t reserved;
    const char *units;   /* --weather-units, for columns that name none: "F,in,mph". */
    const char *columns; /* --weather-columns: "temperature=TT_TU,precipitation=R1". */
    const char *station; /* --station: the id or name of one of several. */
} eaves_weather_file_def;
EAVES_DECLARE_DEF(eaves_weather_file_def)

/* An EPW, a station's table or a timeline. Opaque; any number of threads may read it. */
typedef struct eaves_weather_record eaves_weather_record;

/* Totals and means are of what was recorded, before any gap was filled. */
typedef struct eaves_weather_record_info {
    uint32_t struct_size;
    uint32_t row_count, warning_count;
    uint32_t has_precipitation, has_dates;
    uint32_t ignores_year; /* Its dates are those of a typical year. */
    uint32_t repeats;      /* It is a whole such year, which starts again after its end. */
    uint32_t reserved;
    double duration_s;
    double precipitation_kg_m2;
    double mean_temperature_k, mean_relative_humidity;
} eaves_weather_record_info;
EAVES_DECLARE_DEF(eaves_weather_record_info)

/* Gaps are filled, and its warnings say with what. def may be NULL. */
EAVES_API eaves_status eaves_weather_record_load(const char *path,
                                                 const eaves_weather_file_def *def,
                                                 const eaves_job_def *job,
                                                 eaves_weather_record **record, eaves_error *error);
EAVES_API void eaves_weather_record_destroy(eaves_weather_record *record);
EAVES_API eaves_status eaves_weather_record_get_info(const eaves_weather_record *record,
                                                     eaves_weather_record_info *info,
                                                     eaves_error *error);
EAVES_API const char *eaves_weather_record_warning(const eaves_weather_record *record,
                                                   uint32_t index);

/* A row holds from *time_s until the next. Give each to eaves_world_plan_weather. */
EAVES_API eaves_status eaves_weather_record_get_row(const eaves_weather_record *record,
                                                    uint32_t index, double *time_s,
                                                    eaves_weather_def *def, eaves_error *error);

/* For a record with dates. The date is by the file's own clock; a year of 0 takes the first. */
EAVES_API eaves_status eaves_weather_record_find_date(const eaves_weather_record *record,
                                                      int32_t year, int32_t month, int32_t day,
                                                      double time_of_day_s, double *time_s,
                                                      eaves_error *error);
EAVES_API eaves_status eaves_weather_record_get_calendar(const eaves_weather_record *record,
                                                         double time_s, eaves_calendar_def *def,
                                                         eaves_error *error);

/* Its means, with its gaps filled. What the air deposits is as in "temperate". */
EAVES_API eaves_status eaves_weather_record_get_climate(const eaves_weather_record *record,
                                                        eaves_climate_def *def, eaves_error *error);

/* An output that the host, or a program that it starts, writes through a file descriptor. Opaque.
 * Keeping it puts it in the path's place; destroying it before that leaves nothing. */
typedef struct eaves_draft eaves_draft;
EAVES_API eaves_status eaves_draft_create(const char *path, const eaves_job_def *job,
                                          eaves_draft **draft, eaves_error *error);
/* The draft closes it. */
EAVES_API int eaves_draft_descriptor(const eaves_draft *draft);
EAVES_API eaves_status eaves_draft_keep(eaves_draft *draft, eaves_error *error);
EAVES_API void eaves_draft_destroy(eaves_draft *draft);

#endif
