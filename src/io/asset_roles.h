/* Tells a game asset's colliders and lower levels of detail by their names. */
#ifndef EA_IO_ASSET_ROLES_H
#define EA_IO_ASSET_ROLES_H

#include "scene/scene.h"

/* Sets the roles, and warns of how many it found. */
bool ea_find_asset_roles(ea_job *job, eaves_scene *scene);

#endif
