/* Writes water.json, a point a line, with the fewest digits that read back exactly. */
#include "io/files.h"
#include "io/plain_numbers.h"

#include <eaves/io.h>

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    ea_job *job;
    ea_heap heap;
    EA_LIST(uint8_t) text;
} writer;

static void put(writer *out, const char *text)
{
    const size_t length = strlen(text);
    if (!ea_ok(out->job) || !EA_RESERVE(out->job, &out->heap, out->text, length + 1))
        return;
    memcpy(out->text.at + out->text.count, text, length + 1);
    out->text.count += length;
}

static void put_double(writer *out, const char *before, double value)
{
    char text[32];
    int digits = DBL_DIG;
    do
        snprintf(text, sizeof text, "%.*g", digits, value);
    while (digits++ < DBL_DECIMAL_DIG && strtod(text, NULL) != value);
    put(out, before);
    put(out, text);
}

static void put_float(writer *out, const char *before, float value)
{
    char text[32];
    int digits = FLT_DIG;
    do
        snprintf(text, sizeof text, "%.*g", digits, value);
    while (digits++ < FLT_DECIMAL_DIG && (float)strtod(text, NULL) != value);
    put(out, before);
    put(out, text);
}

static void put_id(writer *out, const char *before, uint32_t id)
{
    char text[16];
    snprintf(text, sizeof text, "%u", id);
    put(out, before);
    put(out, id == EAVES_NO_ID ? "null" : text);
}

static void put_reach(writer *out, const eaves_reach *reach)
{
    put_id(out, "\n  {\"id\": ", reach->id);
    put_id(out, ", \"downstream\": ", reach->downstream);
    put_id(out, ", \"lake\": ", reach->lake);
    put(out, ", \"points\": [");
    for (uint32_t i = 0; i < reach->point_count; i++) {
        const eaves_river_point *point = &reach->points[i];
        put(out, i ? "," : "");
        put_double(out, "\n   {\"position\": [", point->position_m[0]);
        put_double(out, ", ", point->position_m[1]);
        put_double(out, ", ", point->position_m[2]);
        put_float(out, "], \"width_m\": ", point->width_m);
        put_float(out, ", \"depth_m\": ", point->depth_m);
        put_float(out, ", \"speed_m_s\": ", point->speed_m_s);
        put_double(out, ", \"discharge_m3_s\": ", point->discharge_m3_s);
        put(out, ", \"kind\": \"");
        put(out, eaves_water_kind_name(point->kind));
        put(out, "\"}");
    }
    put(out, "]}");
}

static void put_lake(writer *out, const eaves_lake *lake)
{
    put_id(out, "\n  {\"id\": ", lake->id);
    put_double(out, ", \"level_m\": ", lake->level_m);
    put_double(out, ", \"area_m2\": ", lake->area_m2);
    put_double(out, ", \"volume_m3\": ", lake->volume_m3);
    put_id(out, ", \"outlet\": ", lake->outlet);
    put(out, ", \"outline\": [");
    for (size_t i = 0; i < lake->outline_count; i++) {
        put_double(out, i ? ",\n   [" : "\n   [", lake->outline_m[2 * i]);
        put_double(out, ", ", lake->outline_m[2 * i + 1]);
        put(out, "]");
    }
    put(out, "]}");
}

static void put_rivers(writer *out, const eaves_rivers_def *all)
{
    put_double(out, "{\"format\": 1,\n \"inflow_m3_s\": ", all->inflow_m3_s);
    put_double(out, ",\n \"outflow_m3_s\": ", all->outflow_m3_s);
    put(out, ",\n \"reaches\": [");
    for (uint32_t i = 0; i < all->reach_count && ea_ok(out->job); i++) {
        put(out, i ? "," : "");
        put_reach(out, &all->reaches[i]);
    }
    put(out, "],\n \"lakes\": [");
    for (uint32_t i = 0; i < all->lake_count && ea_ok(out->job); i++) {
        put(out, i ? "," : "");
        put_lake(out, &all->lakes[i]);
    }
    put(out, "]}\n");
}

eaves_status eaves_rivers_write(const eaves_rivers *rivers, const char *path,
                                const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    eaves_rivers_def all = eaves_rivers_def_default();
    if (!ea_job_begin(&job, job_def, error))
        return job.status;
    if (!rivers || !path)
        return ea_refuse(&job, "need rivers and a path");
    if (!ea_adopt(&job, eaves_rivers_get(rivers, &all, error)) || !ea_report(&job, "writing", 0))
        return job.status;
    writer out = {.job = &job, .heap = ea_heap_for(&job)};
    const locale_t hosts = ea_begin_plain_numbers(&job);
    put_rivers(&out, &all);
    ea_end_plain_numbers(hosts);
    if (ea_ok(&job))
        ea_write_file(&job, path, &(ea_bytes){out.text.at, out.text.count}, 1);
    ea_heap_clear(&out.heap);
    return job.status;
}
