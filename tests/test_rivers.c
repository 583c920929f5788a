/* Lakes against a plain flood, and what must hold of every reach. */
#include "support/files.h"
#include "support/grids.h"

#include <stdio.h>

enum { MOST_CELLS = 160 * 160 };

static float heights_m[MOST_CELLS];

static eaves_terrain_def grid_of(uint32_t columns, uint32_t rows, double cell_x_m, double cell_z_m)
{
    assert_true(columns * rows <= MOST_CELLS);
    eaves_terrain_def grid = eaves_terrain_def_default();
    grid.columns = columns;
    grid.rows = rows;
    grid.cell_x_m = cell_x_m;
    grid.cell_z_m = cell_z_m;
    grid.heights_m = heights_m;
    return grid;
}

static eaves_rivers *find_on(const eaves_terrain_def *grid, const eaves_runoff_def *runoff,
                             const eaves_job_def *job, eaves_rivers_def *found)
{
    eaves_terrain *terrain;
    eaves_rivers *rivers;
    ASSERT_OK(eaves_terrain_create(grid, job, &terrain, &last_error));
    ASSERT_OK(eaves_rivers_find(terrain, runoff, job, &rivers, &last_error));
    eaves_terrain_destroy(terrain);
    *found = eaves_rivers_def_default();
    ASSERT_OK(eaves_rivers_get(rivers, found, &last_error));
    return rivers;
}

static const eaves_river_point *last_of(const eaves_reach *reach)
{
    return &reach->points[reach->point_count - 1];
}

static bool encloses(const eaves_lake *lake, double x_m, double z_m)
{
    bool is_inside = false;
    for (size_t i = 0; i < lake->outline_count; i++) {
        const double *a = lake->outline_m + 2 * i;
        const double *b = lake->outline_m + 2 * ((i + 1) % lake->outline_count);
        is_inside ^= (a[1] > z_m) != (b[1] > z_m) &&
                     x_m < a[0] + (b[0] - a[0]) * (z_m - a[1]) / (b[1] - a[1]);
    }
    return is_inside;
}

typedef struct flooded {
    const eaves_terrain_def *grid;
    float *levels_m;
    uint32_t *cells; /* Of the pond that was drained last. */
} flooded;

static bool is_wet(const flooded *land, uint32_t cell)
{
    return cell != EAVES_NO_ID && land->levels_m[cell] > land->grid->heights_m[cell];
}

/* Lists the wet cells that a cell is joined to, and dries them so that none is counted twice. */
static uint32_t drain_pond(const flooded *land, uint32_t start)
{
    uint32_t count = 1;
    land->cells[0] = start;
    land->levels_m[start] = -INFINITY;
    for (uint32_t head = 0; head < count; head++) {
        for (uint32_t which = 0; which < 9; which++) {
            const uint32_t cell = cell_near(land->grid, land->cells[head], which);
            if (is_wet(land, cell)) {
                land->levels_m[cell] = -INFINITY;
                land->cells[count++] = cell;
            }
        }
    }
    return count;
}

/* A shore lies between a wet sample and a dry one. */
static uint32_t wet_cell_beside(const flooded *land, const double *point_m)
{
    const double column = point_m[0] / land->grid->cell_x_m;
    const double row = point_m[1] / land->grid->cell_z_m;
    const uint32_t before =
        (uint32_t)(floor(row + 1e-6) * land->grid->columns + floor(column + 1e-6));
    const uint32_t after = (uint32_t)(ceil(row - 1e-6) * land->grid->columns + ceil(column - 1e-6));
    assert_true(is_wet(land, before) != is_wet(land, after));
    return is_wet(land, before) ? before : after;
}

