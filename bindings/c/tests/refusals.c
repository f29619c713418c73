// A wrong call gets a code and a message that names the cause, and writes nothing.

#include <math.h>

#include "support.h"

#define NULL_IS_REFUSED(name, call) REFUSED(NULL_POINTER, "`" name "` is NULL", call)

static NoiseloomStack *world;
static NoiseloomRegion region;

// Results. No call here succeeds in writing one, so all of this stays zero.
static struct {
    NoiseloomStack *stack;
    NoiseloomNode *node;
    NoiseloomBytes *bytes;
    NoiseloomBricks *bricks[2];
    NoiseloomMesh *meshes[2];
    NoiseloomScattered *scattered[2];
    NoiseloomVkProducer *producer;
    NoiseloomStackInfo info;
    NoiseloomBounds bounds;
    NoiseloomRegion region;
    NoiseloomMeshRegion chunks[2];
    NoiseloomHit hits[2];
    NoiseloomCell cell;
    NoiseloomScatteredPoint points[256];
    size_t count;
    uint32_t sections[1];
    uint8_t ids[CUBE_CELLS];
    uint16_t wide[CUBE_CELLS];
    float values[3 * CUBE_CELLS];
} out;

static void loading(void) {
    NULL_IS_REFUSED("path", noiseloom_stack_load(NULL, &out.stack));
    NULL_IS_REFUSED("out", noiseloom_stack_load("world.toml", NULL));
    REFUSED(BAD_UTF8, "`path` is not UTF-8 at byte 3", noiseloom_stack_load("caf\xe9.toml", &out.stack));
    REFUSED(BAD_FILE, "absent.toml", noiseloom_stack_load("absent.toml", &out.stack));
    REFUSED(BAD_FILE, "absent.noiseloom", noiseloom_stack_load("absent.noiseloom", &out.stack));
    NULL_IS_REFUSED("text", noiseloom_stack_from_text(NULL, 1, NULL, 0, &out.stack));
    NULL_IS_REFUSED("imports", noiseloom_stack_from_text("", 0, NULL, 1, &out.stack));
    REFUSED(BAD_ARGUMENT, "no memory holds", noiseloom_stack_from_text("", SIZE_MAX, NULL, 0, &out.stack));
    REFUSED(BAD_UTF8, "`text`", noiseloom_stack_from_text("\xff\xfev\0", 4, NULL, 0, &out.stack));
    REFUSED(BAD_FILE, "line 2", noiseloom_stack_from_text("version = 1\n[", 13, NULL, 0, &out.stack));
    const char *importer = "version = 1\noutput = 'w.density'\nimports.w = 'world.toml'";
    REFUSED(BAD_FILE, "not among the imports",
            noiseloom_stack_from_text(importer, strlen(importer), NULL, 0, &out.stack));
    REFUSED(BAD_UTF8, "`imports.text`",
            noiseloom_stack_from_text("", 0, &(NoiseloomImport){"a", "\xc3", 1}, 1, &out.stack));
    NULL_IS_REFUSED("bytes", noiseloom_stack_from_artifact(NULL, 9, &out.stack));
    REFUSED(BAD_FILE, "not a Noiseloom artifact", noiseloom_stack_from_artifact(NULL, 0, &out.stack));
}

