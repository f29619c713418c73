// Makes the requests of values.rs, and prints the same lines. With arguments, it prints the line of
// each of those files.

#include "support.h"

static const uint64_t NO_BYTES = 0xcbf29ce484222325;
static uint64_t hash = NO_BYTES;

#define ADD(numbers, count) add(numbers, (count) * sizeof *(numbers))

static void add(const void *bytes, size_t length) {
    for (size_t at = 0; at < length; at++) hash = (hash ^ ((const uint8_t *)bytes)[at]) * 0x100000001b3;
}

static void end(const char *name) {
    printf("%s %016" PRIx64 "\n", name, hash);
    hash = NO_BYTES;
}

static size_t samples(NoiseloomRegion region) {
    return (size_t)region.size[0] * region.size[1] * (region.dimensions == 3 ? region.size[2] : 1);
}

// Each buffer has just the room that it needs, so that a write past it is caught.
static void add_field(const NoiseloomStack *stack, NoiseloomRegion region) {
    float *values = malloc(samples(region) * sizeof *values);
    OK(noiseloom_fill(stack, &region, values, samples(region)));
    ADD(values, samples(region));
    free(values);
}

static void add_outputs(const NoiseloomStack *stack, const NoiseloomRegion *regions, size_t count) {
    NoiseloomStackInfo info;
    OK(noiseloom_stack_info(stack, &info));
    size_t length = 0;
    for (size_t at = 0; at < count; at++) length += samples(regions[at]) * info.output_count;
    float *values = malloc(length * sizeof *values);
    OK(noiseloom_fill_outputs(stack, regions, count, values, length));
    ADD(values, length);
    free(values);
}

static void end_and_free(const char *name, NoiseloomStack *stack) {
    end(name);
    noiseloom_stack_free(stack);
}

static NoiseloomStack *build(const NoiseloomStack *world) {
    NoiseloomNode *noise, *grid, *forest, *blend;
    NoiseloomValue of_noise[] = {
        noiseloom_value_text("basis", "perlin"), noiseloom_value_number("frequency", 0.125),
        noiseloom_value_text("fractal", "fbm"),  noiseloom_value_whole("octaves", 2),
        noiseloom_value_flag("lod", 0),
    };
    OK(noiseloom_node_new("noise", of_noise, COUNT(of_noise), &noise));
    NoiseloomValue size[] = {noiseloom_value_whole(NULL, 2), noiseloom_value_whole(NULL, 2)};
    NoiseloomValue of_grid[] = {noiseloom_value_text("name", "grid"), noiseloom_value_list("size", size, 2),
                                noiseloom_value_number("spacing", 16)};
    OK(noiseloom_node_new("data", of_grid, COUNT(of_grid), &grid));
    OK(noiseloom_node_from_stack(world, "forest", &forest));

    NoiseloomValue first = noiseloom_value_node("source", noise);
    NoiseloomValue second[] = {noiseloom_value_node("source", grid), noiseloom_value_node("amplitude", forest)};
    NoiseloomValue tables[] = {noiseloom_value_table(NULL, &first, 1), noiseloom_value_table(NULL, second, 2)};
    NoiseloomValue layers = noiseloom_value_list("layers", tables, 2);
    OK(noiseloom_node_new("layers", &layers, 1, &blend));
    noiseloom_node_free(noise);
    noiseloom_node_free(grid);
    noiseloom_node_free(forest);

    NoiseloomStack *stack;
    OK(noiseloom_stack_compile(&(NoiseloomOutput){"blend", blend}, 1, &stack));
    noiseloom_node_free(blend);
    return stack;
}

static void stacks(const NoiseloomStack *world) {
    NoiseloomStack *stack;
    NoiseloomRegion square, first = cube(0);
    OK(noiseloom_stack_with_seed(world, UINT64_MAX - 1, &stack));
    CHANGE(stack, param, "lift", 2.5f);
    CHANGE(stack, lod, &(NoiseloomLod){NOISELOOM_LOD_MODE_SPACING, 4});
    CHANGE(stack, plane, NOISELOOM_PLANE_YZ);
    OK(noiseloom_region_chunk(2, 0, 1, 0, 8, 1, 0, &square));
    add_field(stack, square);
    end_and_free("settings", stack);

    OK(noiseloom_stack_with_outputs(world, (const char *[]){"forest", "density"}, 2, &stack));
    add_outputs(stack, &first, 1);
    end_and_free("chosen", stack);
    OK(noiseloom_stack_with_gradient(world, &stack));
    add_outputs(stack, &first, 1);
    end_and_free("gradient", stack);

    // As Notepad saves it.
    const char *text = "\xef\xbb\xbfversion = 1\r\nseed = 3\r\noutput = 'all'\r\n"
                       "imports.w = 'lib/w.toml'\r\nnodes.all = { type = 'expr', value = 'w.density' }";
    size_t length;
    char *bytes = read_file("world.toml", &length);
    NoiseloomImport import = {"lib/w.toml", bytes, length};
    OK(noiseloom_stack_from_text(text, strlen(text), &import, 1, &stack));
    free(bytes);
    add_field(stack, cube(1));
    end_and_free("imported", stack);

    OK(noiseloom_stack_load("../../../tests/released/1.0/exported.noiseloom", &stack));
    add_field(stack, first);
    end_and_free("artifact", stack);

    NoiseloomShaderConstants constants;
    NoiseloomRegion behind = cube(-2);
    OK(noiseloom_shader_constants(world, &behind, &constants));
    ADD(constants.words, 16);
    end("shader constants");

    stack = build(world);
    CHANGE(stack, lod, &(NoiseloomLod){NOISELOOM_LOD_MODE_SPACING, 8});
    CHANGE(stack, data, "grid", (float[]){-1, 0.5f, 0.25f, 1}, 4);
    add_field(stack, first);
    end_and_free("built", stack);
}

