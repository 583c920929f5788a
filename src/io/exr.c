#include "io/exr.h"

#include "io/images.h"

#include <eaves/io.h>

#include <math.h>
#include <stdlib.h>

#include <tinyexr.h>

static const float LARGEST_HALF = 65504;

ea_bytes ea_encode_exr(const float *values, uint32_t width, uint32_t height, uint32_t plane_count)
{
    /* A file lists its channels alphabetically, which is RGBA backward. */
    EXRChannelInfo channels[4] = {0};
    unsigned char *images[4];
    int given_types[4];
    int stored_types[4];
    for (uint32_t i = 0; i < plane_count; i++) {
        const size_t plane = plane_count - 1 - i;
        channels[i].name[0] = (char)(plane_count == 1 ? 'Y' : "RGBA"[plane]);
        images[i] = (unsigned char *)(values + plane * width * height);
        given_types[i] = TINYEXR_PIXELTYPE_FLOAT;
        stored_types[i] = TINYEXR_PIXELTYPE_HALF;
    }
    EXRHeader header;
    EXRImage image;
    InitEXRHeader(&header);
    InitEXRImage(&image);
    image.images = images;
    image.width = (int)width;
    image.height = (int)height;
    image.num_channels = header.num_channels = (int)plane_count;
    header.channels = channels;
    header.pixel_types = given_types;
    header.requested_pixel_types = stored_types;
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    unsigned char *memory = NULL;
    const size_t size = SaveEXRImageToMemory(&image, &header, &memory, NULL);
    return (ea_bytes){size ? memory : NULL, size};
}

eaves_status eaves_image_write_exr(const float *rgba, uint32_t width, uint32_t height,
                                   const char *path, const eaves_job_def *job_def,
                                   eaves_error *error)
{
    ea_job job;
    if (!ea_job_begin(&job, job_def, error) ||
        !ea_check_range(&job, "the image's width", width, 1, EA_MOST_IMAGE_SIDE) ||
        !ea_check_range(&job, "the image's height", height, 1, EA_MOST_IMAGE_SIDE))
        return job.status;
    if (!path || !rgba)
        return ea_refuse(&job, "need a path and the image's pixels");
    const size_t pixel_count = (size_t)width * height;
    float *planes = calloc(3 * pixel_count, sizeof *planes);
    for (size_t plane = 0; planes && plane < 3; plane++)
        for (size_t pixel = 0; pixel < pixel_count; pixel++)
            planes[plane * pixel_count + pixel] = fminf(rgba[4 * pixel + plane], LARGEST_HALF);
    const ea_bytes encoded = planes ? ea_encode_exr(planes, width, height, 3) : (ea_bytes){0};
    free(planes);
    if (!encoded.at)
        ea_record_failure(&job, EAVES_ERROR_MEMORY, "out of memory encoding an EXR");
    else if (ea_report(&job, "writing", 0))
        ea_write_file(&job, path, &encoded, 1);
    free((void *)encoded.at);
    return job.status;
}
