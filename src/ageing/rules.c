/* The loss of metal in the open is published. How it scales with shelter, and all else here, is
 * our own model. */
#include "ageing/rules.h"

#include "base/widest.h"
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

/* What the rules ask of each cell of a strip. */
typedef struct places {
    uint64_t any_rules;
    uint64_t rules[EA_STRIP]; /* A bit for each that acts on it. */
    float ups[EA_STRIP], permanences[EA_STRIP], paint_lives_years[EA_STRIP];
    float open_losses_um[2][EA_STRIP];
    float guidances[EA_STRIP];
    float qualities[EA_QUALITY_COUNT][EA_STRIP];
    float own_causes[EA_CAUSE_TIME][EA_STRIP];
    float reaches[EA_STRIP], dampnesses[EA_STRIP];
} places;

static void read_kinds(const ea_rule_book *book, const ea_surface *surface, ea_strip strip,
                       places *restrict all)
{
    for (size_t lane = 0, cell = strip.first; lane < strip.count; lane++, cell++) {
        const ea_kind *kind = ea_cell_kind(surface, (uint32_t)cell);
        if (surface->is_buried[cell])
            continue;
        all->rules[lane] = book->kind_rules[surface->kinds[cell]];
        all->any_rules |= all->rules[lane];
        all->ups[lane] = surface->normals[cell].y;
        all->permanences[lane] = kind->permanence;
        all->paint_lives_years[lane] = kind->paint_life_years;
        all->open_losses_um[0][lane] = book->open_loss_um[surface->kinds[cell]][0];
        all->open_losses_um[1][lane] = book->open_loss_um[surface->kinds[cell]][1];
        all->qualities[EA_POROSITY][lane] = kind->porosity;
        all->qualities[EA_FERTILITY][lane] = kind->fertility;
    }
}

/* Things grow in humid air, and in any air where water keeps running, as under a leak. */
static inline float dampness_for_growth(const ea_survey *survey, float catchment_m)
{
    const float kg_m_year = catchment_m * survey->rain_kg_m2_s * (float)EAVES_SECONDS_PER_YEAR;
    return ea_max(ea_smoothstep(0.55f, 0.9f, survey->climate.relative_humidity),
                  0.65f * ea_smoothstep(500, 5000, kg_m_year));
}

EA_WIDEST static void describe_places(const ea_survey *survey, const ea_age *age, ea_strip strip,
                                      places *restrict all)
{
    const ea_surface *surface = survey->surface;
#pragma omp simd
    for (size_t lane = 0; lane < strip.count; lane++) {
        const size_t cell = strip.first + lane;
        const float direct = survey->rain_shares[cell];
        const float splash = survey->splashes[cell] * (1 + 0.6f * survey->weaknesses[cell]);
        const float running =
            age->catchments_m[cell] / WETTING_CATCHMENT_M + 2.5f * splash * splash;
        const float wetness = ea_min(1.04f * (1 - ea_decayed(3.3f * direct * direct + running)), 1);
        const float fringe = ea_max(4 * wetness * (1 - wetness) * ea_decayed(9 * direct),
                                    ea_max(1 - 5 * fabsf(splash - 0.3f), 0));
        all->qualities[EA_WETNESS][lane] = wetness;
        all->qualities[EA_TIDEMARK][lane] =
            fringe * ea_smoothstep(-0.4f, 0.6f, survey->weaknesses[cell]);
        all->qualities[EA_SPLASH][lane] = ea_min(splash, 1);
        all->qualities[EA_SUN][lane] = survey->suns[cell];
        all->qualities[EA_SHELTER][lane] =
            ea_saturate(1.15f - surface->sky_views[cell] - surface->bounce_views[cell]);
        all->qualities[EA_UPWARD][lane] = ea_max(all->ups[lane], 0);
        all->qualities[EA_EDGE][lane] = ea_max(survey->bends[cell], 0);
        all->qualities[EA_CREVICE][lane] = ea_max(-survey->bends[cell], 0);
        all->dampnesses[lane] = dampness_for_growth(survey, age->catchments_m[cell]);
        /* Rain evens out a roof or a yard, whose weak places would be blots. */
        const float unevenness = 0.6f - 0.45f * ea_saturate(1.5f * all->ups[lane]);
        /* What the air brings does not get into a closed room. */
        all->reaches[lane] =
            all->guidances[lane] * (1 + unevenness * survey->weaknesses[cell]) *
            all->permanences[lane] *
            ea_saturate(10 * (surface->sky_views[cell] + surface->bounce_views[cell]));
    }
}

