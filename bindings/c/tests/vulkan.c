// Records each kind of work on a device of its own, and compares the results with the CPU's bits.

#include "engine.h"
#include "support.h"

// A vertex of world.toml has 32 bytes, of which this is a multiple.
enum { SLOTS = 2, CAPACITY = 1 << 17 };

static NoiseloomStack *world;
static NoiseloomVkProducer *producer;
static NoiseloomVkWorkspace *workspace;
static NoiseloomVkBinding *output, *status;
static uint8_t *heap;
static void *statuses;
static size_t compared;

static void run(const NoiseloomVkBatch *batch) {
    memset(heap, 0xcd, SLOTS * CAPACITY);
    OK(noiseloom_vk_record(producer, engine_begin(), workspace, output, status, batch));
    engine_submit();
}

// Returns the offset after the bytes.
static uint64_t compare(uint64_t offset, const void *expected, size_t length) {
    CHECK(length > 0 && !memcmp(heap + offset, expected, length));
    compared += length;
    return offset + length;
}

static void check_slot(const NoiseloomVkBatch *batch, size_t index) {
    static float values[3 * CUBE_CELLS];
    static uint8_t ids[CUBE_CELLS];
    static uint16_t wide[CUBE_CELLS];
    const NoiseloomVkSlot *slot = &batch->slots[index];
    const NoiseloomRegion *region = &slot->region;
    uint32_t section;
    switch (batch->work) {
    case NOISELOOM_VK_WORK_FIELDS:
        OK(noiseloom_fill_outputs(world, region, 1, values, COUNT(values)));
        compare(slot->offset, values, sizeof values);
        break;
    case NOISELOOM_VK_WORK_IDS8:
        OK(noiseloom_fill_ids8(world, region, 1, batch->palette, ids, CUBE_CELLS, &section, 1));
        compare(compare(slot->offset, ids, sizeof ids), &section, 4);
        break;
    case NOISELOOM_VK_WORK_IDS16:
        OK(noiseloom_fill_ids16(world, region, 1, batch->palette, wide, CUBE_CELLS, &section, 1));
        compare(compare(slot->offset, wide, sizeof wide), &section, 4);
        break;
    case NOISELOOM_VK_WORK_BRICKS: {
        NoiseloomBricks *bricks;
        NoiseloomBricksView view;
        NoiseloomVkBricksStatus own = ((NoiseloomVkBricksStatus *)statuses)[index];
        OK(noiseloom_bricks_new(world, batch->terrain, region, 1, &bricks));
        OK(noiseloom_bricks_view(bricks, &view));
        CHECK(own.state == NOISELOOM_CHUNK_STATE_MIXED && own.bytes == view.word_count * 4);
        compare(slot->offset, view.words, own.bytes);
        noiseloom_bricks_free(bricks);
        break;
    }
    case NOISELOOM_VK_WORK_MESHES: {
        NoiseloomMesh *mesh;
        NoiseloomMeshView view;
        NoiseloomVkMeshStatus own = ((NoiseloomVkMeshStatus *)statuses)[index];
        OK(noiseloom_mesh_new(world, &(NoiseloomMeshRegion){*region, slot->coarser}, 1, &mesh));
        OK(noiseloom_mesh_view(mesh, &view));
        CHECK(own.state == view.state && own.draw[0] == view.index_count && own.draw[4] == slot->first_instance);
        CHECK(own.vertices == view.vertex_count && own.triangles * 3 == view.index_count);
        uint64_t indices = compare(slot->offset, view.vertices, view.vertex_count * view.stride * 4);
        compare(indices, view.indices, view.index_count * 4);
        noiseloom_mesh_free(mesh);
        break;
    }
    case NOISELOOM_VK_WORK_SCATTER: {
        NoiseloomScattered *points;
        NoiseloomScatteredView view;
        NoiseloomVkScatterStatus own = ((NoiseloomVkScatterStatus *)statuses)[index];
        OK(noiseloom_scattered_new(world, batch->scatter, region, 1, &points));
        OK(noiseloom_scattered_view(points, &view));
        CHECK(own.state == NOISELOOM_CHUNK_STATE_MIXED && own.written == view.count);
        CHECK(own.found * own.point_bytes == view.word_count * 4);
        compare(slot->offset, view.words, view.word_count * 4);
        noiseloom_scattered_free(points);
        break;
    }
    }
}

