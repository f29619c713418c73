// Builds a stack by the names of the catalogue, and writes 128 x 128 heights as raw floats.
//
//     heightmap OUTPUT

#include <noiseloom.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 128 };

static void check(NoiseloomStatus status) {
    if (status != NOISELOOM_STATUS_OK) {
        fprintf(stderr, "%s\n", noiseloom_last_error());
        exit(1);
    }
}

static NoiseloomStack *compile_hills(void) {
    NoiseloomNode *noise, *height;
    NoiseloomValue settings[] = {
        noiseloom_value_number("frequency", 0.01),
        noiseloom_value_text("fractal", "fbm"),
        noiseloom_value_whole("octaves", 5),
    };
    check(noiseloom_node_new("noise", settings, 3, &noise));
    NoiseloomValue factors[] = {noiseloom_value_node("a", noise), noiseloom_value_number("b", 80)};
    check(noiseloom_node_new("multiply", factors, 2, &height));

    NoiseloomStack *stack;
    check(noiseloom_stack_compile(&(NoiseloomOutput){"height", height}, 1, &stack));
    noiseloom_node_free(noise);
    noiseloom_node_free(height);
    return stack;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: heightmap OUTPUT\n", stderr);
        return 2;
    }
    NoiseloomStack *hills = compile_hills(), *world;
    check(noiseloom_stack_with_seed(hills, 1337, &world));

    static float heights[SIDE * SIDE];
    NoiseloomRegion region = {.dimensions = 2, .size = {SIDE, SIDE}, .step = {2, 2}};
    check(noiseloom_fill(world, &region, heights, SIDE * SIDE));
    noiseloom_stack_free(world);
    noiseloom_stack_free(hills);

    FILE *file = fopen(argv[1], "wb");
    if (!file || fwrite(heights, sizeof heights, 1, file) != 1 || fclose(file) != 0) {
        perror(argv[1]);
        return 1;
    }
    return 0;
}
