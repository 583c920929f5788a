/* A world: a scene's surface sampled into cells, with the water and the age that they hold. */
#ifndef EAVES_WORLD_H
#define EAVES_WORLD_H

#include <eaves/ageing.h>
#include <eaves/scene.h>
#include <eaves/weather.h>

/* Opaque. Change it from one thread at a time; any number may call its const functions. */
typedef struct eaves_world eaves_world;

typedef struct eaves_world_def {
    uint32_t struct_size;
    uint32_t cell_budget;    /* About the most cells that varying density uses. Default 1M. */
    uint32_t has_even_cells; /* Non-zero uses cell_size_m everywhere, whatever the budget. */
    float cell_size_m;       /* Default 0.05. */
    uint64_t seed;           /* Default 1. */
    double step_s;           /* The grid that steps fall on. Default 1. */
    /* From eaves_world_save_surface, in place of the build; or NULL. It is copied. One that another
     * release saved gives EAVES_ERROR_VERSION. */
    const void *saved_surface;
    uint64_t saved_surface_size;
} eaves_world_def;
EAVES_DECLARE_DEF(eaves_world_def)

typedef struct eaves_ageing_def {
    uint32_t struct_size;
    uint32_t iteration_count; /* At least this many. Default 6. */
    double duration_s;        /* Default 0. */
    uint64_t ton_count;       /* In the whole call. More means less noise, not more age. */
} eaves_ageing_def;
EAVES_DECLARE_DEF(eaves_ageing_def)

typedef struct eaves_source_id {
    uint32_t index1, generation;
} eaves_source_id;

typedef struct eaves_source_def {
    uint32_t struct_size;
    float flow_kg_s;
    double position_m[3];
} eaves_source_def;
EAVES_DECLARE_DEF(eaves_source_def)

typedef struct eaves_drain_def {
    uint32_t struct_size;
    float radius_m; /* Default 0.15. */
    double position_m[3];
} eaves_drain_def;
EAVES_DECLARE_DEF(eaves_drain_def)

/* Rain or snow over one place, on top of the weather's. It reaches a surface only after its fall
 * from the cloud, and slants as the rest does, but its footprint does not drift. */
typedef struct eaves_shower_def {
    uint32_t struct_size;
    float flux_kg_m2_s;
    double cloud_m[3]; /* The middle of its base. Default (0, 50, 0). */
    float radius_m;    /* Where it is at half strength. Default 10. */
    float edge_m;      /* That it fades over. Default 4. */
    double delay_s;    /* From the clock's present time. */
    double duration_s; /* Default: until eaves_world_stop_showers. */
    uint32_t is_snow;
    uint32_t reserved;
} eaves_shower_def;
EAVES_DECLARE_DEF(eaves_shower_def)

/* What lands on each cell is cut into impacts of about 60 mg, numbered from the start of time.
 * It is the library's, and may grow at its end. */
typedef struct eaves_impact {
    uint32_t struct_size;
    uint32_t cell;
    uint64_t number;
    double time_s;  /* When it is whole, and splashes; after the step, if the next completes it. */
    double mass_kg; /* The part of it that this step brought. */
    double position_m[3];
    float velocity_m_s[3];
    uint32_t is_snow;
} eaves_impact;
typedef void eaves_impact_fn(void *user, const eaves_impact *impact);

/* fallen + sourced = liquid + absorbed + snow + evaporated + drained + residual. */
typedef struct eaves_ledger {
    uint32_t struct_size;
    uint32_t reserved;
    double fallen_kg; /* Taken from the forcing, not from the stores. */
    double liquid_kg, absorbed_kg, snow_kg, evaporated_kg;
    double drained_kg; /* Has left the scene. */
    double sourced_kg;
    double residual_kg;
} eaves_ledger;
EAVES_DECLARE_DEF(eaves_ledger)

/* made = held + lost. */
typedef struct eaves_substance_ledger {
    uint32_t struct_size;
    uint32_t reserved;
    double made_kg; /* With what emitters brought to the surface. */
    double held_kg;
    double lost_kg; /* Washed out of the scene, or decayed. */
    double mean_cover;
} eaves_substance_ledger;
EAVES_DECLARE_DEF(eaves_substance_ledger)