static void assert_same_lake(const flooded *land, const eaves_lake *lake)
{
    const eaves_terrain_def *grid = land->grid;
    const uint32_t start = wet_cell_beside(land, lake->outline_m);
    for (size_t i = 1; i < lake->outline_count; i++)
        ASSERT_NEAR(land->levels_m[wet_cell_beside(land, lake->outline_m + 2 * i)], lake->level_m,
                    0);
    ASSERT_NEAR(lake->level_m, land->levels_m[start], 0);
    const uint32_t count = drain_pond(land, start);
    double depths_m = 0;
    for (const uint32_t *cell = land->cells; cell < land->cells + count; cell++) {
        const uint32_t row = *cell / grid->columns;
        depths_m += lake->level_m - grid->heights_m[*cell];
        assert_true(encloses(lake, *cell % grid->columns * grid->cell_x_m, row * grid->cell_z_m));
    }
    ASSERT_NEAR(lake->area_m2, count * grid->cell_x_m * grid->cell_z_m, 1e-12);
    ASSERT_NEAR(lake->volume_m3, depths_m * grid->cell_x_m * grid->cell_z_m, 1e-10);
}

/* Returns the number of cells under water, in lakes that are kept or not. */
static uint32_t assert_same_lakes(const eaves_terrain_def *grid, const eaves_rivers_def *found,
                                  double least_area_m2)
{
    const uint32_t count = grid->columns * grid->rows;
    const flooded land = {grid, flood_plainly(grid), calloc(count, sizeof(uint32_t))};
    uint32_t wet_count = 0;
    for (uint32_t cell = 0; cell < count; cell++)
        wet_count += is_wet(&land, cell);
    for (uint32_t i = 0; i < found->lake_count; i++) {
        assert_int_equal(found->lakes[i].id, i);
        assert_true(found->lakes[i].area_m2 >= least_area_m2);
        assert_same_lake(&land, &found->lakes[i]);
    }
    for (uint32_t cell = 0; cell < count; cell++)
        if (is_wet(&land, cell))
            assert_true(drain_pond(&land, cell) * grid->cell_x_m * grid->cell_z_m < least_area_m2);
    free(land.levels_m);
    free(land.cells);
    return wet_count;
}

static bool is_at_a_way_out(const eaves_terrain_def *grid, const double *point_m)
{
    const uint32_t cell = (uint32_t)(round(point_m[2] / grid->cell_z_m) * grid->columns +
                                     round(point_m[0] / grid->cell_x_m));
    for (uint32_t which = 0; which < 9; which++)
        if (cell_near(grid, cell, which) == EAVES_NO_ID ||
            isnan(grid->heights_m[cell_near(grid, cell, which)]))
            return true;
    return false;
}

static void assert_sound_reach(const eaves_terrain_def *grid, const eaves_rivers_def *found,
                               const eaves_reach *reach)
{
    const eaves_river_point *last = last_of(reach);
    for (const eaves_river_point *point = reach->points; point <= last; point++) {
        ASSERT_NEAR((double)point->width_m * point->depth_m * point->speed_m_s,
                    point->discharge_m3_s, 1e-6);
        if (point == last)
            break;
        ASSERT_BETWEEN(point[1].position_m[1], -INFINITY, point->position_m[1]);
        ASSERT_BETWEEN(point[1].discharge_m3_s, point->discharge_m3_s, INFINITY);
    }
    if (reach->lake != EAVES_NO_ID) {
        const eaves_lake *lake = &found->lakes[reach->lake];
        assert_int_equal(reach->downstream, lake->outlet);
        ASSERT_NEAR(last->position_m[1], lake->level_m, 0);
        assert_true(encloses(lake, last->position_m[0], last->position_m[2]));
    } else if (reach->downstream != EAVES_NO_ID) {
        assert_memory_equal(last->position_m, found->reaches[reach->downstream].points->position_m,
                            sizeof last->position_m);
    } else {
        assert_true(is_at_a_way_out(grid, last->position_m));
    }
}