static void settings(void) {
    NULL_IS_REFUSED("stack", noiseloom_stack_with_seed(NULL, 1, &out.stack));
    NULL_IS_REFUSED("stack", noiseloom_stack_info(NULL, &out.info));
    NULL_IS_REFUSED("name", noiseloom_stack_with_param(world, NULL, 1, &out.stack));
    REFUSED(BAD_UTF8, "`name`", noiseloom_stack_with_param(world, "\x80", 1, &out.stack));
    REFUSED(BAD_GRAPH, "\"lift\"", noiseloom_stack_with_param(world, "lfit", 1, &out.stack));
    REFUSED(BAD_GRAPH, "from -8 to 8", noiseloom_stack_with_param(world, "lift", NAN, &out.stack));
    NULL_IS_REFUSED("values", noiseloom_stack_with_data(world, "grid", NULL, 4, &out.stack));
    REFUSED(BAD_GRAPH, "no data", noiseloom_stack_with_data(world, "grid", out.values, 4, &out.stack));
    NULL_IS_REFUSED("lod", noiseloom_stack_with_lod(world, NULL, &out.stack));
    REFUSED(BAD_ARGUMENT, "no NoiseloomLodMode", noiseloom_stack_with_lod(world, &(NoiseloomLod){4, 0}, &out.stack));
    REFUSED(BAD_ARGUMENT, "no NoiseloomPlane", noiseloom_stack_with_plane(world, 3, &out.stack));
    REFUSED(BAD_ARGUMENT, "no NoiseloomThreads", noiseloom_stack_with_threads(world, UINT32_MAX, &out.stack));
    NULL_IS_REFUSED("names[i]", noiseloom_stack_with_outputs(world, (const char *[]){"block", NULL}, 2, &out.stack));
    REFUSED(BAD_GRAPH, "at least one output", noiseloom_stack_with_outputs(world, NULL, 0, &out.stack));
    REFUSED(BAD_ARGUMENT, "no NoiseloomShaderLanguage", noiseloom_export_shader(world, 3, 3, "a", &out.bytes));
    REFUSED(BAD_ARGUMENT, "prefix", noiseloom_export_shader(world, 0, 3, "a;b", &out.bytes));
    REFUSED(BAD_ARGUMENT, "2 or 3", noiseloom_export_spirv(world, 4, &out.bytes));
}

static NoiseloomStatus noise_with(NoiseloomValue value) { return noiseloom_node_new("noise", &value, 1, &out.node); }

static void building(void) {
    NULL_IS_REFUSED("type_name", noiseloom_node_new(NULL, NULL, 0, &out.node));
    NULL_IS_REFUSED("values", noiseloom_node_new("noise", NULL, 1, &out.node));
    REFUSED(BAD_GRAPH, "unknown type", noiseloom_node_new("nose", NULL, 0, &out.node));
    NULL_IS_REFUSED("values.key", noise_with(noiseloom_value_number(NULL, 1)));
    NULL_IS_REFUSED("values.text", noise_with(noiseloom_value_text("basis", NULL)));
    NULL_IS_REFUSED("values.node", noise_with(noiseloom_value_node("a", NULL)));
    NULL_IS_REFUSED("values.items", noise_with(noiseloom_value_list("a", NULL, 1)));
    REFUSED(BAD_GRAPH, "frequency", noise_with(noiseloom_value_number("frequency", -1)));
    REFUSED(BAD_ARGUMENT, "no NoiseloomValueKind", noise_with((NoiseloomValue){.key = "a", .kind = 7}));

    NoiseloomValue circle = noiseloom_value_list("a", &circle, 1);
    REFUSED(BAD_ARGUMENT, "8 deep", noise_with(circle));
    // Each level has 100 times the one below, so they stand for 10^10 numbers.
    static NoiseloomValue levels[5][100];
    for (int at = 100; at < 500; at++)
        levels[at / 100][at % 100] = noiseloom_value_list("a", levels[at / 100 - 1], 100);
    REFUSED(BAD_ARGUMENT, "1048576 values", noise_with(noiseloom_value_list("a", levels[4], 100)));

    REFUSED(BAD_GRAPH, "no output", noiseloom_node_from_stack(world, "absent", &out.node));
    NULL_IS_REFUSED("outputs.node", noiseloom_stack_compile(&(NoiseloomOutput){"a", NULL}, 1, &out.stack));
    REFUSED(BAD_GRAPH, "at least one output", noiseloom_stack_compile(NULL, 0, &out.stack));
}

