#include "world/archive.h"

#include "base/hash.h"

typedef struct header {
    char magic[8];
    uint64_t version, fingerprint, size, checksum;
} header;

static bool has_room(const ea_archive *archive, size_t count, size_t item_bytes)
{
    return ea_ok(archive->job) &&
           (!archive->from || count <= (archive->size - archive->offset) / item_bytes ||
            ea_fail(archive->job, EAVES_ERROR_FORMAT, "it is damaged: a part runs past its end"));
}

void ea_archive_bytes(ea_archive *archive, void *bytes, size_t count)
{
    if (count == 0 || !has_room(archive, count, 1))
        return;
    if (archive->from)
        memcpy(bytes, archive->from + archive->offset, count);
    if (archive->to)
        memcpy(archive->to + archive->offset, bytes, count);
    archive->offset += count;
}

void ea_archive_array(ea_archive *archive, void *items_address, size_t count, size_t item_bytes)
{
    void *items;
    if (archive->from) {
        items = has_room(archive, count, item_bytes)
                    ? ea_allocate(archive->job, archive->heap, count, item_bytes)
                    : NULL;
        memcpy(items_address, &items, sizeof items);
    }
    memcpy(&items, items_address, sizeof items);
    if (items)
        ea_archive_bytes(archive, items, count * item_bytes);
}

static uint64_t checksum_of(header head, const uint8_t *whole)
{
    return ea_hash_bytes(head.fingerprint, whole + sizeof head, head.size - sizeof head);
}

bool ea_save(ea_job *job, const ea_archive_kind *kind, uint64_t fingerprint, ea_parts_fn *parts,
             void *subject, void *buffer, size_t capacity, size_t *size)
{
    ea_archive archive = {.job = job, .offset = sizeof(header)};
    parts(&archive, subject);
    *size = archive.offset;
    if (!buffer)
        return true;
    if (capacity < *size)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "the %s needs %zu bytes, and the buffer has %zu",
                       kind->name, *size, capacity);
    parts(&(ea_archive){.job = job, .to = buffer, .offset = sizeof(header)}, subject);
    header head = {.version = kind->version, .fingerprint = fingerprint, .size = *size};
    memcpy(head.magic, kind->magic, sizeof head.magic);
    head.checksum = checksum_of(head, buffer);
    memcpy(buffer, &head, sizeof head);
    return true;
}

bool ea_load(ea_job *job, ea_heap *heap, const ea_archive_kind *kind, uint64_t fingerprint,
             ea_parts_fn *parts, void *subject, const void *bytes, size_t size)
{
    header head = {0};
    if (size >= sizeof head)
        memcpy(&head, bytes, sizeof head);
    if (memcmp(head.magic, kind->magic, sizeof head.magic) != 0)
        return ea_fail(job, EAVES_ERROR_FORMAT, "it is not a %s of Eaves", kind->name);
    if (head.version != kind->version && kind->is_by_release)
        return ea_fail(job, EAVES_ERROR_VERSION, "it is a %s of another release of Eaves",
                       kind->name);
    if (head.version != kind->version)
        return ea_fail(job, EAVES_ERROR_VERSION,
                       "it is a %s of format %llu, and this release reads format %llu", kind->name,
                       (unsigned long long)head.version, (unsigned long long)kind->version);
    if (head.size != size)
        return ea_fail(job, EAVES_ERROR_FORMAT,
                       "the %s is truncated or padded: it has %zu bytes of %llu", kind->name, size,
                       (unsigned long long)head.size);
    if (head.checksum != checksum_of(head, bytes))
        return ea_fail(job, EAVES_ERROR_FORMAT, "the %s is damaged: its checksum is wrong",
                       kind->name);
    if (head.fingerprint != fingerprint)
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "the %s is of %s", kind->name, kind->mismatch);
    parts(&(ea_archive){job, heap, bytes, NULL, sizeof head, size}, subject);
    return ea_ok(job);
}