static void assert_sound_network(const eaves_terrain_def *grid, const eaves_rivers_def *found)
{
    struct {
        double fed_m3_s;
        bool is_outlet;
    } *heads = calloc(found->reach_count + 1, sizeof *heads);
    for (const eaves_lake *lake = found->lakes; lake < found->lakes + found->lake_count; lake++) {
        assert_true(lake->outlet < found->reach_count);
        const double *head_m = found->reaches[lake->outlet].points->position_m;
        ASSERT_NEAR(head_m[1], lake->level_m, 0);
        assert_true(encloses(lake, head_m[0], head_m[2]));
        heads[lake->outlet].is_outlet = true;
    }
    double leaving_m3_s = 0;
    for (uint32_t i = 0; i < found->reach_count; i++) {
        const eaves_reach *reach = &found->reaches[i];
        assert_int_equal(reach->id, i);
        assert_sound_reach(grid, found, reach);
        *(reach->downstream == EAVES_NO_ID ? &leaving_m3_s : &heads[reach->downstream].fed_m3_s) +=
            last_of(reach)->discharge_m3_s;
    }
    for (uint32_t i = 0; i < found->reach_count; i++) {
        const double head_m3_s = found->reaches[i].points->discharge_m3_s;
        if (heads[i].is_outlet) /* A lake has rain and shores of its own. */
            ASSERT_BETWEEN(head_m3_s, heads[i].fed_m3_s, INFINITY);
        else if (heads[i].fed_m3_s > 0)
            ASSERT_NEAR(head_m3_s, heads[i].fed_m3_s, 1e-12);
    }
    ASSERT_BETWEEN(leaving_m3_s, 0, found->outflow_m3_s * (1 + 1e-10));
    free(heads);
}

/* Returns the number of cells under water. */
static uint32_t assert_sound(const eaves_terrain_def *grid, double least_lake_cells,
                             double least_catchment_cells)
{
    const double cell_m2 = grid->cell_x_m * grid->cell_z_m;
    eaves_runoff_def runoff = eaves_runoff_def_default();
    runoff.least_lake_area_m2 = least_lake_cells * cell_m2;
    runoff.least_catchment_m2 = least_catchment_cells * cell_m2;
    eaves_rivers_def found;
    eaves_rivers *rivers = find_on(grid, &runoff, NULL, &found);
    const uint32_t wet_count = assert_same_lakes(grid, &found, runoff.least_lake_area_m2);
    assert_sound_network(grid, &found);
    double fed_m2 = 0;
    for (uint32_t cell = 0; cell < grid->columns * grid->rows; cell++)
        fed_m2 += isnan(grid->heights_m[cell]) ? 0 : cell_m2;
    ASSERT_NEAR(found.inflow_m3_s, fed_m2 * 0.6 / (365.25 * 86400), 1e-9);
    ASSERT_NEAR(found.outflow_m3_s, found.inflow_m3_s, 1e-9);
    eaves_rivers *copy;
    ASSERT_OK(eaves_rivers_create(&found, NULL, &copy, &last_error));
    eaves_rivers_destroy(copy);
    eaves_rivers_destroy(rivers);
    return wet_count;
}

static eaves_terrain_def random_grid(uint64_t seed, uint32_t longest_side)
{
    ea_random random = {seed, 0};
    const uint32_t columns = 2 + (uint32_t)(ea_random_unit(&random) * (float)(longest_side - 1));
    const uint32_t rows = 2 + (uint32_t)(ea_random_unit(&random) * (float)(longest_side - 1));
    /* From cells that are far wider than their rivers to ones that are narrower. */
    const double cell_m = pow(10, 6 * ea_random_unit(&random) - 2);
    const bool is_square = ea_random_unit(&random) < 0.5f;
    const bool is_smooth = ea_random_unit(&random) < 0.5f;
    const float step_count = seed % 3 ? 2 + 12 * ea_random_unit(&random) : 1e6f;
    const float hole_share = seed % 4 ? 0 : 0.1f * ea_random_unit(&random);
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        const float share = is_smooth ? fractal_noise(seed, cell % columns, cell / columns, 8)
                                      : ea_random_unit(&random);
        heights_m[cell] = cell > 0 && ea_random_unit(&random) < hole_share
                              ? NAN
                              : (floorf(share * step_count) - 1) * 100 / step_count;
    }
    return grid_of(columns, rows, cell_m,
                   is_square ? cell_m : cell_m * (0.2 + 3 * ea_random_unit(&random)));
}

