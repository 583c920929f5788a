/* Writes a page's folder, and guards what is there: it replaces only what a page wrote before. */
#include "bake/page.h"
#include "base/hash.h"
#include "io/base64.h"

#include <internal/utilities.h>

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A browser cannot compile a script of 512 MiB, and base 64 adds a third. */
enum { MOST_BUNDLED_BYTES = 300 << 20, MOST_MANIFEST_BYTES = 64 << 20 };

/* No part of it is empty or starts with a dot, so it cannot lead out of the folder. */
static bool is_plain_name(const char *name)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./";
    const size_t length = strlen(name);
    return length > 0 && length < EA_PAGE_NAME_BYTES && strspn(name, letters) == length &&
           !strchr("./", *name) && name[length - 1] != '/' && !strstr(name, "/.") &&
           !strstr(name, "//");
}

static bool path_of(ea_job *job, const eaves_page *page, const char *name, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s", page->folder, name) < PATH_MAX ||
           ea_fail(job, EAVES_ERROR_FILE, "the folder's path is too long");
}

bool ea_add_page_file(ea_job *job, eaves_page *page, const char *name, const ea_bytes *pieces,
                      size_t piece_count)
{
    bool is_free = strcmp(name, EA_PAGE_MANIFEST) != 0 && strcmp(name, EA_PAGE_BUNDLE) != 0;
    for (size_t i = 0; i < page->files.count; i++)
        is_free &= strcmp(name, page->files.at[i].name) != 0;
    if (!is_free || !is_plain_name(name))
        return ea_fail(job, EAVES_ERROR_ARGUMENT, "'%.200s' %s", name,
                       is_free ? "is not a plain name within the page's folder"
                               : "is a file of the page already");
    ea_page_file file = {0};
    snprintf(file.name, sizeof file.name, "%s", name);
    for (size_t i = 0; i < piece_count; i++)
        file.bytes.count += pieces[i].count;
    uint8_t *end = ea_allocate(job, &page->heap, file.bytes.count, 1);
    file.bytes.at = end;
    for (size_t i = 0; end && i < piece_count; i++)
        if (pieces[i].count > 0)
            end = mempcpy(end, pieces[i].at, pieces[i].count);
    return end && EA_PUSH(job, &page->heap, page->files, file);
}

static void checksum_of(ea_bytes bytes, char text[17])
{
    snprintf(text, 17, "%016" PRIx64, ea_hash_bytes(0, bytes.at, bytes.count));
}

static bool is_empty(ea_job *job, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder && errno != ENOENT) {
        ea_fail_with_errno(job, "use it as a folder");
        ea_name_failure(job, path);
    }
    const struct dirent *entry = NULL;
    while (folder && (entry = readdir(folder)) &&
           (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)) {
    }
    if (folder)
        closedir(folder);
    return !entry;
}

/* Names and checksums, which the caller owns; or NULL if no page is there. */
static json_t *list_earlier_files(ea_job *job, const eaves_page *page)
{
    char path[PATH_MAX];
    struct stat facts;
    if (!path_of(job, page, EA_PAGE_MANIFEST, path) || stat(path, &facts) != 0 ||
        !S_ISREG(facts.st_mode) || facts.st_size > MOST_MANIFEST_BYTES)
        return NULL;
    json_t *manifest = json_load_file(path, 0, NULL);
    json_t *files = json_object_get(manifest, "checksums");
    const bool is_ours = strcmp(ea_json_text(manifest, "generator"), "eaves") == 0 &&
                         ea_json_number(manifest, "format", 0) == 1 && json_is_object(files);
    files = is_ours ? json_incref(files) : NULL;
    json_decref(manifest);
    return files;
}

/* It may be missing, or as the earlier page wrote it. */
static bool check_file(ea_job *job, const eaves_page *page, const json_t *earlier, const char *name)
{
    char path[PATH_MAX];
    char checksum[17];
    struct stat facts;
    if (!path_of(job, page, name, path) || lstat(path, &facts) != 0)
        return ea_ok(job);
    ea_heap heap = ea_heap_for(job);
    ea_bytes bytes = {(const uint8_t *)"", 0};
    if (facts.st_size > 0 && !ea_read_file(job, &heap, path, &bytes))
        ea_name_failure(job, path);
    else
        checksum_of(bytes, checksum);
    ea_heap_clear(&heap);
    return ea_ok(job) &&
           (strcmp(checksum, ea_json_text(earlier, name)) == 0 ||
            ea_fail(job, EAVES_ERROR_FILE, "%.300s %s; remove it, or name another folder", path,
                    json_object_get(earlier, name) ? "has been changed since it was baked"
                                                   : "is not from an earlier page"));
}

static bool check_earlier_files(ea_job *job, const eaves_page *page, json_t *earlier)
{
    const char *name;
    const json_t *checksum;
    json_object_foreach (earlier, name, checksum)
        if (is_plain_name(name) && !check_file(job, page, earlier, name))
            return false;
    return ea_ok(job);
}

