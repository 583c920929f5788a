/* The built-in scenes, made by code through the public API. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include <eaves/land.h>

/* Its keys, an eye and a target each, are evenly spaced in time. */
typedef struct flight {
    const char *name;
    size_t key_count;
    double keys_m[6][6];
} flight;

typedef struct sample {
    const char *name;
    eaves_status (*add_to)(eaves_scene *scene, eaves_instance_id *vehicle, eaves_error *error);
    /* A landscape has these in place of add_to. */
    eaves_status (*make_land)(const eaves_job_def *job, eaves_terrain **terrain,
                              eaves_rivers **rivers, eaves_error *error);
    eaves_status (*furnish)(eaves_scene *scene, const eaves_terrain *carved, eaves_error *error);
    double eye_m[3], target_m[3];
    /* Its vehicle, unless drive_s is 0, drives for the last of the duration to where it was made.
     */
    double drive_s, velocity_m_s[3];
    const double (*drains_m)[3];
    uint32_t drain_count;
    flight flights[3]; /* Up to one with no name. */
} sample;

/* NULL if there is none of that name. */
const sample *find_sample(const char *name);

eaves_status add_courtyard(eaves_scene *scene, eaves_error *error);

enum { STREET_DRAINS = 4 };
extern const double street_drains_m[STREET_DRAINS][3];
eaves_status add_street(eaves_scene *scene, eaves_instance_id *vehicle, eaves_error *error);

eaves_status make_valley(const eaves_job_def *job, eaves_terrain **terrain, eaves_rivers **rivers,
                         eaves_error *error);
eaves_status furnish_valley(eaves_scene *scene, const eaves_terrain *carved, eaves_error *error);

typedef struct disc {
    float x_m, z_m, radius_m;
} disc;

/* Trees stand where the ground is wooded, each in a place that depends on nothing else here. */
typedef struct planting {
    disc within; /* They thin out toward its rim. */
    disc dead, cleared;
} planting;

eaves_status plant_woods(eaves_scene *scene, const eaves_terrain *terrain, planting plan,
                         eaves_error *error);

typedef struct paved_yard {
    bool has_park; /* Asked for; and then, whether the paving leaves room for one. */
    double middle_m[3];
    float half_m, scale;
} paved_yard;

/* Paving under the scene's lowest point, three times its size, with scenery beyond. It reaches to
 * the eye, if one is given. */
eaves_status add_ground(eaves_scene *scene, const double *eye_m, paved_yard *yard,
                        eaves_error *error);
eaves_status add_park(eaves_scene *scene, const paved_yard *yard, eaves_error *error);

#endif