TEST(random_grids_have_the_plain_floods_lakes_and_sound_reaches)
{
    uint32_t wet_count = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        const eaves_terrain_def grid = random_grid(seed, seed % 50 ? 32 : 160);
        wet_count += assert_sound(&grid, 0, seed % 2 ? 0 : 5.5);
        assert_sound(&grid, 3.5, seed % 5 ? NAN : 0);
    }
    assert_true(wet_count > 1000);
}

TEST(flat_and_narrow_grids_drain_without_lakes)
{
    const uint32_t sizes[][2] = {{2, 2}, {2, 50}, {50, 2}, {3, 3}, {40, 30}};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        const eaves_terrain_def grid = grid_of(sizes[i][0], sizes[i][1], 10, 10);
        memset(heights_m, 0, sizeof heights_m);
        assert_int_equal(assert_sound(&grid, 0, 0), 0);
        for (uint32_t cell = 0; cell < 100 && i < 3; cell++)
            heights_m[cell] = lattice_noise(i, cell, 0);
        assert_int_equal(assert_sound(&grid, 0, 0), 0);
    }
}

/* Barnes, Callaghan and Wickert (2021): these floors under a sill at 4 hold 19. */
TEST(a_published_hollow_holds_its_volume_until_no_data_drains_it)
{
    const float middle_m[] = {4, 1, 1, 3, 3, 2, 1, 1, 1, 9};
    const eaves_terrain_def grid = grid_of(10, 3, 1, 1);
    for (uint32_t cell = 0; cell < 30; cell++)
        heights_m[cell] = cell / 10 == 1 ? middle_m[cell % 10] : 9;
    eaves_runoff_def runoff = eaves_runoff_def_default();
    runoff.least_lake_area_m2 = 0;
    eaves_rivers_def found;
    eaves_rivers *rivers = find_on(&grid, &runoff, NULL, &found);
    assert_int_equal(found.lake_count, 1);
    ASSERT_NEAR(found.lakes[0].level_m, 4, 0);
    ASSERT_NEAR(found.lakes[0].volume_m3, 19, 0);
    eaves_rivers_destroy(rivers);
    heights_m[9] = NAN;
    assert_int_equal(assert_sound(&grid, 0, 0), 2);
}

/* A straight valley that falls to the east, with a spring at its head and no other water. */
static eaves_river_point valley_point(double discharge_m3_s, float slope)
{
    enum { LENGTH = 41, CELL_M = 100 };
    const eaves_terrain_def grid = grid_of(LENGTH, 5, CELL_M, CELL_M);
    for (uint32_t cell = 0; cell < 5 * LENGTH; cell++)
        heights_m[cell] =
            (cell / LENGTH == 2 ? 0.0f : 500) - slope * CELL_M * (float)(cell % LENGTH);
    eaves_runoff_def runoff = eaves_runoff_def_default();
    runoff.runoff_m_s = 0;
    runoff.spring_count = 1;
    runoff.springs = &(eaves_spring){CELL_M, 2 * CELL_M, discharge_m3_s};
    eaves_rivers_def found;
    eaves_rivers *rivers = find_on(&grid, &runoff, NULL, &found);
    assert_int_equal(found.reach_count, 1);
    assert_sound_network(&grid, &found);
    ASSERT_NEAR(last_of(found.reaches)->position_m[0], (LENGTH - 1) * CELL_M, 0);
    ASSERT_NEAR(last_of(found.reaches)->discharge_m3_s, discharge_m3_s, 0);
    const eaves_river_point middle = found.reaches->points[LENGTH / 2];
    eaves_rivers_destroy(rivers);
    return middle;
}