static void regions(void) {
    NULL_IS_REFUSED("stack", noiseloom_fill(NULL, &region, out.values, CUBE_CELLS));
    NULL_IS_REFUSED("region", noiseloom_fill(world, NULL, out.values, CUBE_CELLS));
    NULL_IS_REFUSED("values", noiseloom_fill(world, &region, NULL, CUBE_CELLS));
    REFUSED(BUFFER_TOO_SMALL, "room for 4095 elements, but needs 4096",
            noiseloom_fill(world, &region, out.values, CUBE_CELLS - 1));
    REFUSED(BAD_ARGUMENT, "no memory holds", noiseloom_fill(world, &region, out.values, SIZE_MAX / 2));
    REFUSED(BAD_ARGUMENT, "aligned", noiseloom_fill(world, &region, (float *)((uintptr_t)out.values + 1), CUBE_CELLS));
    REFUSED(BUFFER_TOO_SMALL, "needs 12288", noiseloom_fill_outputs(world, &region, 1, out.values, CUBE_CELLS));

    struct {
        NoiseloomRegion region;
        const char *cause;
    } wrong[] = {
        {{.dimensions = 0}, "dimensions"},
        {{.dimensions = 3, .size = {1, 1, 1}}, "a step must be"},
        {{.dimensions = 3, .size = {UINT32_MAX, UINT32_MAX, UINT32_MAX}, .step = {1, 1, 1}}, "at most"},
        {{.dimensions = 3, .size = {8, 8, 8}, .origin = {NAN}, .step = {1, 1, 1}}, "NaN"},
        {{.dimensions = 3, .size = {8, 8, 8}, .step = {1, 1, 1}, .first = {INT64_MIN}}, "outside"},
        {{.dimensions = 3, .size = {8, 8, 8}, .step = {1, 1, 1}, .lod = {9, 0}}, "no NoiseloomLodMode"},
    };
    NoiseloomTerrain terrain = noiseloom_terrain_default();
    for (size_t at = 0; at < COUNT(wrong); at++) {
        // In a batch, a good region before the wrong one is not written either.
        NoiseloomRegion pair[] = {region, wrong[at].region};
        NoiseloomMeshRegion chunks[] = {{pair[0], 0}, {pair[1], 0}};
        const char *cause = wrong[at].cause;
        REFUSED(BAD_ARGUMENT, cause, noiseloom_fill(world, pair + 1, out.values, COUNT(out.values)));
        REFUSED(BAD_ARGUMENT, cause, noiseloom_bounds(world, pair + 1, &out.bounds));
        REFUSED(BAD_ARGUMENT, cause, noiseloom_fill_outputs(world, pair, 2, out.values, COUNT(out.values)));
        REFUSED(BAD_ARGUMENT, cause, noiseloom_fill_ids8(world, pair, 2, 3, out.ids, CUBE_CELLS, NULL, 0));
        REFUSED(BAD_ARGUMENT, cause, noiseloom_bricks_new(world, &terrain, pair, 2, out.bricks));
        REFUSED(BAD_ARGUMENT, cause, noiseloom_mesh_new(world, chunks, 2, out.meshes));
        REFUSED(BAD_ARGUMENT, cause,
                noiseloom_scattered_new(world, &(NoiseloomScatter){.spacing = 2}, pair, 2, out.scattered));
    }
    REFUSED(BAD_ARGUMENT, "no memory holds", noiseloom_fill_outputs(world, &region, SIZE_MAX / 8, out.values, 1));
    REFUSED(BAD_ARGUMENT, "outside", noiseloom_region_chunk(3, INT32_MAX, 0, 0, 32, 1, 0, &out.region));
    REFUSED(BAD_ARGUMENT, "a step must be", noiseloom_region_chunk(3, 0, 0, 0, 32, 1, UINT32_MAX, &out.region));
}