typedef struct eaves_world_info {
    uint32_t struct_size;
    uint32_t cell_count;
    double area_m2; /* Each triangle once, buried or not. */
    double time_s;
    double committed_time_s; /* What the water stands for: at most a step earlier. */
    double age_s;
    uint64_t ton_count, interaction_count, ray_count; /* Of all ageing so far. */
    double detail_min_m[3], detail_max_m[3];          /* The scene less its empty ground. */
    uint32_t source_count;
    uint32_t shower_count; /* With those that have ended, until others need their room. */
} eaves_world_info;
EAVES_DECLARE_DEF(eaves_world_info)

enum { EAVES_MOST_COVERS = 64 };

/* The state of a patch of surface, averaged by area. Masks run from 0 to 1. */
typedef struct eaves_probe {
    uint32_t struct_size;
    uint32_t cell_count;
    const char *kind;     /* Borrowed from the scene. */
    double position_m[3]; /* Of the nearest surface point, or of the cell. */
    double normal[3];
    double area_m2;
    double cell_size_m;    /* The root of the mean cell area. */
    double received_kg_m2; /* Straight from the sky, per true area. */
    double wetness;
    double water_depth_m;
    double snow_kg_m2, snow_depth_m;
    double corrosion_m; /* Metal lost. */
    double dirt, rust, patina, moss;
    double covers[EAVES_MOST_COVERS]; /* In the order of eaves_scene_substance_name; then 0. */
} eaves_probe;
EAVES_DECLARE_DEF(eaves_probe)

/* The front is the side from which a triangle winds counter-clockwise in its mesh. */
typedef enum eaves_side { EAVES_SIDE_FRONT, EAVES_SIDE_BACK } eaves_side;

/* The cells under a point. Weights sum to 1. None lie inside a solid, under a cover that touches
 * them, or on a triangle without area. */
typedef struct eaves_cell_blend {
    uint32_t count;
    uint32_t cells[4];
    float weights[4];
} eaves_cell_blend;

/* Questions at many points. Each answer is an array of `count`, or NULL if it is not wanted. */
typedef struct eaves_query_def {
    uint32_t struct_size;
    uint32_t count;
    const double *points_m; /* 3 a point. */
    /* Of the ground up to reach_m below the point, or a tenth of that above; 0 if there is none. */
    float *wetness, *water_depth_m, *snow_depth_m;
    float *shelter;  /* 1 if what is falling cannot reach the point, and otherwise 0. */
    float *wind_m_s; /* 3 a point: with its gust, and slackened behind obstacles. */
    float reach_m;   /* Default 0.5. */
    uint32_t reserved;
} eaves_query_def;
EAVES_DECLARE_DEF(eaves_query_def)

/* What drives the water at one place and time. Showers are in it, and shelter is not. */
typedef struct eaves_forcing {
    uint32_t struct_size;
    float rain_kg_m2_s, snow_kg_m2_s;
    float wind_m_s[3]; /* With its gust. */
    float air_temperature_k, relative_humidity, cloud_cover;
    float sunward[3];
} eaves_forcing;
EAVES_DECLARE_DEF(eaves_forcing)

/* Builds the surface. def may be NULL. The world borrows the scene. */
EAVES_API eaves_status eaves_world_create(const eaves_scene *scene, const eaves_world_def *def,
                                          const eaves_job_def *job, eaves_world **world,
                                          eaves_error *error);
EAVES_API void eaves_world_destroy(eaves_world *world);

/* Ages the surface further; a later call in the same climate is quicker. climate may be NULL.
 * Failure changes nothing. */
EAVES_API eaves_status eaves_world_age(eaves_world *world, const eaves_ageing_def *def,
                                       const eaves_climate_def *climate, const eaves_job_def *job,
                                       eaves_error *error);

/* Takes the age of another world of the same scene, cells and moving objects, and keeps its own
 * water. So a twin can age on another thread while this one is drawn. Failure changes nothing. */
EAVES_API eaves_status eaves_world_copy_age(eaves_world *world, const eaves_world *from,
                                            eaves_error *error);

