/* Draws a diagnostic's colour scale, or its keys, onto a finished picture. */
#include "base/color.h"
#include "render/diagnostics.h"
#include "render/shaders/layout.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    PANEL_WIDTH = 136,
    SCALE_HEIGHT = 27,
    KEY_HEIGHT = 7,
    MOST_KEYS = 16,
    PANEL_HEIGHT = 4 + MOST_KEYS * KEY_HEIGHT,
    BAR_LEFT = 10,
    BAR_WIDTH = 116,
    ADVANCE = 4
};

static const char letters[] = "0123456789.,%/ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* Three by five: an octal digit a row, from the top. */
static const uint16_t glyphs[] = {075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122,
                                  075757, 075717, 000002, 000024, 051245, 011244, 025755, 065656,
                                  034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
                                  055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655,
                                  034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247};
_Static_assert(EA_COUNT(glyphs) + 1 == sizeof letters, "a glyph a letter");

typedef struct panel {
    size_t width, height; /* In use. */
    uint8_t rgb[PANEL_HEIGHT][PANEL_WIDTH][3];
} panel;

static void write_text(panel *canvas, size_t left, size_t top, const char *text)
{
    for (; *text && left + ADVANCE <= PANEL_WIDTH; text++, left += ADVANCE) {
        const char *letter = strchr(letters, toupper((unsigned char)*text));
        for (size_t dot = 0; letter && dot < 15; dot++)
            if (glyphs[letter - letters] >> (14 - dot) & 1)
                memset(canvas->rgb[top + dot / 3][left + dot % 3], 255, 3);
    }
}

static void fill(panel *canvas, size_t left, size_t top, size_t width, size_t height, ea_vec3 color)
{
    for (size_t y = top; y < top + height; y++)
        for (size_t x = left; x < left + width; x++)
            for (uint32_t channel = 0; channel < 3; channel++)
                canvas->rgb[y][x][channel] =
                    ea_unit_to_byte(ea_linear_to_srgb(ea_component(color, channel)));
}

static void draw_scale(panel *canvas, const ea_diagnostic *diagnostic)
{
    write_text(canvas, BAR_LEFT, 3, diagnostic->title);
    for (size_t x = 0; x < BAR_WIDTH; x++)
        fill(canvas, BAR_LEFT + x, 10, 1, 7, ea_diagnostic_ramp((float)x / (BAR_WIDTH - 1)));
    for (size_t tick = 0; tick < EA_COUNT(diagnostic->ticks); tick++)
        write_text(canvas,
                   BAR_LEFT + tick * BAR_WIDTH / 4 - strlen(diagnostic->ticks[tick]) * ADVANCE / 2,
                   19, diagnostic->ticks[tick]);
    canvas->width = PANEL_WIDTH;
    canvas->height = SCALE_HEIGHT;
}

static void add_key(panel *canvas, ea_key key)
{
    const size_t top = canvas->height ? canvas->height - 1 : 3;
    if (top + KEY_HEIGHT >= PANEL_HEIGHT)
        return;
    fill(canvas, 3, top, 5, 5, key.color);
    write_text(canvas, 11, top, key.name);
    canvas->width = (size_t)fmin(
        fmax((double)canvas->width, (double)(13 + strlen(key.name) * ADVANCE)), PANEL_WIDTH);
    canvas->height = top + KEY_HEIGHT + 1;
}

static void add_kinds(panel *canvas, const eaves_world *world)
{
    const ea_kinds kinds = world->placement.scene->kinds;
    bool is_present[UINT8_MAX + 1] = {false};
    for (size_t body = 0; body < ea_body_count(world); body++)
        for (uint32_t cell = 0; cell < ea_body(world, body)->surface.cell_count; cell++)
            is_present[ea_body(world, body)->surface.kinds[cell]] = true;
    for (uint32_t kind = 0; kind < kinds.count; kind++)
        if (is_present[kind])
            add_key(canvas, (ea_key){kinds.at[kind].name, ea_category_color(kind)});
}

/* What the last step latched, which step that was, and how long ago it ended. */
static void add_forcing(panel *canvas, const eaves_world *world)
{
    const ea_forcing *forcing = &world->last_forcing;
    char lines[3][48];
    snprintf(lines[0], sizeof *lines, "rain %.1f, snow %.1f mm/h",
             forcing->rain_kg_m2_s * EA_MM_H_PER_KG_M2_S,
             forcing->snow_kg_m2_s * EA_MM_H_PER_KG_M2_S);
    snprintf(lines[1], sizeof *lines, "wind %.1f m/s, %u showers", forcing->wind_m_s,
             forcing->shower_count);
    snprintf(lines[2], sizeof *lines, "step %.0f, %.2f s old",
             ceil((double)world->committed / (double)world->step),
             ea_seconds(world->now - world->committed));
    for (size_t i = 0; i < EA_COUNT(lines); i++)
        add_key(canvas, (ea_key){lines[i], {0, 0, 0}});
}

void ea_draw_legend(const ea_diagnostic *diagnostic, const eaves_world *world, uint8_t *rgba,
                    uint32_t width, uint32_t height)
{
    const size_t zoom = 1 + (width / 2 < height ? width / 2 : height) / 300;
    panel canvas = {0};
    if (diagnostic->title)
        draw_scale(&canvas, diagnostic);
    if (diagnostic->shading == EA_VIEW_FORCING)
        add_forcing(&canvas, world);
    for (const ea_key *key = diagnostic->keys; key && key->name; key++)
        add_key(&canvas, *key);
    if (diagnostic->shading == EA_VIEW_KINDS)
        add_kinds(&canvas, world);
    for (int motion = 0; diagnostic->has_trails && motion < EA_MOTION_COUNT; motion++)
        add_key(&canvas, ea_motion_keys[motion]);
    if (width < 2 * PANEL_WIDTH || height < 4 * SCALE_HEIGHT || height < canvas.height * zoom)
        return;
    const size_t top = height - canvas.height * zoom;
    for (size_t y = 0; y < canvas.height * zoom; y++)
        for (size_t x = 0; x < canvas.width * zoom; x++)
            memcpy(rgba + ((top + y) * width + x) * 4, canvas.rgb[y / zoom][x / zoom], 3);
}
