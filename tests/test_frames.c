/* Numbered frames, shards, films, and how long work ends. */
#include "support/files.h"
#include "support/program.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define YARD "render", "yard.obj", "--config", "yard.json"

static void write_scenes(void)
{
    write_text("yard.obj", "o yard\nv -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4\n");
    write_text("sail.obj", "o sail\nv -1 0 0\nv 1 0 0\nv 0 2 1\nf 1 2 3\n");
    write_text(
        "yard.json",
        "{\"size\": \"65x37\", \"cells\": 2000, \"samples\": 1, \"particles\": 3000, \"fps\": 4, "
        "\"bloom\": \"off\","
        "\"models\": [{\"file\": \"sail.obj\", \"path\": [{\"time_s\": -1, \"position_m\": [-3, 0, "
        "0]},"
        "  {\"time_s\": 1, \"position_m\": [0, 0, 1]}, {\"time_s\": 3, \"position_m\": [3, 0, "
        "0]}]}],"
        "\"cameras\": [{\"path\": [{\"time_s\": 0, \"eye_m\": [0, 2, 7], \"target_m\": [0, 0, 0]},"
        "  {\"time_s\": 1.5, \"eye_m\": [2, 2, 6], \"target_m\": [1, 0, 0]}]}]}");
}

static size_t count_files(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, GLOB_PERIOD, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void assert_same_frames(const char *one, const char *other, int count)
{
    for (int frame = 0; frame < count; frame++) {
        char paths[2][64];
        snprintf(paths[0], sizeof *paths, "%s%02d.png", one, frame);
        snprintf(paths[1], sizeof *paths, "%s%02d.png", other, frame);
        REQUIRE(are_same_files(paths[0], paths[1]), "%s and %s differ", paths[0], paths[1]);
    }
}

static void assert_counts(program_run finished, double drawn, double skipped)
{
    json_t *report = report_of(finished);
    ASSERT_NEAR(number_at(report, "frames/drawn"), drawn, 0);
    ASSERT_NEAR(number_at(report, "frames/skipped"), skipped, 0);
    json_decref(report);
}

static void wait_for_file(const char *pattern)
{
    for (int turn = 0; count_files(pattern) == 0; turn++) {
        REQUIRE(turn < 120000, "%s never came", pattern);
        usleep(1000);
    }
}

TEST(one_run_and_shards_and_a_killed_run_give_the_same_bytes)
{
    remove_files("*.png");
    assert_counts(EAVES(YARD, "--weather", "storm", "-o", "whole%02d.png", "--json"), 6, 0);
    assert_false(are_same_files("whole00.png", "whole01.png"));
    assert_counts(EAVES(YARD, "--weather=storm", "-o", "part%02d.png", "--shard", "1/2",
                        "--threads", "1", "--json"),
                  3, 0);
    assert_int_equal(count_files("part0[135].png"), 3);
    run_well(EAVES(YARD, "--shard", "0/2", "--weather", "storm", "-o", "part%02d.png"));
    assert_same_frames("whole", "part", 6);

    const pid_t child =
        START_EAVES(YARD, "--weather", "storm", "--frames", "0:9999", "-o", "cut%02d.png");
    wait_for_file("cut01.png");
    kill(child, SIGKILL);
    assert_int_equal(wait_for_program(child).status, -SIGKILL);
    run_well(EAVES(YARD, "--weather", "storm", "-o", "cut%02d.png"));
    assert_same_frames("whole", "cut", 6);
}

TEST(a_rerun_draws_only_what_is_cut_short_or_came_from_other_settings)
{
    remove_files("again*");
    assert_counts(EAVES(YARD, "--frames", "1:3", "-o", "again%d.exr", "--json"), 3, 0);
    assert_int_equal(truncate("again2.exr", 1500), 0);
    assert_counts(EAVES(YARD, "--frames", "0:3", "-o", "again%d.exr", "--json"), 2, 2);
    assert_counts(EAVES(YARD, "--frames", "0:1", "-o", "again%d.exr", "--json", "--seed", "2"), 2,
                  0);

    assert_counts(EAVES(YARD, "--frames", "0:1", "-o", "again%d.png", "--json"), 2, 0);
    assert_int_equal(truncate("again1.png", 300), 0);
    assert_counts(EAVES(YARD, "--frames", "0:1", "-o", "again%d.png", "--json"), 1, 1);
    write_text("sail.obj", "o sail\nv -1 0 0\nv 1 0 0\nv 0 3 1\nf 1 2 3\n");
    assert_counts(EAVES(YARD, "--frames", "0:1", "-o", "again%d.png", "--json"), 2, 0);
    write_scenes();
}

TEST(shards_start_from_one_saved_state)
{
    remove_files("saved*");
    run_well(EAVES("sim", "yard.obj", "--config", "yard.json", "--weather", "rain", "--save",
                   "saved.state"));
    run_well(EAVES("sim", "yard.obj", "--config", "yard.json", "--weather", "rain", "--save",
                   "saved.twin"));
    assert_true(are_same_files("saved.state", "saved.twin"));
    json_t *report = report_of(EAVES(YARD, "--restore", "saved.state", "--frames", "0:2", "-o",
                                     "saved%02d.png", "--json"));
    ASSERT_NEAR(number_at(report, "ledger/fallen_kg"), 100 * 8 / 3.0, 0.05);
    json_decref(report);
    run_well(EAVES(YARD, "--restore", "saved.state", "--frames", "2", "-o", "saved-last.png"));
    assert_true(are_same_files("saved02.png", "saved-last.png"));
}

TEST(a_time_lapse_runs_through_hours_or_years)
{
    static const struct {
        const char *lapse, *key;
        double expected;
    } cases[] = {{"2h", "time_s", 3600}, {"2h", "ledger/fallen_kg", 100 * 5}, {"10y", "years", 5}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        run_well(EAVES(YARD, "--rain", "5", "--wind", "0", "--duration", "0", "--lapse",
                       cases[i].lapse, "--tons", "2000", "--frames", "2", "--truth", "lapse", "-o",
                       "lapse.png"));
        json_t *described = json_load_file("lapse/annotations/000002.json", 0, NULL);
        ASSERT_NEAR(number_at(described, cases[i].key), cases[i].expected, 0.02);
        json_decref(described);
    }
}

static json_t *probe_film(const char *path)
{
    run_well(RUN("ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path));
    return json_load_file("stdout.txt", 0, NULL);
}

static const char *stream_text(const json_t *film, size_t stream, const char *key)
{
    const char *text = json_string_value(
        json_object_get(json_array_get(json_object_get(film, "streams"), stream), key));
    return text ? text : "";
}

static double loudness(const char *weather, const char *mix)
{
    run_well(
        EAVES(YARD, "--weather", weather, "--sound", mix, "--frames", "0:1", "-o", "sound.mp4"));
    run_well(RUN("ffmpeg", "-v", "error", "-i", "sound.mp4", "-f", "f32le", "-"));
    size_t size;
    float *samples = (void *)read_bytes("stdout.txt", &size);
    double sum = 0;
    for (size_t i = 0; i < size / sizeof *samples; i++)
        sum += samples[i] * samples[i];
    free(samples);
    return sqrt(sum * sizeof(float) / (double)size);
}

TEST(a_film_has_its_length_rate_and_sound_under_any_name)
{
    remove_files("*.mp4");
    run_well(EAVES(YARD, "--weather", "storm", "-o", "-i http:a b;$(x)%d'.mp4"));
    json_t *film = probe_film("file:-i http:a b;$(x)%d'.mp4");
    assert_int_equal(count_files("*.mp4"), 1);
    assert_string_equal(stream_text(film, 0, "nb_read_frames"), "6");
    assert_string_equal(stream_text(film, 0, "r_frame_rate"), "4/1");
    assert_string_equal(stream_text(film, 1, "codec_type"), "audio");
    ASSERT_NEAR(strtod(stream_text(film, 1, "duration"), NULL), 1.5, 0.02);
    json_decref(film);
    run_well(EAVES(YARD, "--sound", "none", "--frames", "0:1", "-o", "mute.mp4"));
    film = probe_film("mute.mp4");
    assert_int_equal(json_array_size(json_object_get(film, "streams")), 1);
    json_decref(film);

    const double breeze = loudness("rain", "wind");
    ASSERT_BETWEEN(loudness("rain", "all"), 1.5 * breeze, 0.3);
    ASSERT_BETWEEN(loudness("storm", "wind"), 2 * breeze, 0.3);
    ASSERT_BETWEEN(breeze, 1e-3, 0.3);
}

TEST(no_ffmpeg_or_no_room_is_one_clear_line_and_the_earlier_film_stays)
{
    write_text("kept.mp4", "earlier");
    write_text("expected.txt", "earlier");
    const char *usual_search = getenv("PATH");
    char *search = strdup(usual_search ? usual_search : "");
    setenv("PATH", "/nowhere", 1);
    program_run finished = EAVES(YARD, "-o", "kept.mp4");
    setenv("PATH", search, 1);
    free(search);
    assert_int_equal(finished.status, 1);
    ASSERT_CONTAINS(finished.message, "needs the ffmpeg program");

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    /* Clang's OpenMP cannot start with less. */
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, usual.rlim_max}), 0);
    finished = EAVES(YARD, "--sound", "none", "-o", "kept.mp4");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(finished.status, 1);
    ASSERT_CONTAINS(finished.message, "kept.mp4: ffmpeg could not write it");
    assert_true(are_same_files("kept.mp4", "expected.txt"));
    assert_int_equal(count_files("*partial*"), 0);
}