static void fields(const NoiseloomStack *world) {
    float values[6];
    OK(noiseloom_sample2(world, 1.5, -2.25, &values[0]));
    OK(noiseloom_sample3(world, 2e9, 0.5, -7.1, &values[1]));
    ADD(values, 2);
    end("samples");

    NoiseloomRegion far;
    OK(noiseloom_region_chunk(2, -300000000, 5, 0, 32, 0.1, 1, &far));
    add_field(world, far);
    end("far chunk");
    NoiseloomRegion steps = {.dimensions = 3, .size = {7, 5, 3}, .origin = {0.5, -3, 9}, .step = {4, 5, 6}};
    NoiseloomRegion padded = steps;
    for (int axis = 0; axis < 3; axis++) padded.first[axis] -= 1, padded.size[axis] += 2;
    padded.lod.mode = NOISELOOM_LOD_MODE_AUTO;
    add_field(world, padded);
    end("steps");
    add_outputs(world, (NoiseloomRegion[]){cube(-1), steps}, 2);
    end("batch");

    NoiseloomPoints points = {3, 2, (double[]){1, 2, 3, -4.5, 0.25, 1e9}, NULL};
    OK(noiseloom_fill_points(world, &points, values, 2));
    OK(noiseloom_fill_points(world, &(NoiseloomPoints){2, 2, NULL, (float[]){0.1f, 2, 3, -4}}, values + 2, 2));
    ADD(values, 4);
    end("points");
    OK(noiseloom_fill_points_outputs(world, &points, NULL, 0, values, 6));
    ADD(values, 6);
    NoiseloomPointParam lift = {"lift", (float[]){-3, 7}, 2};
    OK(noiseloom_fill_points_outputs(world, &points, &lift, 1, values, 6));
    ADD(values, 6);
    end("point outputs");
}

// Goes through the payload's bytes, as a stored chunk does.
static void add_and_free_bricks(NoiseloomBricks *made, uint32_t materials) {
    NoiseloomBricks *bricks;
    NoiseloomBricksView view;
    NoiseloomCell cell;
    OK(noiseloom_bricks_view(made, &view));
    OK(noiseloom_bricks_from_bytes((const uint8_t *)view.words, view.word_count * 4, view.side, materials, &bricks));
    OK(noiseloom_bricks_cell(bricks, 1, 0, 3, &cell));
    ADD(view.words, view.word_count);
    uint32_t words[] = {view.state, cell.material, cell.light};
    ADD(words, 3);
    ADD(cell.color, 4);
    noiseloom_bricks_free(bricks);
    noiseloom_bricks_free(made);
}

static void voxels(const NoiseloomStack *world) {
    NoiseloomStack *blocks;
    NoiseloomRegion column = {.dimensions = 3, .size = {8, 72, 8}, .origin = {0, -40, 0}, .step = {1, 1, 1}};
    NoiseloomRegion columns[] = {column, column};
    columns[1].origin[0] = 8;
    uint8_t ids[2 * 8 * 72 * 8];
    uint32_t sections[2 * 5];
    OK(noiseloom_stack_with_outputs(world, (const char *[]){"block"}, 1, &blocks));
    OK(noiseloom_fill_ids8(blocks, columns, 2, 3, ids, COUNT(ids), sections, COUNT(sections)));
    ADD(ids, COUNT(ids));
    ADD(sections, COUNT(sections));
    end_and_free("ids8", blocks);
    uint16_t wide[8 * 72 * 8];
    OK(noiseloom_fill_ids16(world, &column, 1, 1000, wide, COUNT(wide), NULL, 0));
    ADD(wide, COUNT(wide));
    end("ids16");

    NoiseloomTerrain palette = noiseloom_terrain_from_density(), plain = noiseloom_terrain_default();
    palette.sky = 9, palette.palette = (uint8_t[]){1, 2, 3, 4, 5, 6}, palette.palette_count = 2;
    plain.amplitude = 0.5f, plain.height = 2, plain.vertical_scale = 0.25f;
    memcpy(plain.color, (uint8_t[]){7, 8, 9}, 3);
    NoiseloomRegion cubes[] = {cube(0), cube(1)};
    NoiseloomBricks *bricks[3];
    OK(noiseloom_bricks_new(world, &palette, cubes, 2, bricks));
    OK(noiseloom_bricks_new(world, &plain, cubes, 1, bricks + 2));
    for (int at = 0; at < 3; at++) add_and_free_bricks(bricks[at], at < 2 ? 2 : 1);
    end("bricks");
}