static void refusals(NoiseloomVkBatch bricks) {
    void *commands = engine_begin();
    NoiseloomVkBatch unknown = bricks, bare = bricks, far = bricks;
    NoiseloomVkSlot beyond = {cube(0), SLOTS * CAPACITY, CAPACITY, 0, 0};
    unknown.work = 6, bare.terrain = NULL, far.slots = &beyond, far.slot_count = 1;
    REFUSED(NULL_POINTER, "`commands`", noiseloom_vk_record(producer, NULL, workspace, output, status, &bricks));
    REFUSED(NULL_POINTER, "`status`", noiseloom_vk_record(producer, commands, workspace, output, NULL, &bricks));
    REFUSED(NULL_POINTER, "`terrain`", noiseloom_vk_record(producer, commands, workspace, output, status, &bare));
    REFUSED(BAD_ARGUMENT, "no NoiseloomVkWork",
            noiseloom_vk_record(producer, commands, workspace, output, status, &unknown));
    REFUSED(BUFFER_TOO_SMALL, "needs", noiseloom_vk_record(producer, commands, workspace, output, status, &far));
    beyond.offset = UINT64_MAX - 3;
    CHECK(noiseloom_vk_record(producer, commands, workspace, output, status, &far) != NOISELOOM_STATUS_OK);
    CHECK(!strstr(noiseloom_last_error(), "bug"));
    NoiseloomVkBinding *binding;
    REFUSED(VULKAN, "null", noiseloom_vk_binding_new(producer, &(NoiseloomVkBuffer){0, 0, 64}, &binding));
    engine_submit();
}

int main(void) {
    NoiseloomVkDevice device;
    NoiseloomVkProducer *first;
    engine_open(&device);
    world = load_world();
    OK(noiseloom_vk_producer_new(&device, world, &first));
    CHANGE(world, seed, 1234);
    OK(noiseloom_vk_producer_with_stack(first, world, &producer));

    NoiseloomVkSlot slots[SLOTS] = {{cube(0), 0, CAPACITY, 0, 0}, {cube(100000000), CAPACITY, CAPACITY, 1 << 14, 5}};
    NoiseloomVkSlot square = {{.dimensions = 2, .size = {64, 64}, .step = {0.1, 3}}, 4, CAPACITY, 0, 0};
    NoiseloomTerrain terrain = noiseloom_terrain_from_density();
    NoiseloomScatter trees = {2, 5, "forest"};
    NoiseloomVkBatch batches[] = {
        {NOISELOOM_VK_WORK_BRICKS, 0, slots, SLOTS, &terrain, NULL},
        {NOISELOOM_VK_WORK_FIELDS, 0, slots, SLOTS, NULL, NULL},
        {NOISELOOM_VK_WORK_FIELDS, 0, &square, 1, NULL, NULL},
        {NOISELOOM_VK_WORK_IDS8, 5, slots, SLOTS, NULL, NULL},
        {NOISELOOM_VK_WORK_IDS16, 300, slots, SLOTS, NULL, NULL},
        {NOISELOOM_VK_WORK_MESHES, 0, slots, SLOTS, NULL, NULL},
        {NOISELOOM_VK_WORK_SCATTER, 0, slots, SLOTS, NULL, &trees},
    };

    NoiseloomVkSupport support;
    NoiseloomVkBuffer buffer;
    OK(noiseloom_vk_support(producer, batches, COUNT(batches), &support));
    engine_buffer(support.workspace_bytes, &buffer);
    OK(noiseloom_vk_workspace_new(first, &buffer, batches, COUNT(batches), &workspace));
    heap = engine_buffer(SLOTS * CAPACITY, &buffer);
    OK(noiseloom_vk_binding_new(first, &buffer, &output));
    statuses = engine_buffer(SLOTS * sizeof(NoiseloomVkMeshStatus), &buffer);
    OK(noiseloom_vk_binding_new(first, &buffer, &status));

    for (const NoiseloomVkBatch *batch = batches; batch < batches + COUNT(batches); batch++) {
        run(batch);
        for (size_t index = 0; index < batch->slot_count; index++) check_slot(batch, index);
    }
    refusals(batches[0]);

    noiseloom_vk_producer_free(first);
    noiseloom_vk_producer_free(producer);
    noiseloom_vk_workspace_free(workspace);
    noiseloom_vk_binding_free(output);
    noiseloom_vk_binding_free(status);
    noiseloom_stack_free(world);
    engine_close();
    printf("Vulkan had the bits of the CPU in all %zu bytes\n", compared);
    return 0;
}
