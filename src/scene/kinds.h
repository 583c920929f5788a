/* Material kinds: what a surface is made of, as rows of a table. */
#ifndef EA_SCENE_KINDS_H
#define EA_SCENE_KINDS_H

#include "base/heap.h"
#include "laws/balance.h"

#include <eaves/scene.h>

typedef struct ea_kind {
    const char *name;
    const char *keywords;   /* Words in a material's or object's name that suggest it. */
    const char *metal;      /* What corrodes, or NULL. */
    float paint_life_years; /* In the open; 0 is bare. */
    ea_soaking soaking;
    float manning_n;
    float relief_m;   /* The depth of the hollows that level ground of it has. */
    float porosity;   /* 0 to 1: how far it darkens when wet, and holds stains. */
    float run_m;      /* How far a trickle gets, on average, before it soaks in or dries. */
    float fertility;  /* 0 to 1, for moss. */
    float permanence; /* 0 for what renews itself and so gathers no age. */
    float cell_scale; /* Coarser cells where fine ones would not show. */
    ea_vec3 color;    /* The look of a surface that brings none. */
    float metallic, roughness;
    const char *like; /* The built-in kind whose rules it follows too, or NULL. */
} ea_kind;

typedef struct ea_kinds {
    const ea_kind *at;
    uint32_t count;
} ea_kinds;

ea_kinds ea_built_in_kinds(void);
/* As the last row. */
bool ea_add_kind(ea_job *job, ea_heap *heap, const eaves_kind_def *def, ea_kinds *kinds);
bool ea_find_kind(ea_job *job, ea_kinds kinds, const char *name, uint32_t *index);

/* EA_NONE if no word of the name suggests a kind. */
uint32_t ea_kind_from_name(ea_kinds kinds, const char *name);
uint32_t ea_kind_from_look(ea_kinds kinds, ea_vec3 color, float alpha, float metallic,
                           float roughness);

#endif
