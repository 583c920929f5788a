#include "option_table.h"

#include "fields.h"
#include "option_readers.h"

#include <string.h>

enum {
    PICTURES = COMMANDS_THAT_DRAW,
    WORLDS = COMMAND_SIM | COMMAND_BAKE | PICTURES,
    SCENES = WORLDS | COMMAND_INFO,
    WATERS = WORLDS | COMMAND_RIVERS,
    ALL = SCENES | COMMAND_RIVERS,
    WRITERS = COMMANDS_THAT_WRITE,

    PATH = OPTION_NAMES_FILE,
    WORD = OPTION_TAKES_WORD,
    LISTS = OPTION_LISTS,
    PLURAL = OPTION_HAS_PLURAL,
    UNDIGESTED = OPTION_UNDIGESTED,
    UNSAVED = OPTION_UNSAVED,
    IN_STATE = OPTION_IN_STATE
};

#define AT(field) offsetof(options, field)

// clang-format off
const option_row OPTIONS[] = {
    {"-o", "FILE", WRITERS | PATH | UNDIGESTED | UNSAVED, as_text, AT(output), 0, 0, "where to write"},
    {"--json", NULL, ALL | UNDIGESTED | UNSAVED, as_switch, AT(prints_json), 0, 0, "print one JSON object"},
    {"--scale", "F", ALL, as_number, AT(scale), 1e-9, 1e9, "metres per file unit"},
    {"--height", "M", ALL, as_number, AT(height_m), 1e-4, 1e6, "scale to this height"},
    {"--up", "y|z", SCENES | WORD, as_up_axis, 0, 0, 0, "the file's up axis"},
    {"--allow-folder", "DIR", SCENES | PATH | LISTS | PLURAL | UNDIGESTED, as_one_more, AT(allowed_folders), 0, 0, "let a model use files from there too; repeatable"},
    {"--gltf-scene", "NAME|N", SCENES, as_text, AT(gltf_scene), 0, 0, "one of the several scenes in a file"},
    {"--ground", NULL, SCENES, as_switch, AT(has_ground), 0, 0, "add paving under the model"},
    {"--material", "GLOB=KIND", SCENES | PLURAL, as_kind_rule, 0, 0, 0, "say what things are made of; repeatable"},
    {"--ignore", "GLOB", SCENES | LISTS, as_one_more, AT(ignored), 0, 0, "objects that take no part; repeatable"},
    {"--context", "GLOB", SCENES | LISTS, as_one_more, AT(contexts), 0, 0, "objects that shelter and drip, but are not baked; repeatable"},
    {"--extent", "M", ALL, as_number, AT(extent_m), 1e-3, 1e6, "a terrain's width"},
    {"--height-range", "LOW,HIGH", ALL, as_height_range, 0, 0, 0, "the heights of its black and white"},
    {"--runoff", "MM_YEAR", WATERS, as_number, AT(runoff_mm_year), 0, 1e9, "what feeds its rivers"},
    {"--min-lake-area", "M2", WATERS, as_number, AT(least_lake_m2), 0, 1e15, "drop smaller lakes; 0 keeps all"},
    {"--min-catchment", "M2", WATERS, as_number, AT(least_catchment_m2), 0, 1e15, "the area at which a river begins"},
    {"--water", "FILE|none", WATERS | PATH | WORD | UNDIGESTED, as_text, AT(water_path), 0, 0, "these rivers and lakes, in any scene"},
    {"--map", "FILE.png", COMMAND_RIVERS | PATH, as_text, AT(map_path), 0, 0, "draw a map too"},
    {"--woods", "M", PICTURES, as_number, AT(woods_m), 0, 3000, "the radius of a terrain's trees, round the view; 0 for none, round --ground too"},
    {"--cell", "M", WORLDS, as_number, AT(cell_m), 1e-5, 1e5, "one cell size everywhere"},
    {"--cells", "N", WORLDS, as_whole, AT(cell_budget), 1e3, 1e8, "the budget for cells of varying size"},
    {"--dry", "GLOB", WORLDS | LISTS, as_one_more, AT(dry), 0, 0, "surfaces that never look wet; repeatable"},
    {"--years", "N", WORLDS | IN_STATE, as_number, AT(years), 0, 1e4, "age the scene first"},
    {"--climate", "NAME|FILE", WORLDS | PATH | WORD | UNDIGESTED, as_climate, AT(climate), 0, 0, "temperate, coastal, industrial, tropical, desert, alpine, or a weather file"},
    {"--climate-wind", "DEG|all", WORLDS | WORD, as_climate_wind, 0, 0, 0, "where its rain comes from; all suits a prop"},
    {"--so2", "X", WORLDS, as_number, AT(so2_mg_m2_day), 0, 1e4, "deposition in mg/m2 a day"},
    {"--chloride", "X", WORLDS, as_number, AT(chloride_mg_m2_day), 0, 1e4, "deposition in mg/m2 a day"},
    {"--tons", "N", WORLDS, as_whole, AT(tons), 0, 1e12, "gamma-tons in the whole run"},
    {"--iterations", "N", WORLDS, as_whole, AT(iterations), 1, 1e4, "at least this many rounds of tons"},
    {"--stages", "K", WORLDS | UNSAVED, as_whole, AT(stages), 1, 999, "K evenly spaced results, from new to old"},
    {"--strength", "NAME=F", WORLDS, as_strength, AT(strengths), 0, 0, "scale a substance, a probe's mask or all; repeatable"},
    {"--weather", "NAME|FILE", WORLDS | PATH | WORD | UNDIGESTED | IN_STATE, as_weather, AT(weather), 0, 0, "clear, fog, drizzle, rain, storm, snow, blizzard, still, or an EPW or CSV"},
    {"--weather-units", "UNIT,...", SCENES, as_text, AT(weather_units), 0, 0, "of a table's columns that name none: F,in,mph, or metric or us"},
    {"--weather-columns", "NAME=HEADING", SCENES, as_text, AT(weather_columns), 0, 0, "what its columns hold: temperature=TT,precipitation=R1"},
    {"--date-order", "dmy|mdy|ymd", SCENES | WORD, as_date_order, AT(date_order), 0, 0, "of its dates, if it does not show"},
    {"--decimal-mark", "point|comma", ALL | WORD, as_decimal_mark, AT(decimal_mark), 0, 0, "of a table or an ASCII grid that does not show it"},
    {"--station", "ID|NAME", SCENES, as_text, AT(station), 0, 0, "one of its several stations"},
    {"--start", "DATE", WORLDS | IN_STATE, as_date, AT(start), 0, 0, "when the weather begins: 2021-07-14T06:30"},
    {"--snow", "MM_H", WORLDS | IN_STATE, as_number, AT(snow_mm_h), 0, 1e4, "override the weather's snow, as water"},
    {"--rain", "MM_H", WORLDS | IN_STATE, as_number, AT(rain_mm_h), 0, 1e4, "override the weather's rain"},
    {"--wind", "M_S", WORLDS | IN_STATE, as_number, AT(wind_m_s), 0, 150, "its wind speed"},
    {"--wind-from", "DEG", WORLDS | IN_STATE, as_number, AT(wind_from_deg), -720, 720, "its bearing; 270 blows toward +X"},
    {"--gust", "F", WORLDS | IN_STATE, as_number, AT(gust_share), 0, 1, "its gusts, as a share of the speed"},
    {"--temperature", "C", WORLDS | IN_STATE, as_number, AT(celsius), -100, 70, "its air temperature"},
    {"--humidity", "PCT", WORLDS | IN_STATE, as_number, AT(humidity_pct), 0, 100, "its relative humidity"},
    {"--hour", "H", WORLDS | IN_STATE, as_number, AT(hour), 0, 24, "the time of day at the end"},
    {"--wetness", "F", WORLDS, as_number, AT(wetness), 0, 1, "wet what faces the sky; changes the look, never the ledger"},
    {"--duration", "T", WORLDS | WORD, as_time, AT(duration_s), 0, 1e10, "time in the weather: 90s, 20min, 3h, 2d"},
    {"--dt", "T", WORLDS | WORD, as_time, AT(step_s), 1e-4, 1e7, "the water's step"},
    {"--probe", "x,y,z[,radius]", WORLDS | PLURAL | UNDIGESTED, as_probe, 0, 0, 0, "report the surface there; repeatable"},
    {"--source", "x,y,z,L_S", WORLDS | PLURAL | IN_STATE, as_source, 0, 0, 0, "pour water there, in litres a second; repeatable"},
    {"--drain", "x,y,z[,radius]", WORLDS | PLURAL, as_drain, 0, 0, 0, "let water out there; repeatable"},
    {"--csv", "FILE", WORLDS | PATH | UNDIGESTED | UNSAVED, as_text, AT(csv_path), 0, 0, "write the ledger and probes over time"},
    {"--every", "T", WORLDS | WORD | UNDIGESTED | UNSAVED, as_time, AT(every_s), 1e-4, 1e10, "between its rows; by default a step"},
    {"--save", "FILE", WORLDS | PATH | UNDIGESTED | UNSAVED, as_text, AT(save_path), 0, 0, "save the state at the end"},
    {"--restore", "FILE", WORLDS | PATH | UNDIGESTED, as_text, AT(restore_path), 0, 0, "start from a saved state"},
    {"--surface", "FILE", WORLDS | PATH | UNDIGESTED, as_text, AT(surface_path), 0, 0, "load the built surface from here, or build and save it"},
    {"--config", "FILE.json", ALL | UNDIGESTED | UNSAVED, as_text, AT(config_path), 0, 0, "the same options as keys; flags win"},
    {"--seed", "N", WORLDS, as_seed, AT(seed), 0, 0, "for everything random"},
    {"--threads", "N", ALL | UNDIGESTED | UNSAVED, as_whole, AT(threads), 1, 1024, "never changes a result"},
    {"--backend", "cpu|gpu", WORLDS | WORD | UNSAVED, as_backend, 0, 0, 0, "where the water is stepped"},
    {"--size", "N", COMMAND_BAKE | WORD, as_whole, AT(texture_size), 64, 16384, "of the baked textures"},
    {"--mode", "MODE", COMMAND_BAKE | WORD, as_bake_mode, 0, 0, 0, "auto, in-place, atlas or overlay"},
    {"--variants", "N", COMMAND_BAKE, as_whole, AT(variants), 1, 1e6, "results that a mesh's instances share"},
    {"--maps", "DIR", COMMAND_BAKE | PATH, as_text, AT(maps_path), 0, 0, "write the masks and textures there too"},
    {"--engine", "NAME", COMMAND_BAKE | WORD, as_engine, 0, 0, 0, "pack those textures for gltf, godot, unity, unity-hdrp, unreal or blender"},
    {"--mask-format", "png|exr", COMMAND_BAKE | WORD, as_mask_format, 0, 0, 0, "of those masks"},
    {"--pack", "R,G,B[,A]", COMMAND_BAKE | PLURAL, as_one_more, AT(packs), 0, 0, "these masks in one image too; repeatable"},
    {"--compose", "DIR", COMMAND_BAKE | PATH, as_text, AT(compose_path), 0, 0, "use the masks there, and trace nothing"},
    {"--web", "DIR", COMMAND_BAKE | PATH, as_text, AT(web_path), 0, 0, "write a web page there; by default of 30 years in 4 stages"},
    {"--three", "DIR", COMMAND_BAKE | PATH, as_text, AT(three_path), 0, 0, "the npm package of three.js to copy into that page"},
    {"--size", "WxH", PICTURES | WORD, as_picture_size, 0, 0, 0, "of the picture"},
    {"--camera", "x,y,z,tx,ty,tz", PICTURES | COMMAND_BAKE, as_camera, 0, 0, 0, "the eye and its target; or the name of a camera or flight, such as orbit"},
    {"--fov", "DEG", PICTURES | COMMAND_BAKE, as_number, AT(fov_deg), 0.1, 170, "the vertical field of view"},
    {"--view", "NAME", PICTURES | WORD, as_text, AT(view), 0, 0, "final, a substance, or a diagnostic such as wetness, flow, pools or overdraw"},
    {"--samples", "N", PICTURES, as_whole, AT(samples), 1, 256, "a pixel; more is smoother"},
    {"--particles", "N", PICTURES, as_whole, AT(particles), 0, 16e6, "drops and flakes drawn"},
    {"--shutter", "T", PICTURES | WORD, as_time, AT(shutter_s), 1e-5, 1, "the time that a streak stands for"},
    {"--visibility", "M", PICTURES, as_number, AT(visibility_m), 1, 1e6, "fog that hides all beyond this"},
    {"--exposure", "auto|off|EV", PICTURES | WORD, as_exposure, AT(exposure_ev), -10, 25, "15 suits noon, and 4 a lit street"},
    {"--bloom", "auto|off|F", PICTURES | WORD, as_bloom, AT(bloom), 0, 1, "the share of light that spreads"},
    {"--planar", "auto|on|off", PICTURES | WORD, as_auto_on_off, AT(planar), 0, 0, "the planar reflection; auto skips it when nothing is wet"},
    {"--plane", "Y", PICTURES, as_number, AT(plane_y_m), -1e7, 1e7, "its level, in metres"},
    {"--sway-reach", "M", PICTURES, as_number, AT(sway_reach_m), 0, 1e9, "foliage is still from this far away"},
    {"--hide", "EFFECT", PICTURES | WORD | LISTS, as_hidden_effect, 0, 0, 0, "precipitation, splashes, haze, water, ripples, snow, films, flow or sway; repeatable"},
    {"--no-weather", NULL, PICTURES, as_switch, AT(hides_weather), 0, 0, "the dry scene under a clear sky"},
    {"--lens-drops", "F", PICTURES, as_number, AT(lens_drops), 0, 1, "how far the lens is open to the rain"},
    {"--frames", "A:B", COMMAND_RENDER | UNDIGESTED | UNSAVED, as_frames, 0, 0, 0, "frames A to B; frame k is k/fps after the duration"},
    {"--fps", "N", COMMAND_RENDER, as_number, AT(fps), 1e-4, 1000, "frames a second; default 30"},
    {"--lapse", "T", COMMAND_RENDER | WORD | UNSAVED, as_lapse, AT(lapse_s), 1e-3, 1e7, "what passes in a second of film: 2h of weather, or 3y of age"},
    {"--sound", "all|wind|none", COMMAND_RENDER | WORD | UNDIGESTED, as_sound, AT(sound), 0, 0, "the mix under an .mp4"},
    {"--animate", "auto|on|off", WORLDS | WORD, as_auto_on_off, AT(animation), 0, 0, "a model's own animation; auto plays it in frames"},
    {"--truth", "DIR", COMMAND_RENDER | PATH | UNDIGESTED | UNSAVED, as_text, AT(truth_path), 0, 0, "write each frame's labels there"},
    {"--shard", "I/N", COMMAND_RENDER | UNDIGESTED | UNSAVED, as_shard, 0, 0, 0, "draw every Nth frame, from frame I"},
    {"--save-gate", "FILE", COMMAND_BENCH | PATH | UNDIGESTED, as_text, AT(saved_gate_path), 0, 0, "time three views, and save the run"},
    {"--gate", "FILE", COMMAND_BENCH | PATH | UNDIGESTED, as_text, AT(gate_path), 0, 0, "fail if they are slower than in that run"},
    {"--gate-margin", "F", COMMAND_BENCH | UNDIGESTED, as_number, AT(gate_margin), 0, 100, "by more than this share; default 0.15"},
    {"--pairs", "N", COMMAND_BENCH | UNDIGESTED, as_whole, AT(pairs), 1, 1000, "of frames to time, with and without weather"},
    {0}};
// clang-format on

_Static_assert(sizeof OPTIONS / sizeof *OPTIONS <= MOST_OPTIONS, "each has a digest");

const char *long_name(const option_row *row)
{
    return strcmp(row->name, "-o") == 0 ? "--output" : row->name;
}

unsigned traits_of_key(const char *key)
{
    for (const option_row *row = OPTIONS; row->name; row++) {
        char own[KEY_BYTES];
        respell_key(long_name(row) + 2, own);
        const size_t length = strlen(own);
        if (strncmp(key, own, length) == 0 &&
            (!key[length] || (row->flags & PLURAL && strcmp(key + length, "s") == 0)))
            return row->flags;
    }
    return 0;
}
