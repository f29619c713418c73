// What any engine has already: a Vulkan device, buffers and a command buffer. The C# tests load it
// too. Any message of the validation layer ends the program.

#ifndef ENGINE_H
#define ENGINE_H

#include <noiseloom.h>

void engine_open(NoiseloomVkDevice *out);

// Makes a buffer that suits every use, and returns its memory.
void *engine_buffer(uint64_t size, NoiseloomVkBuffer *out);

// Returns a VkCommandBuffer that is recording.
void *engine_begin(void);

// Runs the command buffer, and waits for it.
void engine_submit(void);

void engine_close(void);

#endif
