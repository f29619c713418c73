// What the test programs share. They run in the folder of this file.

#ifndef SUPPORT_H
#define SUPPORT_H

#include <inttypes.h>
#include <noiseloom.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition)                                                                                            \
    do {                                                                                                            \
        if (!(condition)) {                                                                                         \
            fprintf(stderr, "%s:%d: %s\nlast error: %s\n", __FILE__, __LINE__, #condition, noiseloom_last_error()); \
            exit(1);                                                                                                \
        }                                                                                                           \
    } while (0)

#define OK(call) CHECK((call) == NOISELOOM_STATUS_OK)

// The call fails with this code, and with these words in its message.
#define REFUSED(code, words, call) CHECK((call) == NOISELOOM_STATUS_##code && strstr(noiseloom_last_error(), words))

// Replaces a stack by what a noiseloom_stack_with_ function makes of it.
#define CHANGE(stack, setting, ...)                                      \
    do {                                                                 \
        NoiseloomStack *before = stack;                                  \
        OK(noiseloom_stack_with_##setting(before, __VA_ARGS__, &stack)); \
        noiseloom_stack_free(before);                                    \
    } while (0)

static inline NoiseloomStack *load_world(void) {
    NoiseloomStack *world;
    OK(noiseloom_stack_load("world.toml", &world));
    return world;
}

// A chunk of 16 cells that the surface of world.toml crosses.
static inline NoiseloomRegion cube(int x) {
    return (NoiseloomRegion){.dimensions = 3, .size = {16, 16, 16}, .origin = {16.0 * x, -8, 0}, .step = {1, 1, 1}};
}

enum { CUBE_CELLS = 16 * 16 * 16 };

// The bytes of a file, with no zero after them.
static inline char *read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    *length = (size_t)ftell(file);
    char *bytes = malloc(*length);
    rewind(file);
    CHECK(fread(bytes, *length, 1, file) == 1 && fclose(file) == 0);
    return bytes;
}

#endif
