// What a stack tells of itself, what it exports, and its use from an engine's threads.

#include <pthread.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "support.h"

static NoiseloomStack *world;
static float expected[CUBE_CELLS];

static void check_values(const NoiseloomStack *stack) {
    float values[CUBE_CELLS];
    NoiseloomRegion region = cube(0);
    OK(noiseloom_fill(stack, &region, values, CUBE_CELLS));
    CHECK(!memcmp(values, expected, sizeof values));
}

static void describing(void) {
    NoiseloomStackInfo info;
    OK(noiseloom_stack_info(world, &info));
    CHECK(info.seed == 99 && info.lod.mode == NOISELOOM_LOD_MODE_OFF && info.plane == NOISELOOM_PLANE_XY);
    CHECK(info.output_count == 3 && !strcmp(info.outputs[2], "forest") && info.data_count == 0);
    CHECK(info.parameter_count == 1 && !strcmp(info.parameters[0].name, "lift"));
    CHECK(info.parameters[0].value == 1.5f && info.parameters[0].range.low == -8);

    NoiseloomRegion region = cube(0);
    NoiseloomTerrain terrain = noiseloom_terrain_from_density();
    NoiseloomBounds all, near, density;
    terrain.height = 100;
    OK(noiseloom_bounds(world, NULL, &all));
    OK(noiseloom_bounds(world, &region, &near));
    OK(noiseloom_terrain_bounds(world, &terrain, &region, &density));
    CHECK(all.low < near.low && near.high < all.high && density.low > 0);
    for (int at = 0; at < CUBE_CELLS; at++) CHECK(near.low <= expected[at] && expected[at] <= near.high);
}

static void cataloguing(void) {
    NoiseloomCatalogue catalogue;
    OK(noiseloom_catalogue(&catalogue));
    size_t layer_keys = 0;
    for (const NoiseloomNodeType *type = catalogue.types; type < catalogue.types + catalogue.type_count; type++) {
        int needs_a_key = 0;
        for (const NoiseloomKey *key = type->keys; key < type->keys + type->key_count; key++) {
            CHECK(*key->name && *key->help && *key->takes);
            needs_a_key |= key->is_required != 0;
            for (size_t at = 0; at < key->key_count; at++) layer_keys += !strcmp(key->keys[at].name, "amplitude");
        }
        NoiseloomNode *node = NULL;
        NoiseloomStatus status = noiseloom_node_new(type->name, NULL, 0, &node);
        CHECK(status == (needs_a_key ? NOISELOOM_STATUS_BAD_GRAPH : NOISELOOM_STATUS_OK));
        noiseloom_node_free(node);
    }
    CHECK(catalogue.type_count > 40 && layer_keys == 1);
}

static NoiseloomBytesView view_of(const NoiseloomBytes *bytes) {
    NoiseloomBytesView view;
    OK(noiseloom_bytes_view(bytes, &view));
    CHECK(view.bytes[view.length] == 0);
    return view;
}

static void check_shader(NoiseloomShaderLanguage language, uint32_t dimensions, const char *words) {
    NoiseloomBytes *bytes;
    OK(noiseloom_export_shader(world, language, dimensions, "hill", &bytes));
    CHECK(strstr((const char *)view_of(bytes).bytes, words));
    noiseloom_bytes_free(bytes);
}

static void exporting(void) {
    NoiseloomBytes *text, *artifact, *spirv;
    NoiseloomStack *from_text, *from_artifact;
    OK(noiseloom_export_text(world, &text));
    OK(noiseloom_export_artifact(world, &artifact));
    OK(noiseloom_export_spirv(world, 3, &spirv));
    OK(noiseloom_stack_from_text((const char *)view_of(text).bytes, view_of(text).length, NULL, 0, &from_text));
    OK(noiseloom_stack_from_artifact(view_of(artifact).bytes, view_of(artifact).length, &from_artifact));
    CHECK(*(const uint32_t *)(const void *)view_of(spirv).bytes == 0x07230203);
    noiseloom_bytes_free(text);
    noiseloom_bytes_free(artifact);
    noiseloom_bytes_free(spirv);
    check_values(from_text);
    check_values(from_artifact);
    noiseloom_stack_free(from_text);
    noiseloom_stack_free(from_artifact);

    check_shader(NOISELOOM_SHADER_LANGUAGE_GLSL, 2, "hill_at(vec2 position");
    check_shader(NOISELOOM_SHADER_LANGUAGE_GLSL, 3, "hill_at(vec3 position");
    check_shader(NOISELOOM_SHADER_LANGUAGE_WGSL, 3, "fn hill_at(");
    check_shader(NOISELOOM_SHADER_LANGUAGE_HLSL, 3, "hill_at(float3 position");
    OK(noiseloom_export_compute_shader(world, NOISELOOM_SHADER_LANGUAGE_WGSL, 2, "hill", &text));
    CHECK(strstr((const char *)view_of(text).bytes, "@compute"));
    noiseloom_bytes_free(text);
}

enum { THREADS = 8 };
static pthread_barrier_t barrier;
static NoiseloomStack *shared;

static void *work(void *name) {
#ifdef __x86_64__
    // Engines flush subnormal numbers to zero on their threads.
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    NoiseloomStack *own;
    NoiseloomStackInfo info;
    pthread_barrier_wait(&barrier);
    check_values(shared);
    OK(noiseloom_stack_info(shared, &info));
    CHECK(!strcmp(info.outputs[0], "density"));
    REFUSED(BAD_GRAPH, name, noiseloom_stack_with_param(shared, name, 0, &own));
    pthread_barrier_wait(&barrier);
    CHECK(strstr(noiseloom_last_error(), name));
    return NULL;
}

// The threads meet in the first use of a stack, which compiles, and each keeps its own message.
static void sharing(void) {
    pthread_t threads[THREADS];
    char names[THREADS][16];
    OK(noiseloom_stack_with_outputs(world, (const char *[]){"density"}, 1, &shared));
    CHECK(!pthread_barrier_init(&barrier, NULL, THREADS));
    for (int at = 0; at < THREADS; at++) {
        snprintf(names[at], sizeof names[at], "thread%d", at);
        CHECK(!pthread_create(&threads[at], NULL, work, names[at]));
    }
    for (int at = 0; at < THREADS; at++) CHECK(!pthread_join(threads[at], NULL));
    noiseloom_stack_free(shared);
}

int main(void) {
    world = load_world();
    CHANGE(world, seed, 99);
    CHANGE(world, param, "lift", 1.5f);
    NoiseloomRegion region = cube(0);
    OK(noiseloom_fill(world, &region, expected, CUBE_CELLS));
    describing();
    cataloguing();
    exporting();
    sharing();
    noiseloom_stack_free(world);
    printf("Noiseloom %s describes, exports and shares a stack\n", noiseloom_version());
    return 0;
}
