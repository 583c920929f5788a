/* A full disk or a kill, at any point of any output, leaves the earlier files as they were. */
#include "base/hash.h"
#include "faults/disk.h"
#include "support/files.h"
#include "support/program.h"

#include <internal/utilities.h>

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum output {
    MODEL,
    MODEL_WITH_MAPS,
    STATE,
    SURFACE,
    RIVERS,
    RIVERS_MAP,
    PICTURE,
    LINEAR_PICTURE,
    LAYER,
    TABLE,
    OUTPUT_COUNT
} output;

static const char *const paths[OUTPUT_COUNT] = {
    "out/a.glb",   "out/b.glb", "out/a.state", "out/a.surface", "out/water.json",
    "out/map.png", "out/a.png", "out/a.exr",   "out/depth.exr", "out/a.csv"};

typedef struct subjects {
    stage set;
    eaves_terrain *terrain;
    eaves_rivers *rivers;
} subjects;

static eaves_status write_output(const subjects *all, output which)
{
    static const float floats[16] = {0.5f};
    const char *path = paths[which];
    /* More threads would not survive a fork. */
    eaves_job_def job = eaves_job_def_default();
    job.thread_count = 1;
    eaves_bake_def bake = eaves_bake_def_default();
    bake.texture_size = 64;
    bake.maps_path = which == MODEL_WITH_MAPS ? "out" : NULL;
    const eaves_image_def image = {sizeof image, 2, 2, 0, (const uint8_t *)floats};
    const eaves_layer_def layer = {sizeof layer, 2, 2, 1, .floats = floats, .note = "note"};
    switch (which) {
    case MODEL:
    case MODEL_WITH_MAPS:
        return eaves_world_bake(all->set.world, &bake, path, &job, &last_error);
    case STATE:
        return eaves_world_write_state(all->set.world, path, &job, &last_error);
    case SURFACE:
        return eaves_world_write_surface(all->set.world, path, &job, &last_error);
    case RIVERS:
        return eaves_rivers_write(all->rivers, path, &job, &last_error);
    case RIVERS_MAP:
        return eaves_rivers_write_map(all->rivers, all->terrain, path, &job, &last_error);
    case PICTURE:
        return eaves_image_write_png(&image, path, &job, &last_error);
    case LINEAR_PICTURE:
        return eaves_image_write_exr(floats, 2, 2, path, &job, &last_error);
    case LAYER:
        return eaves_layer_write(&layer, path, &job, &last_error);
    default:
        return eaves_internal_write_whole_file(path, "time_s\n0\n", 9, &last_error);
    }
}

/* Of the names and bytes of all files that match. */
static uint64_t hash_files(const char *pattern)
{
    glob_t found = {0};
    uint64_t hash = 0;
    glob(pattern, GLOB_PERIOD | GLOB_MARK, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        size_t count = 0;
        char *bytes = path[strlen(path) - 1] == '/' ? NULL : read_bytes(path, &count);
        hash = ea_hash_bytes(ea_hash_bytes(hash, path, strlen(path)), bytes, count);
        free(bytes);
    }
    globfree(&found);
    return hash;
}

