/* Substances, metals and the reactions that make one from the other, as rows of tables. */
#ifndef EA_AGEING_CHEMISTRY_H
#define EA_AGEING_CHEMISTRY_H

#include "laws/corrosion.h"
#include "laws/look.h"

/* In the order that they are layered, lowest first. */
typedef struct ea_substance {
    const char *name;
    const char *mask;    /* What a probe reports it as, or NULL. */
    float cover_kg_m2;   /* Hides 1 - 1/e of what is beneath. */
    float wash_per_year; /* Off an open, level face under 800 mm of rain a year. */
    float travel_m;      /* How far a trickle carries it on a porous face; 0 if it never moves. */
    ea_layer layer;
} ea_substance;

typedef struct ea_metal {
    const char *name;
    ea_dose_response law;
} ea_metal;

typedef enum ea_cause {
    EA_CAUSE_METAL_LOSS, /* yield is in kg/m2 for each micrometre. */
    EA_CAUSE_DUST,       /* yield is the share of the climate's dust that stays. */
    EA_CAUSE_DAMP_SHADE  /* yield is in kg/m2 a year, at best. */
} ea_cause;

typedef struct ea_reaction {
    const char *metal; /* For EA_CAUSE_METAL_LOSS. */
    const char *substance;
    ea_cause cause;
    float yield;
    float wetness_power; /* The yield falls off in dry places as wetness to this power. */
    float runoff_share;  /* Goes straight into the water, where there is any. */
} ea_reaction;

typedef struct ea_chemistry {
    const ea_substance *substances;
    const ea_metal *metals;
    const ea_reaction *reactions;
    uint32_t substance_count, metal_count, reaction_count;
} ea_chemistry;

ea_chemistry ea_built_in_chemistry(void);

/* EA_NONE if there is none of that name, or name is NULL. */
uint32_t ea_find_substance(const ea_chemistry *chemistry, const char *name);
uint32_t ea_find_metal(const ea_chemistry *chemistry, const char *name);

#endif