TEST(neither_an_interrupt_nor_a_kill_leaves_a_partial_film)
{
    const int signals[] = {SIGINT, SIGKILL};
    write_text("stopped.mp4", "earlier");
    write_text("expected.txt", "earlier");
    for (uint32_t i = 0; i < COUNT_OF(signals); i++) {
        remove_files("stopped/clear/*");
        const pid_t child = START_EAVES(YARD, "--frames", "0:99999", "--sound", "none", "--truth",
                                        "stopped", "-o", "stopped.mp4");
        wait_for_file("stopped/clear/*.png");
        kill(child, signals[i]);
        assert_int_equal(wait_for_program(child).status, -signals[i]);
        assert_int_equal(count_files("*partial*"), 0);
        assert_true(are_same_files("stopped.mp4", "expected.txt"));
    }
}

TEST(a_terminal_is_told_the_time_left_and_a_pipe_nothing)
{
    remove_files("shown*");
    assert_string_equal(EAVES(YARD, "--frames", "0:1", "-o", "shown%d.png").message, "");
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const pid_t child =
        start_program(NULL, (const char *[]){YARD, "--frames", "0:9999", "-o", "shown%d.png", NULL},
                      ptsname(terminal));
    char shown[1 << 16] = "";
    for (ssize_t count = 1;
         count > 0 && !(strstr(shown, "frames") && strstr(strstr(shown, "frames"), " left"));)
        count = read(terminal, shown + strlen(shown), sizeof shown - strlen(shown) - 1);
    kill(child, SIGTERM);
    assert_int_equal(wait_for_program(child).status, -SIGTERM);
    close(terminal);
    ASSERT_CONTAINS(shown, " left");
}

