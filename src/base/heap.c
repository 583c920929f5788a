#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

typedef struct ea_block {
    _Alignas(max_align_t) struct ea_block *older;
    struct ea_block *newer;
} ea_block;

ea_heap ea_heap_for(const ea_job *job)
{
    return (ea_heap){job->def.user, job->def.allocate, job->def.release, NULL};
}

ea_heap ea_heap_like(const ea_heap *other)
{
    return (ea_heap){other->user, other->allocate, other->release, NULL};
}

static void release_block(const ea_heap *heap, ea_block *block)
{
    if (heap->release)
        heap->release(heap->user, block);
    else
        free(block);
}

void ea_heap_clear(ea_heap *heap)
{
    const ea_heap owner = *heap;
    heap->newest = NULL;
    for (ea_block *block = owner.newest; block;) {
        ea_block *older = block->older;
        release_block(&owner, block);
        block = older;
    }
}

void *ea_allocate(ea_job *job, ea_heap *heap, size_t count, size_t item_bytes)
{
    ea_block *block = NULL;
    size_t bytes;
    if (!__builtin_mul_overflow(count, item_bytes, &bytes) && bytes < PTRDIFF_MAX / 2) {
        bytes += sizeof *block;
        block = heap->allocate ? heap->allocate(heap->user, bytes) : calloc(1, bytes);
    }
    if (!block) {
        ea_record_failure(job, EAVES_ERROR_MEMORY, "out of memory asking for %.1f MB",
                          (double)count * (double)item_bytes / 1e6);
        return NULL;
    }
    if (heap->allocate)
        memset(block, 0, bytes);
    block->older = heap->newest;
    if (heap->newest)
        heap->newest->newer = block;
    heap->newest = block;
    return block + 1;
}

void *ea_duplicate(ea_job *job, ea_heap *heap, const void *items, size_t count, size_t item_bytes)
{
    void *copy = ea_allocate(job, heap, count, item_bytes);
    if (copy && count)
        memcpy(copy, items, count * item_bytes);
    return copy;
}

char *ea_copy_text(ea_job *job, ea_heap *heap, const char *text)
{
    const char *source = text ? text : "";
    return ea_duplicate(job, heap, source, strlen(source) + 1, 1);
}

void ea_release(ea_heap *heap, void *memory)
{
    if (!memory)
        return;
    ea_block *block = (ea_block *)memory - 1;
    if (block->older)
        block->older->newer = block->newer;
    if (block->newer)
        block->newer->older = block->older;
    else
        heap->newest = block->older;
    release_block(heap, block);
}

bool ea_grow(ea_job *job, ea_heap *heap, void *items_address, size_t *capacity, size_t needed,
             size_t item_bytes)
{
    const size_t doubled = *capacity * 2 + 8;
    const size_t larger = needed > doubled ? needed : doubled;
    void *grown = ea_allocate(job, heap, larger, item_bytes);
    if (!grown)
        return false;
    void *items;
    memcpy(&items, items_address, sizeof items);
    if (items)
        memcpy(grown, items, *capacity * item_bytes);
    ea_release(heap, items);
    memcpy(items_address, &grown, sizeof grown);
    *capacity = larger;
    return true;
}
