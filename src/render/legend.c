/* Draws a diagnostic's colour scale and its labels onto a finished picture. */
#include "base/color.h"
#include "render/diagnostics.h"
#include "render/shaders/layout.h"

#include <string.h>

enum { PANEL_WIDTH = 136, PANEL_HEIGHT = 27, BAR_LEFT = 10, BAR_WIDTH = 116, ADVANCE = 4 };

static const char letters[] = "0123456789.,%/ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* Three by five: an octal digit a row, from the top. */
static const uint16_t glyphs[] = {075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122,
                                  075757, 075717, 000002, 000024, 051245, 011244, 025755, 065656,
                                  034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
                                  055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655,
                                  034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247};
_Static_assert(EA_COUNT(glyphs) + 1 == sizeof letters, "a glyph a letter");

typedef struct panel {
    uint8_t rgb[PANEL_HEIGHT][PANEL_WIDTH][3];
} panel;

static void write_text(panel *canvas, size_t left, size_t top, const char *text)
{
    for (; *text; text++, left += ADVANCE) {
        const char *letter = strchr(letters, *text);
        for (size_t dot = 0; letter && dot < 15; dot++)
            if (glyphs[letter - letters] >> (14 - dot) & 1)
                memset(canvas->rgb[top + dot / 3][left + dot % 3], 255, 3);
    }
}

void ea_draw_legend(const ea_diagnostic *diagnostic, uint8_t *rgba, uint32_t width, uint32_t height)
{
    const size_t zoom = 1 + (width / 2 < height ? width / 2 : height) / 300;
    if (!diagnostic->value_at || width < 2 * PANEL_WIDTH || height < 4 * PANEL_HEIGHT)
        return;
    panel canvas = {0};
    write_text(&canvas, BAR_LEFT, 3, diagnostic->title);
    for (size_t x = 0; x < BAR_WIDTH; x++) {
        const ea_vec3 color = ea_diagnostic_ramp((float)x / (BAR_WIDTH - 1));
        for (size_t y = 10; y < 17; y++)
            for (uint32_t channel = 0; channel < 3; channel++)
                canvas.rgb[y][BAR_LEFT + x][channel] =
                    ea_unit_to_byte(ea_linear_to_srgb(ea_component(color, channel)));
    }
    for (size_t tick = 0; tick < EA_COUNT(diagnostic->ticks); tick++)
        write_text(&canvas,
                   BAR_LEFT + tick * BAR_WIDTH / 4 - strlen(diagnostic->ticks[tick]) * ADVANCE / 2,
                   19, diagnostic->ticks[tick]);

    const size_t top = height - PANEL_HEIGHT * zoom;
    for (size_t y = 0; y < PANEL_HEIGHT * zoom; y++)
        for (size_t x = 0; x < PANEL_WIDTH * zoom; x++)
            memcpy(rgba + ((top + y) * width + x) * 4, canvas.rgb[y / zoom][x / zoom], 3);
}