TEST(a_gentle_river_has_moody_and_troutmans_size)
{
    const double checks[][4] = {{1, 7.2, 0.27, 0.51}, {100, 72, 1.63, 0.85}};
    for (uint32_t i = 0; i < COUNT_OF(checks); i++) {
        const eaves_river_point point = valley_point(checks[i][0], 0.001f);
        ASSERT_NEAR(point.width_m, checks[i][1], 1e-6);
        ASSERT_NEAR(point.depth_m, checks[i][2], 0.003);
        ASSERT_NEAR(point.speed_m_s, checks[i][3], 0.01);
    }
}

TEST(a_steeper_river_is_faster_and_turns_to_rapids_and_then_a_fall)
{
    const float slopes[] = {0.002f, 0.1f, 1};
    float slower_m_s = 0;
    for (uint32_t kind = 0; kind < COUNT_OF(slopes); kind++) {
        const eaves_river_point point = valley_point(1, slopes[kind]);
        assert_int_equal(point.kind, kind);
        assert_true(point.speed_m_s > slower_m_s);
        ASSERT_BETWEEN(point.width_m, 7.2 / 2, 7.2 * 2);
        ASSERT_BETWEEN(point.depth_m, 0.27 / 2, 0.27 * 2);
        slower_m_s = point.speed_m_s;
    }
}

TEST(the_one_river_of_a_walled_basin_carries_all_of_its_runoff)
{
    enum { SIDE = 40 };
    const eaves_terrain_def grid = grid_of(SIDE, SIDE, 30, 20);
    for (uint32_t cell = 0; cell < SIDE * SIDE; cell++) {
        const bool is_wall = (cell + 1) % SIDE < 2 || (cell / SIDE + 1) % SIDE < 2;
        heights_m[cell] =
            is_wall ? 100 : floorf(20 * fractal_noise(1, cell % SIDE, cell / SIDE, 8));
    }
    heights_m[SIDE / 2] = -1;
    eaves_runoff_def runoff = eaves_runoff_def_default();
    runoff.runoff_m_s = 1e-7;
    runoff.least_catchment_m2 = 0;
    eaves_rivers_def found;
    eaves_rivers *rivers = find_on(&grid, &runoff, NULL, &found);
    double leaving_m3_s = 0;
    for (uint32_t i = 0; i < found.reach_count; i++)
        if (found.reaches[i].downstream == EAVES_NO_ID)
            leaving_m3_s += last_of(&found.reaches[i])->discharge_m3_s;
    /* The wall sheds its own water outward, and the gap's may be in no reach. */
    ASSERT_NEAR(leaving_m3_s, (SIDE - 2) * (SIDE - 2) * 600 * 1e-7,
                1.01 / ((SIDE - 2) * (SIDE - 2)));
    eaves_rivers_destroy(rivers);
}

TEST(with_next_to_no_runoff_there_are_lakes_and_no_reaches)
{
    const eaves_terrain_def grid = grid_of(30, 30, 1, 1);
    for (uint32_t cell = 0; cell < 900; cell++)
        heights_m[cell] = lattice_noise(7, cell, 0);
    for (int i = 0; i < 2; i++) {
        eaves_runoff_def runoff = eaves_runoff_def_default();
        runoff.runoff_m_s = i * 1e-60;
        runoff.least_lake_area_m2 = 0;
        eaves_rivers_def found;
        eaves_rivers *rivers = find_on(&grid, &runoff, NULL, &found);
        assert_true(assert_same_lakes(&grid, &found, 0) > 0);
        assert_int_equal(found.reach_count, 0);
        eaves_rivers_destroy(rivers);
    }
}

TEST(any_threads_give_the_same_bytes)
{
    const eaves_terrain_def grid = grid_of(100, 160, 30, 30);
    for (uint32_t cell = 0; cell < 100 * 160; cell++)
        heights_m[cell] = floorf(300 * fractal_noise(3, cell % 100, cell / 100, 32));
    eaves_job_def job = eaves_job_def_default();
    for (job.thread_count = 1; job.thread_count <= 5; job.thread_count += 2) {
        eaves_rivers_def found;
        eaves_rivers *rivers = find_on(&grid, NULL, &job, &found);
        ASSERT_OK(eaves_rivers_write(rivers, job.thread_count > 1 ? "many.json" : "one.json", &job,
                                     &last_error));
        assert_true(job.thread_count == 1 || are_same_files("one.json", "many.json"));
        eaves_rivers_destroy(rivers);
    }
}