TEST(the_frame_gate_passes_a_slower_saved_run_and_fails_a_faster_one)
{
    run_well(EAVES("bench", "yard.obj", "--config", "yard.json", "--pairs", "1", "--save-gate",
                   "gate.json"));
    json_t *saved = json_load_file("gate.json", 0, NULL);
    for (int is_faster = 0; is_faster < 2; is_faster++) {
        for (size_t view = 0; view < 3; view++)
            assert_int_equal(json_array_set_new(json_object_get(saved, "views"), view,
                                                json_pack("{sfsf}", "mean_ms", 1e9, "worst_ms",
                                                          is_faster && view == 2 ? 1e-9 : 1e9)),
                             0);
        json_dump_file(saved, "gate.json", 0);
        const program_run finished = EAVES("bench", "yard.obj", "--config", "yard.json", "--pairs",
                                           "1", "--gate", "gate.json");
        assert_int_equal(finished.status, is_faster);
        ASSERT_CONTAINS(finished.message, is_faster ? "view 3 has a worst_ms" : "");
    }
    json_decref(saved);
}

TEST(faults_in_options_and_configs_are_named)
{
    static const char *const usages[][4] = {
        {"--frames", "3:1", "f%d.png", "earlier"}, {"--frames", "0:1", "f.png", "numbered"},
        {"--frames", "-1:2", "f%d.png", "A:B"},    {"--shard", "2/2", "f%d.png", "from 0"},
        {"--shard", "0/2", "f.mp4", "numbered"},   {"--lapse", "1h", "f.png", "--lapse"},
        {"--camera", "drone", "f.png", "orbit"}};
    for (uint32_t i = 0; i < COUNT_OF(usages); i++) {
        const program_run finished =
            EAVES("render", "yard.obj", usages[i][0], usages[i][1], "-o", usages[i][2]);
        assert_int_equal(finished.status, 2);
        ASSERT_CONTAINS(finished.message, usages[i][3]);
    }
    static const char *const configs[][2] = {
        {"{\"models\": [{\"file\": \"gone.glb\"}]}", "gone.glb"},
        {"{\"models\": [{\"file\": \"sail.obj\", \"path\": [{\"time_s\": 1}, {\"time_s\": 1}]}]}",
         "later than"},
        {"{\"cameras\": [{\"eye_m\": [0, 1, 2]}]}", "target_m"},
        {"{\"cameras\": [{\"name\": \"../up\"}]}", "letters"},
        {"{\"cameras\": [{\"on\": \"bus\", \"eye_m\": [0, 1, 2], \"target_m\": [0, 0, 0]}]}",
         "'bus'"}};
    for (uint32_t i = 0; i < COUNT_OF(configs); i++) {
        write_text("bad.json", configs[i][0]);
        const program_run finished =
            EAVES("render", "yard.obj", "--config", "bad.json", "-o", "f%d.png");
        assert_int_equal(finished.status, 1);
        ASSERT_CONTAINS(finished.message, configs[i][1]);
    }
}

