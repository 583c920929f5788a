#include "io/text_files.h"

#include <internal/utilities.h>

#include <iconv.h>
#include <limits.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

static bool starts_with(ea_bytes bytes, const char *mark)
{
    return bytes.count >= strlen(mark) && memcmp(bytes.at, mark, strlen(mark)) == 0;
}

static bool is_utf16(ea_bytes bytes)
{
    return starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF");
}

static size_t convert_utf16(ea_job *job, ea_bytes bytes, char *text)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return ea_fail(job, EAVES_ERROR_UNSUPPORTED,
                       "this system cannot read UTF-16; save it as UTF-8");
    char *from = (char *)bytes.at;
    char *to = text;
    size_t room = 2 * bytes.count;
    if (iconv(converter, &from, &bytes.count, &to, &room) == (size_t)-1)
        ea_record_failure(job, EAVES_ERROR_FORMAT, "its UTF-16 is damaged or cut short");
    iconv_close(converter);
    return (size_t)(to - text);
}

/* Unless they are UTF-16, the bytes may lie in the text. */
static bool decode(ea_job *job, ea_bytes bytes, char *text)
{
    const size_t mark = starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0;
    size_t length = bytes.count - mark;
    if (is_utf16(bytes))
        length = convert_utf16(job, bytes, text);
    else
        memmove(text, bytes.at + mark, length);
    /* DOS ended its text files with the second, and some loggers pad theirs with the first. */
    while (length > 0 && (text[length - 1] == '\0' || text[length - 1] == '\x1A'))
        length--;
    text[length] = '\0';
    if (memchr(text, 0, length))
        return ea_fail(job, EAVES_ERROR_FORMAT, "%s; save it as UTF-8 text",
                       strncmp(text, "PK", 2) == 0
                           ? "it is a zip archive or a spreadsheet"
                           : "it is binary, or UTF-16 with no byte-order mark");
    return ea_ok(job);
}

static bool is_gzip(ea_bytes bytes)
{
    return starts_with(bytes, "\x1F\x8B");
}

/* With no content it only counts, so that a file past the limit costs no memory. zlib's gzread is
 * no use here: from 1.3.2 it forgets that a file was cut short. */
static size_t unzip(ea_job *job, ea_bytes zipped, uint8_t *content)
{
    uint8_t piece[16384];
    size_t size = 0;
    z_stream stream = {.next_in = zipped.at};
    int code = inflateInit2(&stream, 16 + MAX_WBITS);
    while (code == Z_OK && size <= EA_MOST_UNZIPPED_BYTES) {
        const size_t left = zipped.count - (size_t)(stream.next_in - zipped.at);
        stream.avail_in = left < UINT_MAX ? (uInt)left : UINT_MAX;
        stream.next_out = piece;
        stream.avail_out = sizeof piece;
        code = inflate(&stream, Z_NO_FLUSH);
        if (content)
            memcpy(content + size, piece, sizeof piece - stream.avail_out);
        size += sizeof piece - stream.avail_out;
        /* Files that were joined are one. */
        if (code == Z_STREAM_END && is_gzip((ea_bytes){stream.next_in, stream.avail_in}))
            code = inflateReset(&stream);
    }
    inflateEnd(&stream);
    if (code == Z_MEM_ERROR)
        ea_record_failure(job, EAVES_ERROR_MEMORY, "out of memory unzipping it");
    else if (code != Z_OK && code != Z_STREAM_END)
        ea_record_failure(job, EAVES_ERROR_FORMAT, "its gzip data is damaged or cut short");
    else if (size > EA_MOST_UNZIPPED_BYTES)
        ea_record_failure(job, EAVES_ERROR_LIMIT, "it unzips to more than the limit of %zu MiB",
                          EA_MOST_UNZIPPED_BYTES >> 20);
    return size;
}

char *ea_read_text(ea_job *job, ea_heap *heap, const char *path)
{
    ea_bytes bytes;
    if (!ea_read_file(job, heap, path, &bytes))
        return NULL;
    if (is_gzip(bytes)) {
        const ea_bytes zipped = bytes;
        const size_t size = unzip(job, zipped, NULL);
        uint8_t *content = ea_ok(job) ? EA_NEW(job, heap, uint8_t, size + 1) : NULL;
        if (!content)
            return NULL;
        bytes = (ea_bytes){content, unzip(job, zipped, content)};
        ea_release(heap, (void *)zipped.at);
    }
    char *text = is_utf16(bytes) ? EA_NEW(job, heap, char, 2 * bytes.count + 1) : (char *)bytes.at;
    if (!text || !decode(job, bytes, text))
        return NULL;
    if (text != (const char *)bytes.at)
        ea_release(heap, (void *)bytes.at);
    return text;
}

eaves_status eaves_internal_decode_text(const void *bytes, size_t size, char *text,
                                        eaves_error *error)
{
    ea_job job = ea_quick_job(error);
    if (!bytes || !text)
        return ea_refuse(&job, "need bytes, and somewhere to put the text");
    decode(&job, (ea_bytes){bytes, size}, text);
    return job.status;
}
