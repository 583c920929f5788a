/* The air before the camera is cut into slabs, each deeper than the last. */
const float FIRST_SLAB_M = 0.8;
const float SLABS_A_DOUBLING = 3.2;

float slab_end_m(float slab)
{
    return FIRST_SLAB_M * exp2(slab / SLABS_A_DOUBLING);
}

float slab_at(float ahead_m)
{
    return log2(ahead_m / FIRST_SLAB_M) * SLABS_A_DOUBLING;
}
