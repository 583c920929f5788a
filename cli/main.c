/* Finds the command and runs it. */
#include "cast.h"
#include "commands.h"
#include "interrupt.h"

#include <signal.h>
#include <string.h>

static const struct command_row {
    const char *name;
    command bit;
    bool (*run)(run *state);
    const char *operands, *help;
} commands[] = {
    {"render", COMMAND_RENDER, run_render, "SCENE -o OUT.png", "a picture of the weathered scene"},
    {"bake", COMMAND_BAKE, run_bake, "SCENE -o OUT.glb", "the weathered scene as glTF"},
    {"sim", COMMAND_SIM, run_sim, "SCENE", "the water's ledger, and probes"},
    {"view", COMMAND_VIEW, run_view, "SCENE", "a window, with dials for the weather"},
    {"bench", COMMAND_BENCH, run_bench, "SCENE", "frame times, with the weather on and off"},
    {"rivers", COMMAND_RIVERS, run_rivers, "TERRAIN -o OUT.json", "its reaches and lakes"},
    {"info", COMMAND_INFO, run_info, "FILE",
     "what Eaves understood of a scene, terrain or weather file"},
};

// clang-format off
static const struct {
    command bit;
    const char *words;
} examples[] = {
    {COMMAND_RENDER, "render example:street --weather storm --hour 21 -o storm.png"},
    {COMMAND_RENDER, "render example:valley --camera lake -o lake.mp4"},
    {COMMAND_RENDER, "render town.gltf --weather snow --camera orbit --shard 0/8 --truth labels -o f%04d.png"},
    {COMMAND_BAKE, "bake statue.obj --height 2 --material '*=bronze' --years 40 -o aged.glb"},
    {COMMAND_BAKE, "bake crate.glb --years 20 --stages 4 --maps masks -o crate.glb"},
    {COMMAND_SIM, "sim example:courtyard --weather rain --duration 2h --probe 0,0,3 --json"},
    {COMMAND_SIM, "sim roof.glb --weather oslo.epw --start 01-10 --duration 3d --csv history.csv"},
    {COMMAND_VIEW, "view example:street --weather rain"},
    {COMMAND_VIEW, "view statue.obj --height 2 --ground"},
    {COMMAND_BENCH, "bench example:street --weather storm --size 1920x1080 --json"},
    {COMMAND_BENCH, "bench example:valley --gate before.json"},
    {COMMAND_RIVERS, "rivers alps.tif -o water.json --map map.png"},
    {COMMAND_RIVERS, "rivers hills.png --extent 8000 --height-range 200,900 -o water.json"},
    {COMMAND_INFO, "info scan.ply"},
    {COMMAND_INFO, "info oslo.epw --json"},
};
// clang-format on

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

/* only is NULL for all commands. */
static outcome print_help(const struct command_row *only)
{
    puts("Eaves puts weather and age on a 3D scene.\n");
    for (const struct command_row *row = commands; row < commands + COMMAND_COUNT; row++)
        if (!only || row == only)
            printf("  eaves %-6s %-19s %s\n", row->name, row->operands, row->help);
    puts("\nSCENE is a model (.gltf, .glb, .obj, .fbx, .ply, .stl), a terrain (.png, .asc, .tif),\n"
         "example:street, example:courtyard or example:valley.\n"
         "Metres; +Y is up, north is -Z.\n");
    print_option_help(stdout, only ? only->bit : ~0u);
    puts("\nExamples:");
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++)
        if (only ? examples[i].bit == only->bit : i == 0 || examples[i].bit != examples[i - 1].bit)
            printf("  eaves %s\n", examples[i].words);
    return OUTCOME_DONE;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static outcome run_command(const struct command_row *row, int count, char **arguments)
{
    for (int i = 0; i < count; i++)
        if (asks_for_help(arguments[i]))
            return print_help(row);

    options asked;
    outcome result = read_options(row->bit, row->name, count, arguments, &asked);
    if (result == OUTCOME_DONE) {
        /* A window closes by itself. */
        if (row->bit != COMMAND_VIEW)
            watch_for_interrupts();
        run state = {.asked = &asked, .job = eaves_job_def_default()};
        state.job.user = &state.progress;
        state.job.progress = show_progress;
        if (is_given(asked.threads))
            state.job.thread_count = (uint32_t)asked.threads;
        result = row->run(&state)     ? OUTCOME_DONE
                 : state.is_bad_usage ? OUTCOME_BAD_USAGE
                                      : OUTCOME_FAILED;
        clear_progress();
        end_if_interrupted();
        free_cast(&state);
        json_decref(state.stages);
        json_decref(state.choices);
        eaves_weather_record_destroy(state.record);
        eaves_device_destroy(state.device);
        eaves_world_destroy(state.world);
        eaves_scene_destroy(state.scene);
        eaves_rivers_destroy(state.rivers);
        eaves_terrain_destroy(state.terrain);
    }
    free_options(&asked);
    return result;
}

static outcome dispatch(int count, char **words)
{
    if (count == 0) {
        complain(
            "needs a command: render, bake, sim, view, bench, rivers or info; see 'eaves --help'");
        return OUTCOME_BAD_USAGE;
    }
    const char *name = words[0];
    if (asks_for_help(name) || strcmp(name, "help") == 0)
        return print_help(NULL);
    if (strcmp(name, "--version") == 0) {
        printf("eaves %s\n", eaves_version());
        return OUTCOME_DONE;
    }
    for (const struct command_row *row = commands; row < commands + COMMAND_COUNT; row++)
        if (strcmp(name, row->name) == 0)
            return run_command(row, count - 1, words + 1);
    complain("unknown command '%s'; see 'eaves --help'", name);
    return OUTCOME_BAD_USAGE;
}

int main(int argc, char **argv)
{
    /* A file-size limit should fail the write, which cleans up, and not kill the program. */
    signal(SIGXFSZ, SIG_IGN);
    return (int)dispatch(argc - 1, argv + 1);
}
