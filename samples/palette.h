/* The samples' materials. */
#ifndef SAMPLES_PALETTE_H
#define SAMPLES_PALETTE_H

#include "builder.h"
#include "patterns.h"

typedef struct palette {
    eaves_material_id paving, brick, plaster, stone, clay, timber, bark;
    eaves_material_id white_paint, blue_paint, steel, black_steel, copper, zinc;
    eaves_material_id glass, lit_glass, lamp, soil, leaves;
} palette;

palette add_palette(builder *build);

typedef struct street_palette {
    palette common;
    eaves_material_id asphalt, road_paint, flags, slate, canvas, floorboards, books;
    eaves_material_id car_paint, rubber, globe, head_lamp, tail_lamp;
} street_palette;

street_palette add_street_palette(builder *build);

/* scale multiplies the pattern's size. */
eaves_material_id add_patterned_material(builder *build, const char *name, const char *kind,
                                         const pattern *source, float scale);

#endif
