/* A queue of the splashes and drips in view. Few cells have one, so drawing each where it is found
 * would leave most of the GPU idle. */
#include "render/shaders/streaks.glsl"

const float GRAVITY_M_S2 = 9.81;
const float SPLASH_LIFE_S = 0.13;

const uint SPLASH_CROWN = 0u; /* along is its normal; values are its age, presence and sky view. */
const uint SPLASH_DRIP = 1u;  /* along is its travel; values are its bulk, nothing, and sky view. */
const uint SPLASH_MARK = 2u;  /* For a diagnostic: values are its colour. */

struct splash {
    vec3 place, along, values;
    uint key, kind;
};

uint splash_count_word()
{
    return queue_start() + 1u;
}

uint first_word_of_splash(uint index)
{
    return queue_start() + (1u + EA_MOST_LONG_STREAKS + index) * EA_WORDS_A_STROKE;
}

void enqueue(splash own)
{
    uint index = atomicAdd(streak_words[splash_count_word()], 1u);
    if (index >= EA_MOST_SPLASHES)
        return;
    uint at = first_word_of_splash(index);
    mat3 vectors = mat3(own.place, own.along, own.values);
    for (uint i = 0u; i < 9u; i++)
        streak_words[at + i] = floatBitsToUint(vectors[i / 3u][i % 3u]);
    streak_words[at + 9u] = own.key;
    streak_words[at + 10u] = own.kind;
}

splash queued_splash(uint index)
{
    uint at = first_word_of_splash(index);
    mat3 vectors;
    for (uint i = 0u; i < 9u; i++)
        vectors[i / 3u][i % 3u] = uintBitsToFloat(streak_words[at + i]);
    return splash(vectors[0], vectors[1], vectors[2], streak_words[at + 9u], streak_words[at + 10u]);
}