bool ea_check_page_folder(ea_job *job, const eaves_page *page)
{
    json_t *earlier = list_earlier_files(job, page);
    if (earlier)
        check_earlier_files(job, page, earlier);
    else if (!is_empty(job, page->folder))
        ea_record_failure(job, EAVES_ERROR_FILE,
                          "%.300s holds files, and no earlier page; name a new or empty folder",
                          page->folder);
    json_decref(earlier);
    return ea_ok(job);
}

/* A page that is opened from disk may load scripts and nothing else, so this one holds all files.
 */
static ea_bytes bundle(ea_job *job, ea_heap *heap, const ea_page_file *files, size_t count)
{
    static const char start[] = "globalThis.eavesFiles = {\n";
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += files[i].bytes.count;
    const size_t room = sizeof start + size / 3 * 4 + count * (EA_PAGE_NAME_BYTES + 16) + 4;
    char *const text = size > MOST_BUNDLED_BYTES ? NULL : ea_allocate(job, heap, room, 1);
    if (!text)
        return (ea_bytes){0};
    char *end = stpcpy(text, start);
    for (size_t i = 0; i < count; i++) {
        end = stpcpy(stpcpy(stpcpy(end, "\""), files[i].name), "\": \"");
        end = stpcpy(ea_encode_base64(files[i].bytes.at, files[i].bytes.count, end), "\",\n");
    }
    end = stpcpy(end, "};\n");
    return (ea_bytes){(const uint8_t *)text, (size_t)(end - text)};
}

static ea_page_file manifest_file(ea_job *job, ea_heap *heap, const json_t *manifest)
{
    const size_t flags = JSON_INDENT(1) | JSON_REAL_PRECISION(12) | JSON_ENSURE_ASCII;
    const size_t size = json_dumpb(manifest, NULL, 0, flags);
    char *text = ea_allocate(job, heap, size, 1);
    if (text && (size == 0 || json_dumpb(manifest, text, size, flags) != size))
        ea_record_failure(job, EAVES_ERROR_MEMORY, "out of memory");
    return (ea_page_file){EA_PAGE_MANIFEST, {(const uint8_t *)text, size}};
}

/* All that is written, with the manifest last. Gives their count. */
static size_t list_files(ea_job *job, ea_heap *heap, const eaves_page *page, ea_page_file *files)
{
    size_t count = page->files.count;
    memcpy(files, page->files.at, count * sizeof *files);
    json_object_del(page->manifest, "checksums");
    files[count] = manifest_file(job, heap, page->manifest);
    if (!ea_ok(job))
        return 0;
    files[count] = (ea_page_file){EA_PAGE_BUNDLE, bundle(job, heap, files, count + 1)};
    count += files[count].bytes.at != NULL;
    ea_json_set(job, page->manifest, "checksums", json_object());
    for (size_t i = 0; i < count; i++) {
        char checksum[17];
        checksum_of(files[i].bytes, checksum);
        ea_json_set(job, json_object_get(page->manifest, "checksums"), files[i].name,
                    json_string(checksum));
    }
    files[count] = manifest_file(job, heap, page->manifest);
    return count + 1;
}

static void write_file(ea_job *job, const eaves_page *page, const ea_page_file *file)
{
    char path[PATH_MAX];
    if (!path_of(job, page, file->name, path))
        return;
    char *slash = strrchr(path, '/');
    *slash = '\0';
    ea_adopt(job, eaves_internal_make_folder(path, job->error));
    *slash = '/';
    ea_write_file(job, path, &file->bytes, 1);
}

static void remove_stale_files(ea_job *job, const eaves_page *page, json_t *earlier)
{
    const char *name;
    const json_t *checksum;
    char path[PATH_MAX];
    json_object_foreach (earlier, name, checksum)
        if (is_plain_name(name) && path_of(job, page, name, path) &&
            !json_object_get(json_object_get(page->manifest, "checksums"), name))
            unlink(path);
}

bool ea_write_page_folder(ea_job *job, eaves_page *page)
{
    ea_heap heap = ea_heap_for(job);
    json_t *earlier = list_earlier_files(job, page);
    ea_page_file *files = EA_NEW(job, &heap, ea_page_file, page->files.count + 2);
    const size_t count =
        files && check_earlier_files(job, page, earlier) ? list_files(job, &heap, page, files) : 0;
    for (size_t i = 0; i < count && ea_ok(job); i++)
        if (!json_object_get(earlier, files[i].name) && !(earlier && i + 1 == count))
            check_file(job, page, earlier, files[i].name);
    ea_held_files held;
    ea_hold_files(job, &held);
    for (size_t i = 0;
         i < count && ea_ok(job) && ea_report(job, "writing", (double)i / (double)count); i++)
        write_file(job, page, &files[i]);
    if (ea_release_files(job))
        remove_stale_files(job, page, earlier);
    json_decref(earlier);
    ea_heap_clear(&heap);
    return ea_ok(job);
}