static void meshes(const NoiseloomStack *world) {
    NoiseloomMesh *made[2];
    NoiseloomMeshView view;
    OK(noiseloom_mesh_new(world, (NoiseloomMeshRegion[]){{cube(0), 0}, {cube(1), 1 << 14}}, 2, made));
    for (int at = 0; at < 2; at++) {
        OK(noiseloom_mesh_view(made[at], &view));
        ADD(view.vertices, view.vertex_count * view.stride);
        ADD(view.indices, view.index_count);
        ADD(view.origin, 3);
        noiseloom_mesh_free(made[at]);
    }
    end("meshes");

    size_t count;
    NoiseloomRings rings = {.viewer = {5, 0, -3}, .step = 0.3, .side = 4, .levels = 2, .reach = 1};
    OK(noiseloom_rings(&rings, NULL, 0, &count));
    NoiseloomMeshRegion *chunks = malloc(count * sizeof *chunks);
    OK(noiseloom_rings(&rings, chunks, count, &count));
    for (size_t at = 0; at < count; at += 7) {
        OK(noiseloom_mesh_new(world, &chunks[at], 1, made));
        OK(noiseloom_mesh_view(made[0], &view));
        ADD(view.vertices, view.vertex_count * view.stride);
        noiseloom_mesh_free(made[0]);
    }
    free(chunks);
    end("rings");
}

static void add_hits(const NoiseloomHit *hits, size_t count) {
    for (const NoiseloomHit *hit = hits; hit < hits + count; hit++) {
        ADD(&hit->crossing, 1);
        if (hit->crossing == NOISELOOM_CROSSING_NONE) continue;
        ADD(hit->position, 3);
        ADD(&hit->distance, 1);
        ADD(hit->normal, 3);
    }
}

static void rays(const NoiseloomStack *world) {
    NoiseloomHit hits[4];
    NoiseloomRay cast[] = {
        {{1, 20, 2}, {0.5, -1, 0}, 60, 0}, {{1, -20, 2}, {0, 1, 0.25}, 60, 3}, {{1, 20, 2}, {0, 1, 0}, 60, 0}};
    OK(noiseloom_raycast(world, cast, 3, hits, COUNT(hits)));
    add_hits(hits, 3);
    end("rays");

    double points[] = {3, 0, 4, -9, 5, 2};
    NoiseloomGround planet = {.low = 80, .high = 120, .tolerance = 2, .is_planet = 1, .centre = {0, -100, 0}};
    OK(noiseloom_ground(world, &(NoiseloomGround){.low = -10, .high = 10}, points, 2, hits, 2));
    OK(noiseloom_ground(world, &planet, points, 2, hits + 2, 2));
    add_hits(hits, 4);
    end("ground");
}

static void add_scattered(const NoiseloomStack *world, NoiseloomScatter scatter, NoiseloomRegion region) {
    NoiseloomScattered *scattered;
    NoiseloomScatteredView view;
    OK(noiseloom_scattered_new(world, &scatter, &region, 1, &scattered));
    OK(noiseloom_scattered_view(scattered, &view));
    NoiseloomScatteredPoint *points = malloc(view.count * sizeof *points);
    float *values = malloc(view.count * view.value_count * sizeof *values);
    OK(noiseloom_scattered_copy(scattered, points, view.count, values, view.count * view.value_count));
    for (size_t at = 0; at < view.count; at++) {
        ADD(points[at].position, region.dimensions);
        ADD(&points[at].id, 1);
        ADD(points[at].normal, 3);
        ADD(values + at * view.value_count, view.value_count);
    }
    ADD(view.words, view.word_count);
    free(points);
    free(values);
    noiseloom_scattered_free(scattered);
}

int main(int argc, char **argv) {
    for (int at = 1; at < argc; at++) {
        size_t length;
        char *bytes = read_file(argv[at], &length);
        add(bytes, length);
        end(argv[at]);
        free(bytes);
    }
    if (argc > 1) return 0;

    NoiseloomStack *world = load_world();
    stacks(world);
    fields(world);
    voxels(world);
    meshes(world);
    rays(world);
    add_scattered(world, (NoiseloomScatter){.spacing = 2, .seed = 5, .density = "forest"}, cube(0));
    end("scatter3");
    NoiseloomRegion square;
    OK(noiseloom_region_chunk(2, 1, 0, 0, 16, 1, 0, &square));
    add_scattered(world, (NoiseloomScatter){.spacing = 3}, square);
    end_and_free("scatter2", world);
    return 0;
}
