/* The loss of metal in the open is published. How it scales with shelter, and all else here, is
 * our own model. */
#include "ageing/rules.h"

#include "laws/water.h"

#include <string.h>

static const float SHELTERED_LOSS_SHARE = 0.35f; /* Dew and humid air still get there. */
static const float WETTING_CATCHMENT_M = 0.35f;

static bool has_word(const char *words, const char *word)
{
    const size_t length = word ? strlen(word) : 0;
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static bool acts_on(const ea_rule *rule, const ea_kind *kind)
{

    const bool is_of_metal = rule->cause == EA_CAUSE_METAL_LOSS;
    if (rule->on && !has_word(rule->on, kind->name) && !has_word(rule->on, kind->like) &&
        !has_word(rule->on, kind->metal))
        return false;
    if (is_of_metal || rule->cause == EA_CAUSE_PAINT_FAILURE)
        return is_of_metal ? kind->metal != NULL : kind->paint_life_years > 0;
    return kind->permanence > 0 && rule->yield > 0 &&
           (rule->likings[EA_FERTILITY] < 1 || kind->fertility > 0);
}

void ea_open_rule_book(const ea_survey *survey, const ea_age *age, ea_rule_book *book)
{
    const ea_surface *surface = survey->surface;
    const ea_chemistry *chemistry = age->chemistry;
    const ea_kinds kinds = surface->placement->scene->kinds;
    bool is_present[EA_MOST_KINDS] = {false};
    for (uint32_t cell = 0; cell < surface->cell_count; cell++)
        is_present[surface->kinds[cell]] = true;
    *book = (ea_rule_book){0};
    for (uint32_t index = 0; index < chemistry->rule_count; index++) {
        const ea_rule *rule = &chemistry->rules[index];
        for (uint32_t kind = 0; kind < kinds.count; kind++) {
            if (is_present[kind] && acts_on(rule, &kinds.at[kind])) {
                book->kind_rules[kind] |= (uint64_t)1 << index;
                book->possible |= 1u << rule->substance;
            }
        }
        for (int quality = 0; quality < EA_QUALITY_COUNT; quality++)
            book->rule_likings[index] |= (uint16_t)((rule->likings[quality] != 0) << quality);
    }
    for (uint32_t substance = 0; substance < chemistry->substance_count; substance++)
        if (survey->supplies_kg_m2_s[substance] || age->stocks_kg_m2[substance])
            book->possible |= 1u << substance;
}

void ea_date_rule_book(const ea_survey *survey, double start_years, double step_years,
                       ea_rule_book *book)
{
    const eaves_climate_def *climate = &survey->climate;
    const ea_kinds kinds = survey->surface->placement->scene->kinds;
    const float mg_day_per_kg_s = 86400e6f;
    const float celsius = climate->air_temperature_k - EA_FREEZING_K;
    const float years = (float)step_years;
    const float step_s = (float)(step_years * EAVES_SECONDS_PER_YEAR);
    book->start_years = (float)start_years;
    book->end_years = (float)(start_years + step_years);
    book->causes[EA_CAUSE_TIME] = years;
    book->causes[EA_CAUSE_SUNLIGHT] = years * climate->sunshine_share;
    book->causes[EA_CAUSE_GROWTH] = years * ea_smoothstep(-6, 16, celsius);
    book->causes[EA_CAUSE_DUST] = step_s * climate->dust_kg_m2_s;
    book->causes[EA_CAUSE_SO2] = step_s * climate->so2_kg_m2_s;
    book->causes[EA_CAUSE_CHLORIDE] = step_s * climate->chloride_kg_m2_s;
    for (uint32_t kind = 0; kind < kinds.count; kind++) {
        const ea_metal *metal = ea_find_metal(kinds.at[kind].metal);
        for (int end = 0; metal && end < 2; end++)
            book->open_loss_um[kind][end] =
                ea_first_year_loss_um(metal->law, celsius, climate->relative_humidity * 100,
                                      climate->so2_kg_m2_s * mg_day_per_kg_s,
                                      climate->chloride_kg_m2_s * mg_day_per_kg_s) *
                ea_loss_growth(end ? book->end_years : book->start_years, metal->law.time_exponent);
    }
}

static void describe_place(const ea_survey *survey, const ea_age *age, uint32_t cell,
                           float qualities[EA_QUALITY_COUNT])
{
    const ea_surface *surface = survey->surface;
    const ea_kind *kind = ea_cell_kind(surface, cell);
    const float direct = survey->rain_shares[cell];
    const float splash = survey->splashes[cell] * (1 + 0.6f * survey->weaknesses[cell]);
    const float running = age->catchments_m[cell] / WETTING_CATCHMENT_M + 2.5f * splash * splash;
    const float wetness = ea_min(1.04f * (1 - ea_decayed(3.3f * direct * direct + running)), 1);
    const float up = surface->normals[cell].y;
    const float fringe = ea_max(4 * wetness * (1 - wetness) * ea_decayed(9 * direct),
                                ea_max(1 - 5 * fabsf(splash - 0.3f), 0));
    qualities[EA_WETNESS] = wetness;
    qualities[EA_TIDEMARK] = fringe * ea_smoothstep(-0.4f, 0.6f, survey->weaknesses[cell]);
    qualities[EA_SPLASH] = ea_min(splash, 1);
    qualities[EA_SUN] = survey->suns[cell];
    qualities[EA_SHELTER] =
        ea_saturate(1.15f - surface->sky_views[cell] - surface->bounce_views[cell]);
    qualities[EA_UPWARD] = ea_max(up, 0);
    qualities[EA_EDGE] = ea_max(survey->bends[cell], 0);
    qualities[EA_CREVICE] = ea_max(-survey->bends[cell], 0);
    qualities[EA_POROSITY] = kind->porosity;
    qualities[EA_FERTILITY] = kind->fertility;
}

/* Paint fails in patches, at a spread of ages round its life: first at edges, where it is thin,
 * and where water lies. Gives the failure at an age of one year; it grows as the cube. */
static float paint_frailty(const ea_survey *survey, uint32_t cell, const float *qualities)
{
    const float beating =
        0.3f + 0.16f * qualities[EA_WETNESS] + 0.14f * qualities[EA_SUN] +
        0.1f * ea_min(survey->rain_shares[cell], 1) +
        ea_mix(0.25f, 1.35f, ea_smoothstep(-0.35f, 0.45f, survey->weaknesses[cell])) *
            qualities[EA_EDGE] +
        0.7f * qualities[EA_CREVICE] * qualities[EA_WETNESS];
    const float wear = beating * (1 + 0.6f * survey->weaknesses[cell]) /
                       ea_cell_kind(survey->surface, cell)->paint_life_years;
    return 0.5f * wear * wear * wear;
}

/* Each is the difference of a function of age, so the number of iterations cannot matter. */
static void find_own_causes(const ea_rule_book *book, const ea_survey *survey, uint32_t cell,
                            const float *qualities, float guidance, float causes[2])
{
    const ea_kind *kind = ea_cell_kind(survey->surface, cell);
    const float *open_um = book->open_loss_um[survey->surface->kinds[cell]];
    float bare[2] = {1, 1};
    causes[EA_CAUSE_PAINT_FAILURE] = 0;
    if (kind->paint_life_years > 0) {
        const float frailty = guidance * paint_frailty(survey, cell, qualities);
        const float before = frailty * book->start_years * book->start_years * book->start_years;
        const float after = frailty * book->end_years * book->end_years * book->end_years;
        causes[EA_CAUSE_PAINT_FAILURE] = after - before;
        bare[0] = 1 - ea_decayed(before);
        bare[1] = 1 - ea_decayed(after);
    }
    causes[EA_CAUSE_METAL_LOSS] = guidance *
                                  ea_mix(SHELTERED_LOSS_SHARE, 1, qualities[EA_WETNESS]) *
                                  ea_max(open_um[1] * bare[1] - open_um[0] * bare[0], 0);
}

/* Things grow in humid air, and in any air where water keeps running, as under a leak. */
static float dampness_for_growth(const ea_survey *survey, const ea_age *age, uint32_t cell)
{
    const float kg_m_year =
        age->catchments_m[cell] * survey->rain_kg_m2_s * (float)EAVES_SECONDS_PER_YEAR;
    return ea_max(ea_smoothstep(0.55f, 0.9f, survey->climate.relative_humidity),
                  0.65f * ea_smoothstep(500, 5000, kg_m_year));
}

static float liked(float liking, float quality)
{
    float factor = 1;
    quality = liking < 0 ? 1 - quality : quality;
    const int whole = (int)fabsf(liking);
    for (int i = 0; i < whole; i++)
        factor *= quality;
    return factor * ea_mix(1, quality, fabsf(liking) - (float)whole);
}

static void add_product(ea_products *products, uint32_t substance, float kg_m2, float runoff_share)
{
    if (!(products->made >> substance & 1))
        products->kg_m2[substance] = products->runoff_kg_m2[substance] = 0;
    products->made |= 1u << substance;
    products->kg_m2[substance] += kg_m2;
    products->runoff_kg_m2[substance] += kg_m2 * runoff_share;
}

void ea_apply_rules(const ea_rule_book *book, const ea_survey *survey, const ea_age *age,
                    uint32_t cell, ea_products *products)
{
    const ea_surface *surface = survey->surface;
    const ea_chemistry *chemistry = age->chemistry;
    const float guidance = ea_guidance(survey, chemistry, EA_NONE, cell);
    float qualities[EA_QUALITY_COUNT];
    float own_causes[2];
    describe_place(survey, age, cell, qualities);
    find_own_causes(book, survey, cell, qualities, guidance, own_causes);
    const float dampness = dampness_for_growth(survey, age, cell);
    products->made = 0;
    products->metal_lost_um = own_causes[EA_CAUSE_METAL_LOSS];

    /* What the air brings does not get into a closed room. */
    const float reach = guidance * (1 + 0.6f * survey->weaknesses[cell]) *
                        ea_cell_kind(surface, cell)->permanence *
                        ea_saturate(10 * (surface->sky_views[cell] + surface->bounce_views[cell]));
    for (uint64_t left = book->kind_rules[surface->kinds[cell]]; left; left &= left - 1) {
        const int index = __builtin_ctzll(left);
        const ea_rule *rule = &chemistry->rules[index];
        float amount = rule->cause < EA_CAUSE_TIME ? own_causes[rule->cause]
                       : rule->cause < EA_CAUSE_COUNT
                           ? reach * book->causes[rule->cause]
                           : guidance * book->causes[EA_CAUSE_TIME] *
                                 ea_cover(age, surface, rule->cause - EA_CAUSE_COUNT, cell);
        amount *= rule->cause == EA_CAUSE_GROWTH ? dampness : 1;
        for (uint32_t cares = book->rule_likings[index]; cares; cares &= cares - 1)
            amount *= liked(rule->likings[__builtin_ctz(cares)], qualities[__builtin_ctz(cares)]);
        if (amount > 0)
            add_product(products, rule->substance,
                        amount * rule->yield *
                            ea_guidance(survey, chemistry, rule->substance, cell),
                        rule->runoff_share);
    }
    for (uint32_t substance = 0; survey->emitted_m2 && substance < chemistry->substance_count;
         substance++)
        if (survey->supplies_kg_m2_s[substance] && survey->supplies_kg_m2_s[substance][cell] > 0)
            add_product(products, substance,
                        survey->supplies_kg_m2_s[substance][cell] * book->causes[EA_CAUSE_TIME] *
                            (float)EAVES_SECONDS_PER_YEAR,
                        survey->emitted_m2[cell] > 0 ? 0.95f : 0);
}
