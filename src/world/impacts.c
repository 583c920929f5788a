/* Cuts what a step deposited into impacts. They only describe it: the water has it already. */
#include "base/job.h"
#include "world/world.h"

typedef struct lister {
    const eaves_world *world, *body;
    const ea_mover *mover;
    uint32_t first_cell;
    eaves_impact_fn *visit;
    void *user;
} lister;

/* As pictures have it: by the cell's number in the whole world, and on a mover at rest. */
static ea_vec3 offset_in_cell(const lister *list, uint32_t cell, uint32_t number)
{
    const ea_surface *rest = list->mover ? &list->mover->rest : &list->body->surface;
    const ea_vec3 offset = ea_impact_offset(list->first_cell + cell, number, rest->normals[cell]);
    return list->mover ? ea_affine_vector(&list->mover->turn, offset) : offset;
}

/* before_kg_m2 is what the cell had received when this began to land. */
static void cut(const lister *list, uint32_t cell, double before_kg_m2, double kg_m2, bool is_snow)
{
    const ea_surface *surface = &list->body->surface;
    const ea_forcing *forcing = &list->world->last_forcing;
    const ea_vec3 velocity = is_snow ? forcing->snow_velocity_m_s : forcing->rain_velocity_m_s;
    const double per_kg_m2 =
        ea_impacts_per_kg_m2(surface->areas_m2[cell]) / (double)EA_IMPACT_UNITS;
    const double first =
        fmax(before_kg_m2, 0) * per_kg_m2 + ea_impact_phase(cell) / (double)EA_IMPACT_UNITS;
    const double span = kg_m2 * per_kg_m2;
    const double step_s = list->body->last_forcing.step_s;
    const double start_s =
        ea_seconds(list->mover ? list->world->movers.committed : list->world->committed) - step_s;
    for (uint64_t number = (uint64_t)first + 1; span > 0 && (double)(number - 1) - first < span;
         number++) {
        const double lands = (double)number - first;
        const ea_vec3 point =
            ea_madd(surface->positions[cell], offset_in_cell(list, cell, (uint32_t)number),
                    ea_cell_size_m(surface, cell));
        eaves_impact impact = {.struct_size = sizeof impact,
                               .cell = list->first_cell + cell,
                               .number = number,
                               .time_s = start_s + step_s * lands / span,
                               .mass_kg = (fmin(lands, span) - fmax(lands - 1, 0)) / per_kg_m2 *
                                          surface->areas_m2[cell],
                               .velocity_m_s = {velocity.x, velocity.y, velocity.z},
                               .is_snow = is_snow};
        ea_to_world(&list->world->placement,
                    list->mover ? ea_affine_point(&list->mover->to_parent, point) : point,
                    impact.position_m);
        list->visit(list->user, &impact);
    }
}

eaves_status eaves_world_list_impacts(const eaves_world *world, eaves_impact_fn *visit, void *user,
                                      eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!world || !visit)
        return ea_refuse(&job, "need a world and a function to give the impacts to");
    lister list = {.world = world, .visit = visit, .user = user};
    for (size_t index = 0; index < ea_body_count(world); index++) {
        const eaves_world *body = list.body = ea_body(world, index);
        list.mover = ea_body_mover(world, index);
        for (uint32_t cell = 0; cell < body->surface.cell_count; cell++) {
            const double step_s = body->last_forcing.step_s;
            const double snow_kg_m2 =
                step_s * ea_caught_kg_m2_s(&body->last_forcing, &body->last_shelters,
                                           &body->surface, cell, true);
            const double rain_kg_m2 =
                step_s * ea_caught_kg_m2_s(&body->last_forcing, &body->last_shelters,
                                           &body->surface, cell, false);
            cut(&list, cell, body->water.received_kg_m2[cell] - rain_kg_m2 - snow_kg_m2, snow_kg_m2,
                true);
            cut(&list, cell, body->water.received_kg_m2[cell] - rain_kg_m2, rain_kg_m2, false);
        }
        list.first_cell += body->surface.cell_count;
    }
    return EAVES_OK;
}