/* Holds from the clock's present time on, in place of all planned. Failure changes nothing. */
EAVES_API eaves_status eaves_world_set_weather(eaves_world *world, const eaves_weather_def *def,
                                               eaves_error *error);

/* The same, from delay_s after the present. Earlier plans stand, so a timeline is added
 * in order. */
EAVES_API eaves_status eaves_world_plan_weather(eaves_world *world, double delay_s,
                                                const eaves_weather_def *def, eaves_error *error);

EAVES_API eaves_status eaves_world_set_calendar(eaves_world *world, const eaves_calendar_def *def,
                                                eaves_error *error);

/* At the clock's present time, even within a blend. Precipitation comes as rain and snow. */
EAVES_API eaves_status eaves_world_get_weather(const eaves_world *world, eaves_weather_def *weather,
                                               eaves_error *error);
EAVES_API eaves_status eaves_world_get_calendar(const eaves_world *world,
                                                eaves_calendar_def *calendar, eaves_error *error);

/* Changes the grid that steps fall on: long ones to catch up on hours, and then a frame's. */
EAVES_API eaves_status eaves_world_set_step(eaves_world *world, double step_s, eaves_error *error);

/* Up to 8 may be planned or falling at a time. */
EAVES_API eaves_status eaves_world_add_shower(eaves_world *world, const eaves_shower_def *def,
                                              eaves_error *error);
/* Ends the showers, falling or planned, whose radius covers the point from above or below; all of
 * them if that is NULL. What has left the cloud still lands. */
EAVES_API eaves_status eaves_world_stop_showers(eaves_world *world, const double point_m[3],
                                                eaves_error *error);
/* index is below eaves_world_info's shower_count. delay_s is negative once it has begun. */
EAVES_API eaves_status eaves_world_get_shower(const eaves_world *world, uint32_t index,
                                              eaves_shower_def *def, eaves_error *error);

/* The artist's dial, from 0 to 1, which wets all that faces up under open sky. It changes pictures
 * and bakes, and is no part of the state. Eased, it rises over seconds and falls over a minute. */
EAVES_API eaves_status eaves_world_set_wetness(eaves_world *world, float wetness, bool eases,
                                               const eaves_job_def *job, eaves_error *error);

/* A source pours onto the surface under it, from the last committed step on. id may be NULL. */
EAVES_API eaves_status eaves_world_add_source(eaves_world *world, const eaves_source_def *def,
                                              eaves_source_id *id, eaves_error *error);
EAVES_API eaves_status eaves_world_set_source_flow(eaves_world *world, eaves_source_id source,
                                                   float flow_kg_s, eaves_error *error);
/* In the order that they were added, up to eaves_world_info's source_count. id may be NULL. */
EAVES_API eaves_status eaves_world_get_source(const eaves_world *world, uint32_t index,
                                              eaves_source_def *def, eaves_source_id *id,
                                              eaves_error *error);

/* All water that reaches a drain leaves the scene. It finds the routes again, which takes
 * a moment. Only restoring an earlier state takes a drain away. */
EAVES_API eaves_status eaves_world_add_drain(eaves_world *world, const eaves_drain_def *def,
                                             const eaves_job_def *job, eaves_error *error);

/* Moving objects. A transform is to the world, and holds from the last committed step on. Each
 * keeps its own water, snow and age, shelters what is behind it, and drips on what is below.
 *
 * Adds an instance of one of the scene's meshes, dry and new, with the materials of the scene's
 * first instance of it. Only its own surface is built. id may be NULL. */
EAVES_API eaves_status eaves_world_add_instance(eaves_world *world, eaves_mesh_id mesh,
                                                const double transform[16],
                                                const eaves_job_def *job, eaves_instance_id *id,
                                                eaves_error *error);
/* For an added instance, or one with EAVES_ROLE_MOVABLE. It must keep its size and shape. A tilt
 * of 2 degrees makes its next step find its routes again. */
EAVES_API eaves_status eaves_world_move_instance(eaves_world *world, eaves_instance_id instance,
                                                 const double transform[16], eaves_error *error);