static size_t count_open_files(void)
{
    size_t count = 0;
    for (int file = 0; file < 128; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

static subjects begin_subjects(void)
{
    static const float heights_m[] = {9, 9, 9, 9, 5, 1, 2, 9, 9, 9, 9, 9};
    subjects all = {.set = begin_stage()};
    put_box(&all.set, "steel", v3(0, 0, 0), v3(1, 1, 1));
    make_world(&all.set, 0.5f, NULL);
    age_world(&all.set, 1, 200, NULL);
    const eaves_terrain_def land = {sizeof land, 4, 3, NAN, heights_m, 100, 1};
    ASSERT_OK(eaves_terrain_create(&land, NULL, &all.terrain, &last_error));
    ASSERT_OK(eaves_rivers_find(all.terrain, NULL, NULL, &all.rivers, &last_error));
    return all;
}

static void end_subjects(subjects *all)
{
    eaves_rivers_destroy(all->rivers);
    eaves_terrain_destroy(all->terrain);
    end_stage(&all->set);
}

/* They differ from what is written next. */
static void write_earlier_outputs(const subjects *all, output which)
{
    ASSERT_OK(eaves_internal_make_folder("out", &last_error));
    remove_files("out/*");
    remove_files("out/.eaves*");
    if (which == MODEL_WITH_MAPS) {
        ASSERT_OK(write_output(all, which));
        age_world(&all->set, 5, 200, NULL);
    }
    write_text(paths[which], "earlier");
}

static bool fill_the_disk(const subjects *all, output which, long turn)
{
    const size_t open_count = count_open_files();
    disk = (disk_plan){true, turn, .kind = disk.kind};
    const eaves_status status = write_output(all, which);
    disk.is_armed = false;
    assert_int_equal(count_open_files(), open_count);
    REQUIRE(status == (disk.has_failed ? EAVES_ERROR_FILE : EAVES_OK), "%s: %s", paths[which],
            last_error.message);
    if (disk.has_failed) {
        ASSERT_CONTAINS(last_error.message, "out/");
        ASSERT_CONTAINS(last_error.message, "No space left on device");
    }
    return disk.has_failed;
}

static bool kill_the_writer(const subjects *all, output which, long turn)
{
    int status;
    const pid_t child = fork();
    if (child == 0) {
        disk = (disk_plan){true, turn, true, .kind = disk.kind};
        _exit((int)write_output(all, which));
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    return status != 0;
}

static long spoil_each_output(bool (*spoil)(const subjects *, output, long), disk_kind kind_count)
{
    subjects all = begin_subjects();
    long count = 0;
    for (disk_kind kind = 0; kind < kind_count; kind++) {
        for (output which = 0; which < OUTPUT_COUNT; which++) {
            disk.kind = kind;
            write_earlier_outputs(&all, which);
            const uint64_t earlier = hash_files("out/*");
            long turn = 0;
            for (; spoil(&all, which, turn); turn++)
                REQUIRE(hash_files("out/*") == earlier, "turn %ld of %s changed the folder", turn,
                        paths[which]);
            const uint64_t written = hash_files("out/*");
            assert_true(turn >= 3 && written != earlier);
            disk.kind = USUAL_DISK;
            ASSERT_OK(write_output(&all, which));
            assert_int_equal(hash_files("out/*"), written);
            count += turn;
        }
    }
    end_subjects(&all);
    return count;
}

TEST(the_disk_may_fill_at_any_point_of_any_output)
{
    printf("Faults: %ld full disks\n", spoil_each_output(fill_the_disk, DISK_KIND_COUNT));
}

TEST(the_process_may_be_killed_at_any_point_of_any_output)
{
    printf("Faults: %ld kills\n", spoil_each_output(kill_the_writer, 1));
}

TEST(an_output_keeps_the_mode_of_the_file_that_it_replaces_and_a_long_name_is_refused_at_once)
{
    struct stat found;
    char name[300] = "";
    write_text("private.txt", "earlier");
    assert_int_equal(chmod("private.txt", 0600), 0);
    ASSERT_OK(eaves_internal_write_whole_file("private.txt", "later", 5, &last_error));
    assert_int_equal(stat("private.txt", &found), 0);
    assert_int_equal(found.st_mode & 0777, 0600);
    memset(name, 'a', sizeof name - 1);
    ASSERT_REFUSED(eaves_internal_check_writable(name, &last_error), EAVES_ERROR_FILE, "too long");
}

#define CRATE "out/crate.glb", "--cell", "0.5", "--threads", "1"

static void write_crate(void)
{
    subjects all = begin_subjects();
    write_earlier_outputs(&all, TABLE);
    bake_to(&all.set, "out/crate.glb", 64, NULL);
    end_subjects(&all);
}

TEST(the_program_names_an_output_that_does_not_fit_and_keeps_the_earlier)
{
    enum { LIMIT_BYTES = 1024 }; /* Clang's OpenMP cannot start with less. */
    static const char *const runs[][16] = {
        {"sim", CRATE, "--weather", "rain", "--csv", "out/a.csv"},
        {"sim", CRATE, "--save", "out/a.csv"},
        {"bake", CRATE, "--size", "64", "--maps", "out", "-o", "out/crate.glb"},
        {"bake", CRATE, "--size", "64", "-o", "out/crate.glb"}};
    write_crate();
    const uint64_t earlier = hash_files("out/*");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    for (uint32_t i = 0; i < COUNT_OF(runs); i++) {
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT_BYTES, usual.rlim_max}), 0);
        const program_run finished = run_program(runs[i]);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        REQUIRE(finished.status == 1, "%s", finished.message);
        ASSERT_CONTAINS(finished.message, "cannot write it: File too large");
        assert_int_equal(hash_files("out/*"), earlier);
    }
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LIMIT_BYTES, usual.rlim_max}), 0);
    const program_run finished =
        EAVES("sim", CRATE, "--probe", "0,0,0", "--probe", "0,1,0", "--json");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(finished.status, 1);
    ASSERT_CONTAINS(finished.message, "File too large");
}

TEST(an_input_may_be_its_own_output)
{
    write_crate();
    run_well(
        EAVES("bake", CRATE, "--size", "64", "--years", "9", "--tons", "500", "-o", "other.glb"));
    run_well(EAVES("bake", CRATE, "--size", "64", "--years", "9", "--tons", "500", "-o",
                   "out/crate.glb"));
    assert_true(are_same_files("other.glb", "out/crate.glb"));
    run_well(EAVES("sim", CRATE, "--weather", "rain", "--save", "same.state"));
    run_well(EAVES("sim", CRATE, "--weather", "rain", "--restore", "same.state", "--save",
                   "other.state"));
    assert_false(are_same_files("other.state", "same.state"));
    run_well(EAVES("sim", CRATE, "--weather", "rain", "--restore", "same.state", "--save",
                   "same.state"));
    assert_true(are_same_files("other.state", "same.state"));
}

int main(void)
{
    RUN_TESTS(
        cmocka_unit_test(the_disk_may_fill_at_any_point_of_any_output),
        cmocka_unit_test(the_process_may_be_killed_at_any_point_of_any_output),
        cmocka_unit_test(
            an_output_keeps_the_mode_of_the_file_that_it_replaces_and_a_long_name_is_refused_at_once),
        cmocka_unit_test(the_program_names_an_output_that_does_not_fit_and_keeps_the_earlier),
        cmocka_unit_test(an_input_may_be_its_own_output));
}