TEST(each_commands_help_has_examples_of_it)
{
    static const char *const commands[] = {"render", "bake",   "sim", "view",
                                           "bench",  "rivers", "info"};
    for (uint32_t i = 0; i < COUNT_OF(commands); i++) {
        char expected[64];
        snprintf(expected, sizeof expected, "Examples:\n  eaves %s ", commands[i]);
        run_well(EAVES(commands[i], "--help"));
        char *help = read_bytes("stdout.txt", NULL);
        ASSERT_CONTAINS(help, expected);
        free(help);
    }
}

int main(void)
{
    write_scenes();
    remove_files("*partial*");
    RUN_TESTS(cmocka_unit_test(one_run_and_shards_and_a_killed_run_give_the_same_bytes),
              cmocka_unit_test(a_rerun_draws_only_what_is_cut_short_or_came_from_other_settings),
              cmocka_unit_test(shards_start_from_one_saved_state),
              cmocka_unit_test(a_time_lapse_runs_through_hours_or_years),
              cmocka_unit_test(a_film_has_its_length_rate_and_sound_under_any_name),
              cmocka_unit_test(no_ffmpeg_or_no_room_is_one_clear_line_and_the_earlier_film_stays),
              cmocka_unit_test(neither_an_interrupt_nor_a_kill_leaves_a_partial_film),
              cmocka_unit_test(a_terminal_is_told_the_time_left_and_a_pipe_nothing),
              cmocka_unit_test(the_frame_gate_passes_a_slower_saved_run_and_fails_a_faster_one),
              cmocka_unit_test(faults_in_options_and_configs_are_named),
              cmocka_unit_test(each_commands_help_has_examples_of_it));
}
