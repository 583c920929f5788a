/* The cap's shape. From the top's edge it rounds outward, and then tucks back under. */
READ_BUFFER(EA_BIND_CAP_VERTICES, ea_cap_vertex cap_vertices[]);
READ_BUFFER(EA_BIND_CAP_TRIANGLES, uvec4 cap_triangles[]);
#ifndef WRITES_CAP
READ_BUFFER(EA_BIND_CAP_POINTS, vec4 cap_points[]);
#endif

/* Of each ring: its share of the inset, its bulge and rise over the height, and its normal's lean. */
vec4 cap_profile(uint ring)
{
    return ring == 0u ? vec4(1.0, 0.0, 1.0, 0.0) : ring == 1u ? vec4(0.25, 0.07, 0.84, 0.62)
         : ring == 2u ? vec4(0.0, 0.16, 0.42, 0.98) : vec4(0.0, 0.0, 0.0, 1.0);
}
