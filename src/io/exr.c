#include "io/exr.h"

#include <stdio.h>
#include <string.h>

#include <tinyexr.h>

ea_bytes ea_encode_exr(ea_exr exr)
{
    /* A file lists its channels alphabetically, which is RGBA backward. */
    EXRChannelInfo channels[4] = {0};
    unsigned char *images[4];
    int given_types[4];
    int stored_types[4];
    for (uint32_t i = 0; i < exr.plane_count; i++) {
        const size_t plane = exr.plane_count - 1 - i;
        channels[i].name[0] = (char)(exr.plane_count == 1 ? 'Y' : "RGBA"[plane]);
        images[i] = (unsigned char *)(exr.values + plane * exr.width * exr.height);
        given_types[i] = TINYEXR_PIXELTYPE_FLOAT;
        stored_types[i] = exr.is_exact ? TINYEXR_PIXELTYPE_FLOAT : TINYEXR_PIXELTYPE_HALF;
    }
    EXRHeader header;
    EXRImage image;
    InitEXRHeader(&header);
    InitEXRImage(&image);
    image.images = images;
    image.width = (int)exr.width;
    image.height = (int)exr.height;
    image.num_channels = header.num_channels = (int)exr.plane_count;
    header.channels = channels;
    header.pixel_types = given_types;
    header.requested_pixel_types = stored_types;
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRAttribute note = {.type = "string",
                         .value = (unsigned char *)exr.note,
                         .size = exr.note ? (int)strlen(exr.note) : 0};
    snprintf(note.name, sizeof note.name, "%s", exr.note ? exr.note_key : "");
    header.custom_attributes = &note;
    header.num_custom_attributes = note.size > 0;
    unsigned char *memory = NULL;
    const size_t size = SaveEXRImageToMemory(&image, &header, &memory, NULL);
    return (ea_bytes){size ? memory : NULL, size};
}

bool ea_is_whole_exr_with(ea_bytes file, const char *key, const char *note)
{
    EXRVersion version;
    EXRHeader header;
    EXRImage image;
    InitEXRHeader(&header);
    InitEXRImage(&image);
    bool has_note = false;
    if (ParseEXRVersionFromMemory(&version, file.at, file.count) != TINYEXR_SUCCESS ||
        ParseEXRHeaderFromMemory(&header, &version, file.at, file.count, NULL) != TINYEXR_SUCCESS)
        return false;
    for (int i = 0; i < header.num_custom_attributes; i++) {
        const EXRAttribute *own = &header.custom_attributes[i];
        has_note |= strcmp(own->name, key) == 0 && (size_t)own->size == strlen(note) &&
                    memcmp(own->value, note, strlen(note)) == 0;
    }
    has_note = has_note && LoadEXRImageFromMemory(&image, &header, file.at, file.count, NULL) ==
                               TINYEXR_SUCCESS;
    FreeEXRImage(&image);
    FreeEXRHeader(&header);
    return has_note;
}