/* Paint fails in patches, at a spread of ages round its life: first at edges, where it is thin,
 * and where water lies or splashes. Gives the failure at an age of one year; it grows as the cube.
 */
static inline float paint_frailty(const ea_survey *survey, size_t cell, const places *all,
                                  size_t lane)
{
    const float wetness = all->qualities[EA_WETNESS][lane];
    const float beating =
        0.32f + 0.12f * wetness + 0.08f * all->qualities[EA_SUN][lane] +
        0.05f * ea_min(survey->rain_shares[cell], 1) + 0.7f * all->qualities[EA_SPLASH][lane] +
        ea_mix(0.25f, 1.35f, ea_smoothstep(-0.35f, 0.45f, survey->weaknesses[cell])) *
            all->qualities[EA_EDGE][lane] +
        0.7f * all->qualities[EA_CREVICE][lane] * wetness;
    const float life_years = all->paint_lives_years[lane];
    const float wear =
        beating * (1 + 0.6f * survey->weaknesses[cell]) / (life_years > 0 ? life_years : INFINITY);
    return 0.5f * wear * wear * wear;
}

/* Each is the difference of a function of age, so the number of iterations cannot matter. */
EA_WIDEST static void find_own_causes(const ea_rule_book *book, const ea_survey *survey,
                                      ea_strip strip, places *restrict all)
{
#pragma omp simd
    for (size_t lane = 0; lane < strip.count; lane++) {
        const float frailty =
            all->guidances[lane] * paint_frailty(survey, strip.first + lane, all, lane);
        const float before = frailty * book->start_years * book->start_years * book->start_years;
        const float after = frailty * book->end_years * book->end_years * book->end_years;
        const float left_before = ea_decayed(before);
        const float left_after = ea_decayed(after);
        const float painted = all->paint_lives_years[lane] > 0 ? 1.0f : 0.0f;
        all->own_causes[EA_CAUSE_PAINT_FAILURE][lane] = after - before;
        all->own_causes[EA_CAUSE_METAL_LOSS][lane] =
            all->guidances[lane] *
            ea_mix(SHELTERED_LOSS_SHARE, 1, all->qualities[EA_WETNESS][lane]) *
            ea_max(all->open_losses_um[1][lane] * (1 - painted * left_after) -
                       all->open_losses_um[0][lane] * (1 - painted * left_before),
                   0);
    }
}

EA_WIDEST static void apply_liking(float liking, const float *restrict qualities,
                                   float *restrict amounts)
{
    const int whole = (int)fabsf(liking);
    float liked[EA_STRIP];
    float factors[EA_STRIP];
    for (size_t lane = 0; lane < EA_STRIP; lane++) {
        liked[lane] = liking < 0 ? 1 - qualities[lane] : qualities[lane];
        factors[lane] = 1;
    }
    for (int i = 0; i < whole; i++)
        for (size_t lane = 0; lane < EA_STRIP; lane++)
            factors[lane] *= liked[lane];
    for (size_t lane = 0; lane < EA_STRIP; lane++)
        amounts[lane] *= factors[lane] * ea_mix(1, liked[lane], fabsf(liking) - (float)whole);
}

