/* Writes pictures and layers of data as PNG or EXR, and finds the notes that they carry. */
#include "base/def.h"
#include "io/exr.h"
#include "io/images.h"

#include <eaves/io.h>
#include <internal/utilities.h>

#include <stdlib.h>
#include <string.h>

#include <spng.h>

EA_DEFINE_DEF(eaves_layer_def, .channel_count = 4)

static const float LARGEST_HALF = 65504;

static ea_bytes encode_png(const eaves_layer_def *def)
{
    return ea_write_png(&(ea_png){.width = def->width,
                                  .height = def->height,
                                  .channel_count = def->channel_count == 1 ? 1 : 3,
                                  .note = def->note,
                                  .source = def->bytes,
                                  .source_channel_count = def->channel_count});
}

static ea_bytes encode_exr(const eaves_layer_def *def)
{
    const size_t count = (size_t)def->width * def->height;
    const uint32_t plane_count = def->channel_count == 1 ? 1 : 3;
    float *planes = calloc(plane_count * count, sizeof *planes);
    for (size_t plane = 0; planes && plane < plane_count && plane < def->channel_count; plane++) {
        for (size_t pixel = 0; pixel < count; pixel++) {
            const float value = def->floats[def->channel_count * pixel + plane];
            planes[plane * count + pixel] =
                !def->is_exact && value > LARGEST_HALF ? LARGEST_HALF : value;
        }
    }
    const ea_bytes encoded =
        planes ? ea_encode_exr((ea_exr){planes, def->width, def->height, plane_count, def->is_exact,
                                        EA_NOTE_KEY, def->note})
               : (ea_bytes){0};
    free(planes);
    return encoded;
}

eaves_status eaves_layer_write(const eaves_layer_def *their_def, const char *path,
                               const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job;
    eaves_layer_def def;
    if (!ea_job_begin(&job, job_def, error) ||
        !EA_READ_DEF(&job, eaves_layer_def, &def, their_def) ||
        !ea_check_range(&job, "the image's width", def.width, 1, EA_MOST_IMAGE_SIDE) ||
        !ea_check_range(&job, "the image's height", def.height, 1, EA_MOST_IMAGE_SIDE) ||
        !ea_check_range(&job, "channel_count", def.channel_count, 1, 4))
        return job.status;
    if (!path || !def.bytes == !def.floats || (def.bytes && def.channel_count == 2))
        return ea_refuse(&job,
                         "need a path and the image's pixels: floats, or 1, 3 or 4 bytes each");
    const ea_bytes encoded = def.bytes ? encode_png(&def) : encode_exr(&def);
    if (!encoded.at)
        ea_record_failure(&job, EAVES_ERROR_MEMORY, "out of memory encoding an image");
    else if (ea_report(&job, "writing", 0))
        ea_write_file(&job, path, &encoded, 1);
    free((void *)encoded.at);
    return job.status;
}

eaves_status eaves_image_write_png(const eaves_image_def *their_image, const char *path,
                                   const eaves_job_def *job_def, eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    eaves_image_def image;
    if (!EA_READ_DEF(&job, eaves_image_def, &image, their_image))
        return job.status;
    eaves_layer_def def = eaves_layer_def_default();
    def.width = image.width;
    def.height = image.height;
    def.bytes = image.rgba;
    return eaves_layer_write(&def, path, job_def, error);
}

eaves_status eaves_image_write_exr(const float *rgba, uint32_t width, uint32_t height,
                                   const char *path, const eaves_job_def *job_def,
                                   eaves_error *error)
{
    eaves_layer_def def = eaves_layer_def_default();
    def.width = width;
    def.height = height;
    def.floats = rgba;
    return eaves_layer_write(&def, path, job_def, error);
}

static bool is_whole_png_with(ea_bytes file, const char *note)
{
    static const char end[] = "\0\0\0\0IEND\xAE\x42\x60\x82";
    spng_ctx *context = spng_ctx_new(0);
    struct spng_text text;
    uint32_t count = 1;
    const bool has_note =
        context && file.count > sizeof end &&
        memcmp(file.at + file.count - (sizeof end - 1), end, sizeof end - 1) == 0 &&
        !spng_set_png_buffer(context, file.at, file.count) &&
        !spng_get_text(context, &text, &count) && count == 1 &&
        strcmp(text.keyword, EA_NOTE_KEY) == 0 && text.text && strcmp(text.text, note) == 0;
    spng_ctx_free(context);
    return has_note;
}

bool eaves_internal_layer_has_note(const char *path, const char *note)
{
    ea_job job;
    ea_job_begin(&job, NULL, NULL);
    ea_heap scratch = ea_heap_for(&job);
    ea_bytes file;
    const bool has_note =
        path && note && ea_read_file(&job, &scratch, path, &file) &&
        (ea_image_mime_type(file) ? is_whole_png_with(file, note)
                                  : ea_is_whole_exr_with(file, EA_NOTE_KEY, note));
    ea_heap_clear(&scratch);
    return has_note;
}
