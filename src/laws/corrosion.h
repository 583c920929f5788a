/* Metal loss in the open air: ISO 9223's first year, carried on by ISO 9224. */
#ifndef EA_LAWS_CORROSION_H
#define EA_LAWS_CORROSION_H

#include "laws/prelude.h"

/* loss = a Pd^b exp(c RH + k (T - 10)) + d Sd^e exp(f RH + g T) */
EA_STRUCT(ea_dose_response)
{
    float a, b, c;
    float k_cold, k_warm;
    float d, e, f, g;
    float time_exponent;
};

/* Inputs are annual means, in the standard's units. */
EA_LAW float ea_first_year_loss_um(ea_dose_response law, float celsius, float humidity_pct,
                                   float so2_mg_m2_day, float chloride_mg_m2_day)
{
    float k = celsius <= 10.0f ? law.k_cold : law.k_warm;
    return law.a * powf(so2_mg_m2_day, law.b) * expf(law.c * humidity_pct + k * (celsius - 10.0f)) +
           law.d * powf(chloride_mg_m2_day, law.e) * expf(law.f * humidity_pct + law.g * celsius);
}

/* Loss as a multiple of the first year's: a power law to 20 years, then its tangent. */
EA_LAW float ea_loss_growth(float years, float time_exponent)
{
    return powf(ea_min(years, 20.0f), time_exponent) *
           (1.0f + time_exponent * ea_max(years - 20.0f, 0.0f) / 20.0f);
}

#endif