/* What it held counts as drained. Adding or removing renumbers the cells of moving objects. */
EAVES_API eaves_status eaves_world_remove_instance(eaves_world *world, eaves_instance_id instance,
                                                   eaves_error *error);

/* Moves the clock and takes each step of the grid that it passes, so the state does not depend on
 * how time is divided among calls. After a failure the clock stands at the last whole step. */
EAVES_API eaves_status eaves_world_advance(eaves_world *world, double duration_s,
                                           const eaves_job_def *job, eaves_error *error);

/* Takes the short step from the grid to the clock, so that the ledger covers all time passed. */
EAVES_API eaves_status eaves_world_flush(eaves_world *world, const eaves_job_def *job,
                                         eaves_error *error);

EAVES_API eaves_status eaves_world_get_info(const eaves_world *world, eaves_world_info *info,
                                            eaves_error *error);
EAVES_API eaves_status eaves_world_get_ledger(const eaves_world *world, eaves_ledger *ledger,
                                              eaves_error *error);

/* As planned for delay_s after the present. */
EAVES_API eaves_status eaves_world_get_forcing(const eaves_world *world, const double point_m[3],
                                               double delay_s, eaves_forcing *forcing,
                                               eaves_error *error);

/* substance is an index of eaves_scene_substance_name. */
EAVES_API eaves_status eaves_world_get_substance_ledger(const eaves_world *world,
                                                        uint32_t substance,
                                                        eaves_substance_ledger *ledger,
                                                        eaves_error *error);

/* Of the clock and of every cell's water and age. It may differ between releases. */
EAVES_API uint64_t eaves_world_state_hash(const eaves_world *world);

/* Averages the cells within radius_m of the surface point nearest to point_m, on the side that
 * faces point_m; on a tie the open side, then the upper. A radius of 0 reads the one cell there. */
EAVES_API eaves_status eaves_world_probe(const eaves_world *world, const double point_m[3],
                                         double radius_m, eaves_probe *probe, eaves_error *error);

/* How far the first surface is along a ray, moving objects included; INFINITY if there is none. */
EAVES_API eaves_status eaves_world_cast_ray(const eaves_world *world, const double origin_m[3],
                                            const double direction[3], double *distance_m,
                                            eaves_error *error);

/* Of the last step, whose fallen mass and momentum they sum to. */
EAVES_API eaves_status eaves_world_list_impacts(const eaves_world *world, eaves_impact_fn *visit,
                                                void *user, eaves_error *error);

/* Cheap enough for every footstep and tyre in every frame. Allocates nothing. */
EAVES_API eaves_status eaves_world_query(const eaves_world *world, const eaves_query_def *def,
                                         eaves_error *error);

/* Each sets *size, and fills the buffer unless that is NULL. The state is the clock, calendar,
 * planned weather, showers, sources, drains, moving objects, water, snow and age, but not
 * the step. */
EAVES_API eaves_status eaves_world_save_state(const eaves_world *world, void *buffer,
                                              size_t capacity, size_t *size, eaves_error *error);
EAVES_API eaves_status eaves_world_save_surface(const eaves_world *world, void *buffer,
                                                size_t capacity, size_t *size, eaves_error *error);

/* A state that lay on other cells of this scene is carried over, with its totals kept. One that is
 * damaged, or of another scene, place or seed, is refused. Failure changes nothing. The ids of the
 * state's sources and moving objects hold; those of any added since are refused from then on. */
EAVES_API eaves_status eaves_world_restore_state(eaves_world *world, const void *bytes, size_t size,
                                                 const eaves_job_def *job, eaves_error *error);

/* The cells at (1 - u - v) p0 + u p1 + v p2 of one of the host's own triangles. Constant time. */
EAVES_API eaves_status eaves_world_find_cells(const eaves_world *world, eaves_instance_id instance,
                                              uint32_t triangle, float u, float v, eaves_side side,
                                              eaves_cell_blend *blend, eaves_error *error);

/* Cells are numbered from 0 up to eaves_world_info's cell_count. */
EAVES_API eaves_status eaves_world_probe_cell(const eaves_world *world, uint32_t cell,
                                              eaves_probe *probe, eaves_error *error);

#endif
