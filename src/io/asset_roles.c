#include "io/asset_roles.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Unreal's prefixes, Godot's suffixes, and what Unity's users tend to write. */
static const char *const collider_globs[] = {"U[CBS][XP]_*",     "MCDCX_*",
                                             "*[-_$]colonly*",   "*[-_$]convcolonly*",
                                             "*[-_$]occonly*",   "*[-_$]navmesh*",
                                             "*[-_. ]collider",  "*[-_. ]collider[._0-9]*",
                                             "*[-_. ]collision", "*[-_. ]collision[._0-9]*",
                                             "collider",         "collision"};

static int collider_mark(const char *name)
{
    for (size_t i = 0; i < EA_COUNT(collider_globs); i++)
        if (fnmatch(collider_globs[i], name, FNM_CASEFOLD) == 0)
            return 1;
    return -1;
}

/* The number in "Rock_LOD2" or "lod1", or -1. */
static int detail_mark(const char *name)
{
    for (const char *at = name; (at = strcasestr(at, "lod")); at++) {
        const char *number = at + 3 + (at[3] == '_');
        const bool starts_word = at == name || !isalpha((unsigned char)at[-1]) || at[0] == 'L';
        if (starts_word && isdigit((unsigned char)*number))
            return (int)(strtol(number, NULL, 10) & 255);
    }
    return -1;
}

/* From the nearest name that bears one: the instance's, its mesh's, or a node's above it. */
static int mark_of(const eaves_scene *scene, const ea_instance *instance, int (*mark)(const char *))
{
    int found = mark(instance->node.name);
    found = found < 0 ? mark(scene->meshes.at[instance->mesh].name) : found;
    for (uint32_t node = instance->node.parent; found < 0 && node != EA_NONE;
         node = scene->nodes.at[node].parent)
        found = mark(scene->nodes.at[node].name);
    return found;
}

static bool is_named_after(const char *lower_name, const char *name)
{
    const size_t length = strlen(name);
    return length > 0 && strncmp(lower_name, name, length) == 0 &&
           strncasecmp(lower_name + length + strspn(lower_name + length, "_-. "), "lod", 3) == 0;
}

/* A file may hold a lower level alone, which is then all that there is to age. */
static bool has_plain_twin(const eaves_scene *scene, const ea_instance *lower)
{
    for (size_t i = 0; i < scene->instances.count; i++)
        if (is_named_after(lower->node.name, scene->instances.at[i].node.name))
            return true;
    return false;
}

bool ea_find_asset_roles(ea_job *job, eaves_scene *scene)
{
    ea_instance *const end = scene->instances.at + scene->instances.count;
    size_t collider_count = 0;
    size_t lower_count = 0;
    int first_level = 256;
    for (const ea_instance *instance = scene->instances.at; instance < end; instance++) {
        const int level = mark_of(scene, instance, detail_mark);
        first_level = level >= 0 && level < first_level ? level : first_level;
        collider_count += mark_of(scene, instance, collider_mark) > 0;
    }
    if (collider_count == scene->instances.count)
        return true;
    for (ea_instance *instance = scene->instances.at; instance < end; instance++) {
        const int level = mark_of(scene, instance, detail_mark);
        if (mark_of(scene, instance, collider_mark) > 0)
            instance->role = EAVES_ROLE_HIDDEN;
        else if (level > first_level || (level > 0 && has_plain_twin(scene, instance)))
            instance->role = EAVES_ROLE_LOWER_DETAIL;
        lower_count += instance->role == EAVES_ROLE_LOWER_DETAIL;
    }
    return collider_count + lower_count == 0 ||
           eaves_internal_warn(
               job, scene,
               "by their names, %zu objects are colliders, which are left alone, and "
               "%zu are lower levels of detail, which inherit their age",
               collider_count, lower_count);
}