static void points(void) {
    double doubles[] = {1, 2, 3, 4, 5, 6};
    NoiseloomPoints two = {3, 2, doubles, NULL};
    NULL_IS_REFUSED("out", noiseloom_sample2(world, 0, 0, NULL));
    REFUSED(BAD_ARGUMENT, "inf", noiseloom_sample3(world, 0, INFINITY, 0, out.values));
    NULL_IS_REFUSED("points", noiseloom_fill_points(world, NULL, out.values, 2));
    NULL_IS_REFUSED("points.doubles",
                    noiseloom_fill_points(world, &(NoiseloomPoints){3, 2, NULL, NULL}, out.values, 2));
    REFUSED(BAD_ARGUMENT, "both",
            noiseloom_fill_points(world, &(NoiseloomPoints){3, 2, doubles, out.values}, out.values, 2));
    REFUSED(BAD_ARGUMENT, "no memory holds",
            noiseloom_fill_points(world, &(NoiseloomPoints){3, SIZE_MAX / 16, doubles, NULL}, out.values, 2));
    REFUSED(BAD_ARGUMENT, "overlaps",
            noiseloom_fill_points(world, &(NoiseloomPoints){2, 2, NULL, out.values}, out.values + 3, 2));
    REFUSED(BUFFER_TOO_SMALL, "needs 2", noiseloom_fill_points(world, &two, out.values, 1));
    REFUSED(BUFFER_TOO_SMALL, "needs 6", noiseloom_fill_points_outputs(world, &two, NULL, 0, out.values, 5));
    NoiseloomPointParam short_list = {"lift", (float[]){1}, 1}, shared = {"lift", out.values, 2};
    REFUSED(BAD_GRAPH, "needs 2 values", noiseloom_fill_points_outputs(world, &two, &short_list, 1, out.values, 6));
    REFUSED(BAD_ARGUMENT, "overlaps", noiseloom_fill_points_outputs(world, &two, &shared, 1, out.values, 6));

    NoiseloomRay rays[] = {{{0, 9, 0}, {0, -1, 0}, 20, 0}, {{0, 9, 0}, {0, 0, 0}, 20, 0}};
    NULL_IS_REFUSED("rays", noiseloom_raycast(world, NULL, 1, out.hits, 2));
    REFUSED(BUFFER_TOO_SMALL, "`hits`", noiseloom_raycast(world, rays, 2, out.hits, 1));
    REFUSED(BAD_ARGUMENT, "direction", noiseloom_raycast(world, rays, 2, out.hits, 2));
    NULL_IS_REFUSED("ground", noiseloom_ground(world, NULL, doubles, 2, out.hits, 2));
    REFUSED(BAD_ARGUMENT, "range", noiseloom_ground(world, &(NoiseloomGround){.low = 1}, doubles, 2, out.hits, 2));
}

