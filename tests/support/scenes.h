/* Small scenes and worlds, made and read with failures asserted. */
#ifndef TESTS_SCENES_H
#define TESTS_SCENES_H

#include "shapes.h"
#include "support/check.h"

typedef struct stage {
    builder build;
    eaves_scene *scene;
    eaves_world *world;
    double step_s; /* Of the next world. */
} stage;

stage begin_stage(void);
void end_stage(stage *set);

/* Each adds an object of its own, named after its kind. */
void use_kind(stage *set, const char *kind);
void put_floor(stage *set, const char *kind, float side_m);
void put_sheet(stage *set, const char *kind, vec start, vec across, vec up);
void put_box(stage *set, const char *kind, vec low, vec high);

eaves_texture_id add_picture(const stage *set, uint32_t width, uint32_t height, const uint8_t *rgba,
                             bool is_nearest);

/* A 10 by 10 m floor. A roof covers x from -4 to 0 and z from -2 to 2, sloping from 3 m to 2. */
stage begin_shelter(const char *floor_kind);
/* A steel bracket and a copper one on a concrete wall that faces west, into the usual wind. */
stage begin_brackets(void);

/* cell_m of 0 varies the density. Any earlier world is destroyed. */
void make_world(stage *set, float cell_m, const eaves_job_def *job);
void age_world(const stage *set, double years, uint64_t ton_count, const eaves_job_def *job);
void stand_in(const stage *set, const eaves_weather_def *weather, double duration_s,
              const eaves_job_def *job);

/* Five glass boxes pushed into each other, round this space. */
void put_tank(stage *set, vec low, vec high, float wall_m);
eaves_source_id pour_at(const stage *set, vec point, float kg_s);
void drain_at(const stage *set, vec point);
void wait_for(const stage *set, double duration_s);

/* Whether the stores add up to what came, within a share of it. */
bool is_closed(eaves_ledger ledger, double tolerance);
void assert_closed(const stage *set);

eaves_weather_def calm_rain(float mm_h);
eaves_weather_def preset_weather(const char *name);

eaves_probe probe_at(const stage *set, vec point, double radius_m);
uint32_t substance_index(const stage *set, const char *name);
eaves_ledger ledger_of(const stage *set);
eaves_world_info world_info_of(const stage *set);
eaves_scene_info scene_info_of(const eaves_scene *scene);

#endif