static inline void find_amounts(const ea_rule_book *book, const ea_survey *survey,
                                const ea_age *age, ea_strip strip, const places *all,
                                uint32_t index, float *restrict amounts)
{
    const ea_rule *rule = &age->chemistry->rules[index];
    if (rule->cause < EA_CAUSE_TIME)
        memcpy(amounts, all->own_causes[rule->cause], sizeof all->own_causes[0]);
    else if (rule->cause < EA_CAUSE_COUNT)
        for (size_t lane = 0; lane < EA_STRIP; lane++)
            amounts[lane] = all->reaches[lane] * book->causes[rule->cause];
    else
        for (size_t lane = 0; lane < EA_STRIP; lane++)
            amounts[lane] = all->rules[lane] >> index & 1
                                ? all->guidances[lane] * book->causes[EA_CAUSE_TIME] *
                                      ea_cover(age, survey->surface, rule->cause - EA_CAUSE_COUNT,
                                               (uint32_t)(strip.first + lane))
                                : 0;
    for (size_t lane = 0; rule->cause == EA_CAUSE_GROWTH && lane < EA_STRIP; lane++)
        amounts[lane] *= all->dampnesses[lane];
    for (uint32_t cares = book->rule_likings[index]; cares; cares &= cares - 1)
        apply_liking(rule->likings[__builtin_ctz(cares)], all->qualities[__builtin_ctz(cares)],
                     amounts);
}

static inline void open_product(ea_products *products, uint32_t substance)
{
    if (products->made >> substance & 1)
        return;
    products->made |= 1u << substance;
    memset(products->kg_m2[substance], 0, sizeof products->kg_m2[0]);
    memset(products->runoff_kg_m2[substance], 0, sizeof products->runoff_kg_m2[0]);
}

EA_WIDEST static void apply_rule(const ea_rule_book *book, const ea_survey *survey,
                                 const ea_age *age, ea_strip strip, const places *all,
                                 uint32_t index, ea_products *restrict products)
{
    const ea_rule *rule = &age->chemistry->rules[index];
    float amounts[EA_STRIP];
    float guidances[EA_STRIP];
    find_amounts(book, survey, age, strip, all, index, amounts);
    ea_find_guidance(survey, age->chemistry, rule->substance, strip, guidances);
    open_product(products, rule->substance);
    float *made_kg_m2 = products->kg_m2[rule->substance];
    float *runoff_kg_m2 = products->runoff_kg_m2[rule->substance];
#pragma omp simd
    for (size_t lane = 0; lane < EA_STRIP; lane++) {
        const float kg_m2 = ea_max(amounts[lane], 0) * rule->yield * guidances[lane];
        const float own_kg_m2 = (uint32_t)(all->rules[lane] >> index) & 1 ? kg_m2 : 0;
        made_kg_m2[lane] += own_kg_m2;
        runoff_kg_m2[lane] += own_kg_m2 * rule->runoff_share;
    }
}

static void add_supply(const ea_rule_book *book, const ea_survey *survey, ea_strip strip,
                       uint32_t substance, ea_products *products)
{
    const float *supplies_kg_m2_s = survey->supplies_kg_m2_s[substance];
    for (size_t lane = 0, cell = strip.first; lane < strip.count; lane++, cell++) {
        if (!(supplies_kg_m2_s[cell] > 0) || survey->surface->is_buried[cell])
            continue;
        const float kg_m2 =
            supplies_kg_m2_s[cell] * book->causes[EA_CAUSE_TIME] * (float)EAVES_SECONDS_PER_YEAR;
        open_product(products, substance);
        products->kg_m2[substance][lane] += kg_m2;
        products->runoff_kg_m2[substance][lane] +=
            kg_m2 * (survey->emitted_m2[cell] > 0 ? 0.95f : 0);
    }
}

void ea_apply_rules(const ea_rule_book *book, const ea_survey *survey, const ea_age *age,
                    ea_strip strip, ea_products *products)
{
    places all = {0};
    read_kinds(book, survey->surface, strip, &all);
    ea_find_guidance(survey, age->chemistry, EA_NONE, strip, all.guidances);
    describe_places(survey, age, strip, &all);
    find_own_causes(book, survey, strip, &all);
    products->made = 0;
    memcpy(products->metal_lost_um, all.own_causes[EA_CAUSE_METAL_LOSS],
           sizeof products->metal_lost_um);
    for (uint64_t left = all.any_rules; left; left &= left - 1)
        apply_rule(book, survey, age, strip, &all, (uint32_t)__builtin_ctzll(left), products);
    for (uint32_t substance = 0; survey->emitted_m2 && substance < age->chemistry->substance_count;
         substance++)
        if (survey->supplies_kg_m2_s[substance])
            add_supply(book, survey, strip, substance, products);
}