static void chunks(void) {
    REFUSED(BUFFER_TOO_SMALL, "`ids`", noiseloom_fill_ids16(world, &region, 1, 3, out.wide, 1, NULL, 0));
    REFUSED(BUFFER_TOO_SMALL, "`sections`",
            noiseloom_fill_ids8(world, &region, 1, 3, out.ids, CUBE_CELLS, out.sections, 0));
    NULL_IS_REFUSED("sections", noiseloom_fill_ids8(world, &region, 1, 3, out.ids, CUBE_CELLS, NULL, 1));
    REFUSED(BAD_ARGUMENT, "not 257", noiseloom_fill_ids8(world, &region, 1, 257, out.ids, CUBE_CELLS, NULL, 0));

    NoiseloomTerrain terrain = noiseloom_terrain_default();
    NoiseloomBricks *bricks;
    NULL_IS_REFUSED("terrain", noiseloom_bricks_new(world, NULL, &region, 1, out.bricks));
    NULL_IS_REFUSED("out", noiseloom_bricks_new(world, &terrain, &region, 1, NULL));
    OK(noiseloom_bricks_new(world, &terrain, &region, 1, &bricks));
    REFUSED(BAD_ARGUMENT, "outside a chunk of side 16", noiseloom_bricks_cell(bricks, 0, 16, 0, &out.cell));
    noiseloom_bricks_free(bricks);
    REFUSED(BAD_FILE, "cut short", noiseloom_bricks_from_bytes(out.ids, 3, 16, 1, out.bricks));
    terrain.palette_count = 2;
    NULL_IS_REFUSED("terrain.palette", noiseloom_bricks_new(world, &terrain, &region, 1, out.bricks));
    terrain.palette = out.ids, terrain.palette_count = (size_t)1 << 30;
    REFUSED(BAD_ARGUMENT, "255 materials", noiseloom_terrain_bounds(world, &terrain, &region, &out.bounds));

    REFUSED(BAD_ARGUMENT, "no neighbour",
            noiseloom_mesh_new(world, &(NoiseloomMeshRegion){region, 1 << 13}, 1, out.meshes));
    REFUSED(BAD_ARGUMENT, "no neighbour",
            noiseloom_mesh_new(world, &(NoiseloomMeshRegion){region, 1 << 27}, 1, out.meshes));
    NoiseloomRings rings = {.step = 1, .side = 8, .levels = 1, .reach = 1};
    REFUSED(BUFFER_TOO_SMALL, "needs 216", noiseloom_rings(&rings, out.chunks, 2, &out.count));

    NoiseloomScattered *scattered;
    REFUSED(BAD_UTF8, "`scatter.density`",
            noiseloom_scattered_new(world, &(NoiseloomScatter){2, 0, "\xff"}, &region, 1, out.scattered));
    OK(noiseloom_scattered_new(world, &(NoiseloomScatter){.spacing = 2}, &region, 1, &scattered));
    REFUSED(BUFFER_TOO_SMALL, "`points`", noiseloom_scattered_copy(scattered, out.points, 1, NULL, 0));
    REFUSED(BUFFER_TOO_SMALL, "`values`", noiseloom_scattered_copy(scattered, out.points, 256, out.values, 1));
    noiseloom_scattered_free(scattered);
    NULL_IS_REFUSED("device.get_instance_proc_addr",
                    noiseloom_vk_producer_new(&(NoiseloomVkDevice){0}, world, &out.producer));
}

// A request for nothing is no fault, and neither is freeing nothing.
static void nothing(void) {
    NoiseloomTerrain terrain = noiseloom_terrain_default();
    NoiseloomRegion empty = region;
    empty.size[1] = 0;
    OK(noiseloom_fill(world, &empty, NULL, 0));
    OK(noiseloom_fill_outputs(world, &empty, 1, NULL, 0));
    OK(noiseloom_fill_outputs(world, (NoiseloomRegion[]){empty, empty}, 2, NULL, 0));
    OK(noiseloom_fill_outputs(world, NULL, 0, NULL, 0));
    OK(noiseloom_fill_points_outputs(world, &(NoiseloomPoints){.dimensions = 2}, NULL, 0, NULL, 0));
    OK(noiseloom_fill_ids8(world, &empty, 1, 2, NULL, 0, out.sections, 0));
    OK(noiseloom_bricks_new(world, &terrain, NULL, 0, NULL));
    OK(noiseloom_mesh_new(world, NULL, 0, NULL));
    OK(noiseloom_raycast(world, NULL, 0, NULL, 0));
    noiseloom_stack_free(NULL);
    noiseloom_node_free(NULL);
    noiseloom_bytes_free(NULL);
    noiseloom_bricks_free(NULL);
    noiseloom_mesh_free(NULL);
    noiseloom_scattered_free(NULL);
    noiseloom_vk_producer_free(NULL);
    noiseloom_vk_workspace_free(NULL);
    noiseloom_vk_binding_free(NULL);
}

int main(void) {
    CHECK(!strcmp(noiseloom_last_error(), ""));
    world = load_world();
    region = cube(0);
    loading();
    settings();
    building();
    regions();
    points();
    chunks();
    nothing();
    for (size_t at = 0; at < sizeof out; at++) CHECK(((const char *)&out)[at] == 0);
    noiseloom_stack_free(world);
    puts("Every wrong call was refused");
    return 0;
}
