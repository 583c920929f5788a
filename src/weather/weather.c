#include "weather/weather.h"

#include "base/hash.h"
#include "laws/snow.h"
#include "laws/sun.h"

enum { BLEND_SPELLS = 64 };

/* Gusts are a few sines of unrelated periods, since those have an exact integral. */
static const struct {
    double period_s, share;
} gusts[] = {{41.3, 0.5}, {13.7, 0.3}, {5.3, 0.2}};

/* The integral of the gust pattern, which stays within -1 and 1. */
static double gust_integral_s(uint64_t seed, ea_ticks now)
{
    ea_random phases = {seed, 0};
    double integral_s = 0;
    for (size_t i = 0; i < EA_COUNT(gusts); i++) {
        const double cycles = ea_seconds(now) / gusts[i].period_s + ea_random_unit(&phases);
        integral_s -= gusts[i].share * gusts[i].period_s / (2 * M_PI) * cos(2 * M_PI * cycles);
    }
    return integral_s;
}

static size_t spell_at(const ea_weather *weather, ea_ticks now)
{
    size_t low = 0;
    for (size_t high = weather->spells.count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(weather->spells.at[middle].since <= now ? &low : &high) = middle;
    }
    return low;
}

const eaves_weather_def *eaves_internal_weather_at(const ea_weather *weather, ea_ticks now)
{
    return &weather->spells.at[spell_at(weather, now)].def;
}

ea_weather_totals eaves_internal_weather_totals(const ea_weather *weather, ea_ticks now)
{
    const ea_spell *spell = &weather->spells.at[spell_at(weather, now)];
    const eaves_weather_def *def = &spell->def;
    const double elapsed_s = ea_seconds(now - spell->since);
    const double gusting_s =
        gust_integral_s(weather->seed, now) - gust_integral_s(weather->seed, spell->since);
    const double travel_m = def->wind_m_s * (elapsed_s + def->gust_share * gusting_s);
    const ea_vec3 downwind = ea_downwind(def->wind_from_rad);
    ea_weather_totals totals = spell->before;
    totals.rain_kg_m2 += def->rain_kg_m2_s * elapsed_s;
    totals.snow_kg_m2 += def->snow_kg_m2_s * elapsed_s;
    totals.air_travel_m[0] += downwind.x * travel_m;
    totals.air_travel_m[2] += downwind.z * travel_m;
    totals.celsius_s += (def->air_temperature_k - EA_FREEZING_K) * elapsed_s;
    totals.dryness_s += (1 - def->relative_humidity) * elapsed_s;
    totals.wind_m += travel_m;
    totals.clearness_s += (1 - def->cloud_cover) * elapsed_s;
    totals.sunlight_s += def->sunlight_share * elapsed_s;
    return totals;
}

ea_vec3 eaves_internal_sunward(const ea_weather *weather, ea_ticks now)
{
    const double day = weather->start_day + ea_seconds(now) / 86400;
    return ea_toward_sun((float)weather->latitude_rad, (float)fmod(day, 365),
                         (float)(day - floor(day)));
}

static eaves_weather_def with_phase_settled(eaves_weather_def def)
{
    const float snow_share = ea_snow_share(def.air_temperature_k, def.relative_humidity);
    def.snow_kg_m2_s += def.precipitation_kg_m2_s * snow_share;
    def.rain_kg_m2_s += def.precipitation_kg_m2_s * (1 - snow_share);
    def.precipitation_kg_m2_s = def.blend_s = 0;
    return def;
}

static eaves_weather_def blended(const eaves_weather_def *from, eaves_weather_def to, float share)
{
    /* The wind veers the short way round. */
    const float veer_rad = remainderf(to.wind_from_rad - from->wind_from_rad, 2 * EA_PI);
    to.wind_from_rad = from->wind_from_rad + share * veer_rad;
    to.rain_kg_m2_s = ea_mix(from->rain_kg_m2_s, to.rain_kg_m2_s, share);
    to.snow_kg_m2_s = ea_mix(from->snow_kg_m2_s, to.snow_kg_m2_s, share);
    to.wind_m_s = ea_mix(from->wind_m_s, to.wind_m_s, share);
    to.gust_share = ea_mix(from->gust_share, to.gust_share, share);
    to.air_temperature_k = ea_mix(from->air_temperature_k, to.air_temperature_k, share);
    to.relative_humidity = ea_mix(from->relative_humidity, to.relative_humidity, share);
    to.cloud_cover = ea_mix(from->cloud_cover, to.cloud_cover, share);
    to.fog_kg_m3 = ea_mix(from->fog_kg_m3, to.fog_kg_m3, share);
    to.sunlight_share = ea_mix(from->sunlight_share, to.sunlight_share, share);
    return to;
}

/* There must be room for one more. */
static void end_with(ea_weather *weather, ea_ticks since, eaves_weather_def def)
{
    const ea_spell spell = {since, eaves_internal_weather_totals(weather, since), def, 0};
    const size_t last = spell_at(weather, since);
    const ea_spell *current = &weather->spells.at[last];
    /* The same weather again starts no spell, so that its totals round as an unbroken run's do. */
    if (ea_hash_bytes(0, &current->def, sizeof def) == ea_hash_bytes(0, &def, sizeof def)) {
        weather->spells.count = last + 1;
        return;
    }
    weather->spells.count = last + (current->since < since);
    weather->spells.at[weather->spells.count++] = spell;
}

bool ea_weather_create(ea_job *job, ea_heap *heap, uint64_t seed, ea_weather *weather)
{
    const eaves_calendar_def calendar = eaves_calendar_def_default();
    *weather = (ea_weather){.seed = seed,
                            .latitude_rad = calendar.latitude_rad,
                            .start_day = calendar.day_of_year + calendar.time_of_day_s / 86400};
    return EA_PUSH(job, heap, weather->spells, (ea_spell){.def = eaves_weather_def_default()});
}

bool ea_weather_change(ea_job *job, ea_heap *heap, ea_weather *weather,
                       const eaves_weather_def *def, ea_ticks start, ea_ticks oldest)
{
    if (!EA_RESERVE(job, heap, weather->spells, BLEND_SPELLS + 1))
        return false;
    const size_t ended = spell_at(weather, oldest);
    weather->spells.count -= ended;
    if (ended > 0)
        memmove(weather->spells.at, weather->spells.at + ended,
                weather->spells.count * sizeof(ea_spell));

    const eaves_weather_def from = *eaves_internal_weather_at(weather, start);
    const eaves_weather_def to = with_phase_settled(*def);
    const ea_ticks length = llrint(def->blend_s * EA_TICKS_PER_S);
    for (int i = 0; i < BLEND_SPELLS && length > 0; i++)
        end_with(weather, start + length * i / BLEND_SPELLS,
                 blended(&from, to, ea_smoothstep(0, BLEND_SPELLS, (float)i + 0.5f)));
    end_with(weather, start + length, to);
    return true;
}