TEST(bad_runoff_is_named)
{
    const eaves_terrain_def grid = grid_of(4, 4, 1, 1);
    memset(heights_m, 0, sizeof heights_m);
    eaves_terrain *terrain;
    eaves_rivers *rivers;
    ASSERT_OK(eaves_terrain_create(&grid, NULL, &terrain, &last_error));
    const struct {
        double runoff_m_s, least_lake_area_m2;
        const eaves_spring *spring;
        const char *words;
    } cases[] = {{-1, 0, NULL, "runoff_m_s"},
                 {0, -1, NULL, "least_lake_area_m2"},
                 {0, 0, NULL, "no springs"},
                 {0, 0, &(eaves_spring){9, 0, 1}, "off the terrain"},
                 {0, 0, &(eaves_spring){1, 1, -1}, "discharge_m3_s"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        eaves_runoff_def runoff = eaves_runoff_def_default();
        runoff.runoff_m_s = cases[i].runoff_m_s;
        runoff.least_lake_area_m2 = cases[i].least_lake_area_m2;
        runoff.spring_count = 1;
        runoff.springs = cases[i].spring;
        ASSERT_REFUSED(eaves_rivers_find(terrain, &runoff, NULL, &rivers, &last_error),
                       EAVES_ERROR_ARGUMENT, cases[i].words);
    }
    eaves_terrain_destroy(terrain);
}

static uint32_t assert_sound_file(const char *name, const eaves_terrain_file_def *def)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/terrain/%s", getenv("EAVES_CORPUS"), name);
    eaves_terrain *terrain;
    eaves_terrain_def grid = eaves_terrain_def_default();
    ASSERT_OK(eaves_terrain_load(path, def, NULL, &terrain, &last_error));
    ASSERT_OK(eaves_terrain_get(terrain, &grid, &last_error));
    assert_sound(&grid, 11.5, NAN);
    const uint32_t wet_count = assert_sound(&grid, 0, 20);
    eaves_terrain_destroy(terrain);
    return wet_count;
}

/* The counts of cells in closed depressions are those of the corpus's own list. */
TEST(so_do_the_corpus_terrains)
{
    if (!getenv("EAVES_CORPUS"))
        skip();
    eaves_terrain_file_def alps = eaves_terrain_file_def_default();
    alps.extent_m = 60000;
    alps.lowest_m = 454;
    alps.highest_m = 4810;
    assert_int_equal(assert_sound_file("alps-montblanc.png", &alps), 2271);
    assert_int_equal(assert_sound_file("colorado-front-range-srtm3.asc", NULL), 324);
    for (int i = 1; i <= 7; i++) {
        char name[64];
        snprintf(name, sizeof name, "depression-hierarchy/testdem%d.dem", i);
        assert_true(assert_sound_file(name, NULL) > 0);
    }
}

int main(void)
{
    RUN_TESTS(cmocka_unit_test(random_grids_have_the_plain_floods_lakes_and_sound_reaches),
              cmocka_unit_test(flat_and_narrow_grids_drain_without_lakes),
              cmocka_unit_test(a_published_hollow_holds_its_volume_until_no_data_drains_it),
              cmocka_unit_test(a_gentle_river_has_moody_and_troutmans_size),
              cmocka_unit_test(a_steeper_river_is_faster_and_turns_to_rapids_and_then_a_fall),
              cmocka_unit_test(the_one_river_of_a_walled_basin_carries_all_of_its_runoff),
              cmocka_unit_test(with_next_to_no_runoff_there_are_lakes_and_no_reaches),
              cmocka_unit_test(any_threads_give_the_same_bytes),
              cmocka_unit_test(bad_runoff_is_named), cmocka_unit_test(so_do_the_corpus_terrains));
}
