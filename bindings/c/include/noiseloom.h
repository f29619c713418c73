// Noiseloom's C interface. docs/c.md is its manual.
//
// - A call that can fail returns a NoiseloomStatus, and noiseloom_last_error() then has the cause.
//   A call that fails has written nothing.
// - No pointer may be NULL, unless its comment allows that or its array has a length of 0.
// - Text is UTF-8, and ends with a zero byte unless it has a length.
// - The library keeps no pointer that it is given.
// - A capacity counts elements, and may be larger than the call needs.
// - Any thread may use a handle, also while others do. Free it once, when no call is using it.

#ifndef NOISELOOM_H
#define NOISELOOM_H

// cbindgen writes this file from bindings/c/src: run `scripts/slow/c --write`.

#include <stddef.h>
#include <stdint.h>

// The cells along each side of a section of block ids.
#define NOISELOOM_SECTION_SIDE 16

// Stands for a section whose cells have different ids.
#define NOISELOOM_SECTION_MIXED 4294967295

// The payload of one terrain chunk: a directory of bricks, their cells and a palette.
typedef struct NoiseloomBricks NoiseloomBricks;

// Bytes that the library has made.
typedef struct NoiseloomBytes NoiseloomBytes;

// The indexed triangles of one chunk.
typedef struct NoiseloomMesh NoiseloomMesh;

// A node of a graph. It keeps what it reads alive, so those handles can be freed at once.
typedef struct NoiseloomNode NoiseloomNode;

// The scattered points of one region, in a fixed order.
typedef struct NoiseloomScattered NoiseloomScattered;

// A compiled stack with its run-time settings. It never changes: each noiseloom_stack_with_ call
// gives another, which is freed on its own. Calls that give one result use the first output.
typedef struct NoiseloomStack NoiseloomStack;

// A buffer that is bound as an output or as a status buffer.
typedef struct NoiseloomVkBinding NoiseloomVkBinding;

// Records a stack's work on one device. It makes only pipelines, layouts and descriptor pools.
// Free producers, workspaces and bindings after their command buffers have finished, and before
// destroying the device.
typedef struct NoiseloomVkProducer NoiseloomVkProducer;

// The table and the scratch of a batch. Each frame in flight needs its own.
typedef struct NoiseloomVkWorkspace NoiseloomVkWorkspace;

// A cell is solid where value * amplitude + height - y * vertical_scale is above 0. Start from
// noiseloom_terrain_default or noiseloom_terrain_from_density.
typedef struct NoiseloomTerrain {
    // Multiplies the stack's first output.
    float amplitude;
    // The ground level where the output is 0.
    float height;
    // How fast the density falls with y.
    float vertical_scale;
    // The sky light of solid cells.
    uint8_t sky;
    // The red, green and blue of solid cells, unless there is a palette.
    uint8_t color[3];
    // The red, green and blue of materials 1, 2 and so on. With two or more, the stack's second
    // output chooses each solid cell's.
    const uint8_t *palette;
    // The number of colours in `palette`, from 0 to 255.
    size_t palette_count;
} NoiseloomTerrain;

// How a call ended. A later release may add codes.
typedef uint32_t NoiseloomStatus;

// Whether octaves that are too fine for the spacing of the samples fade to their mean.
typedef uint32_t NoiseloomLodMode;

// A level of detail.
typedef struct NoiseloomLod {
    // Where the spacing comes from.
    NoiseloomLodMode mode;
    // In world units, for NOISELOOM_LOD_MODE_SPACING.
    double spacing;
} NoiseloomLod;

// A grid of samples. Along each axis, sample i lies at origin + (first + i) * step, and x runs
// fastest in memory. The origin and the step are rounded once, to multiples of 2^-32.
typedef struct NoiseloomRegion {
    // 2 or 3. A 2D region lies in the stack's plane, and the third entry of its arrays is ignored.
    uint32_t dimensions;
    // The number of samples.
    uint32_t size[3];
    // In world units.
    double origin[3];
    // Above 0.
    double step[3];
    // Usually 0. Regions that differ only in this meet exactly, even at a step such as 0.1.
    int64_t first[3];
    // The region's own level of detail.
    struct NoiseloomLod lod;
} NoiseloomRegion;

// The values from one to another, both included.
typedef struct NoiseloomBounds {
    // The least.
    float low;
    // The greatest.
    float high;
} NoiseloomBounds;

// What a chunk holds.
typedef uint32_t NoiseloomChunkState;

// What bricks hold. The pointer lives as long as their handle.
typedef struct NoiseloomBricksView {
    // The payload, whose layout docs/terrain.md has.
    const uint32_t *words;
    // The length of `words`.
    size_t word_count;
    // The cells along each side.
    uint32_t side;
    // Whether it is empty, solid or mixed.
    NoiseloomChunkState state;
} NoiseloomBricksView;

// One voxel.
typedef struct NoiseloomCell {
    // Its entry of the palette, which is 0 for air.
    uint32_t material;
    // The sky light is in bits 16 to 23.
    uint32_t light;
    // The red, green, blue and alpha of its material.
    uint8_t color[4];
} NoiseloomCell;

// An input or a setting, of a type of node or of a layer.
typedef struct NoiseloomKey {
    // As in stack files.
    const char *name;
    // What it means, in one line of Markdown.
    const char *help;
    // The values that it takes, in words: "a number from 0 to 1".
    const char *takes;
    // 1 if it must be given, or else 0.
    uint32_t is_required;
    // If it takes a list of tables, the keys of those.
    const struct NoiseloomKey *keys;
    // The length of `keys`.
    size_t key_count;
} NoiseloomKey;

// A type of node, such as "noise" or "clamp".
typedef struct NoiseloomNodeType {
    // The `type` in stack files.
    const char *name;
    // A heading to list it under.
    const char *group;
    // What it computes, in one line of Markdown.
    const char *help;
    // Its inputs, and then its settings.
    const struct NoiseloomKey *keys;
    // The length of `keys`.
    size_t key_count;
} NoiseloomNodeType;

// Every type of node. The pointers stay valid.
typedef struct NoiseloomCatalogue {
    // A later release may add types and keys, and change their order.
    const struct NoiseloomNodeType *types;
    // The length of `types`.
    size_t type_count;
} NoiseloomCatalogue;

// A language of shaders.
typedef uint32_t NoiseloomShaderLanguage;

// What tells an exported compute shader which region to fill.
typedef struct NoiseloomShaderConstants {
    // The last is the index in the buffer of the first value, which starts as 0.
    uint32_t words[16];
} NoiseloomShaderConstants;

// What bytes hold. The pointer lives as long as their handle.
typedef struct NoiseloomBytesView {
    // Aligned to 4 bytes. A zero follows the last byte, so text can be used as it is.
    const uint8_t *bytes;
    // The length of `bytes`, without that zero.
    size_t length;
} NoiseloomBytesView;

// A list of points. One of `doubles` and `floats` holds the coordinates of each point in turn, and
// the other is NULL.
typedef struct NoiseloomPoints {
    // 2 or 3.
    uint32_t dimensions;
    // The number of points.
    size_t count;
    // Coordinates that are precise anywhere in the world.
    const double *doubles;
    // Coordinates as engines usually hold them.
    const float *floats;
} NoiseloomPoints;

// A parameter that has a value of its own at each point.
typedef struct NoiseloomPointParam {
    // The parameter's.
    const char *name;
    // One for each point.
    const float *values;
    // The length of `values`.
    size_t count;
} NoiseloomPointParam;

// The plane that 2D requests lie in.
typedef uint32_t NoiseloomPlane;

// A parameter of a stack.
typedef struct NoiseloomParamInfo {
    // The name that sets it.
    const char *name;
    // What it is in this stack.
    float value;
    // The values that it may take.
    struct NoiseloomBounds range;
} NoiseloomParamInfo;

// A grid of data that a stack reads.
typedef struct NoiseloomDataInfo {
    // The name that binds its values.
    const char *name;
    // The number of values along each axis. The third is 1 for a 2D grid.
    uint32_t size[3];
    // Where they must lie.
    struct NoiseloomBounds range;
} NoiseloomDataInfo;

// A stack's settings and names. The pointers live as long as its handle.
typedef struct NoiseloomStackInfo {
    // The seed.
    uint64_t seed;
    // The level of detail.
    struct NoiseloomLod lod;
    // The plane of 2D requests.
    NoiseloomPlane plane;
    // The names of the outputs, in order.
    const char *const *outputs;
    // At least 1.
    size_t output_count;
    // Sorted by name.
    const struct NoiseloomParamInfo *parameters;
    // The length of `parameters`.
    size_t parameter_count;
    // Sorted by name.
    const struct NoiseloomDataInfo *data;
    // The length of `data`.
    size_t data_count;
} NoiseloomStackInfo;

// A 3D region to mesh. Each sample is the first corner of a cell, so the mesh reaches to where the
// next chunk begins.
typedef struct NoiseloomMeshRegion {
    // Its cells.
    struct NoiseloomRegion region;
    // The neighbours that have twice its step, which the mesh joins without cracks. The one that
    // lies x, y and z chunks away, each -1, 0 or 1, has bit 13 + x + 3 * y + 9 * z.
    uint32_t coarser;
} NoiseloomMeshRegion;

// What a mesh holds. The pointers live as long as its handle.
typedef struct NoiseloomMeshView {
    // The floats of each vertex in turn: its position from `origin`, its unit normal, and the
    // value of each output after the first.
    const float *vertices;
    // The number of vertices.
    size_t vertex_count;
    // The floats of one vertex.
    size_t stride;
    // Three for each triangle. With right-handed axes they run counter-clockwise, seen from the air.
    const uint32_t *indices;
    // The length of `indices`.
    size_t index_count;
    // The first corner of its region.
    double origin[3];
    // Whether the chunk is all air, all solid, or has a surface.
    NoiseloomChunkState state;
} NoiseloomMeshView;

// Nested cubes of chunks around a viewer, of which each has twice the step of the one inside it.
typedef struct NoiseloomRings {
    // Where the viewer is.
    double viewer[3];
    // That of the finest level.
    double step;
    // The cells along each side of a chunk, an even number.
    uint32_t side;
    // From 1 to 32.
    uint32_t levels;
    // From 1 to 8. A level's cube is 4 * reach + 2 chunks wide.
    uint32_t reach;
} NoiseloomRings;

// What a NoiseloomValue holds.
typedef uint32_t NoiseloomValueKind;

// An input or a setting with its value. The noiseloom_value_ functions make one without copying
// what it points to.
typedef struct NoiseloomValue {
    // As in stack files. It may be NULL in a list.
    const char *key;
    // Which of the other fields counts.
    NoiseloomValueKind kind;
    // For a number.
    double number;
    // For a whole number or a flag.
    int64_t whole;
    // For text.
    const char *text;
    // For a node.
    const struct NoiseloomNode *node;
    // For a list or a table.
    const struct NoiseloomValue *items;
    // The length of `items`.
    size_t count;
} NoiseloomValue;

// An output of a graph.
typedef struct NoiseloomOutput {
    // Any text but "", "x", "y" and "z".
    const char *name;
    // What it computes.
    const struct NoiseloomNode *node;
} NoiseloomOutput;

// A line from a point.
typedef struct NoiseloomRay {
    // Where it starts.
    double origin[3];
    // It can have any size but 0.
    double direction[3];
    // In world units.
    double length;
    // The ray never passes through a wall that is thicker than this. 0 stands for 0.25.
    double tolerance;
} NoiseloomRay;

// Whether a ray crosses the surface, and which way.
typedef uint32_t NoiseloomCrossing;

// Where a ray meets the surface.
typedef struct NoiseloomHit {
    // The point on the ray.
    double position[3];
    // From the ray's origin. That of a ground query starts at the top of its range.
    double distance;
    // The surface's unit normal, which points into the air.
    float normal[3];
    // Whether there is a hit.
    NoiseloomCrossing crossing;
} NoiseloomHit;

// Which way is down, and where the ground may lie.
typedef struct NoiseloomGround {
    // The least y of the ground, or on a planet its least distance from the centre.
    double low;
    // The greatest y of the ground, or on a planet its greatest distance from the centre.
    double high;
    // As of a ray. 0 stands for 0.25.
    double tolerance;
    // 0 for a flat world, where down is along -y.
    uint32_t is_planet;
    // That of a planet.
    double centre[3];
} NoiseloomGround;

// How points are scattered.
typedef struct NoiseloomScatter {
    // No two points are nearer than this, in world units.
    double spacing;
    // Combines with the stack's seed, so that trees and rocks get different points.
    uint64_t seed;
    // The output that gives the share of the points that is kept, or NULL to keep all.
    const char *density;
} NoiseloomScatter;

// How many scattered points there are. The pointer lives as long as their handle.
typedef struct NoiseloomScatteredView {
    // The number of points.
    size_t count;
    // The values of each: all outputs in a plane, and those after the first on a surface.
    size_t value_count;
    // The points as Vulkan writes them, with exact positions. docs/vulkan.md has their layout.
    const uint32_t *words;
    // The length of `words`.
    size_t word_count;
} NoiseloomScatteredView;

// One scattered point.
typedef struct NoiseloomScatteredPoint {
    // In a plane, its two coordinates and then 0.
    double position[3];
    // A random number of its own, which is the same in every region that holds it.
    uint64_t id;
    // The unit normal of the surface, which points into the air, or of the plane.
    float normal[3];
} NoiseloomScatteredPoint;

// The text of a file that a stack file imports.
typedef struct NoiseloomImport {
    // From the folder of the stack file, with `/` between its parts.
    const char *path;
    // It needs no zero at its end.
    const char *text;
    // In bytes.
    size_t length;
} NoiseloomImport;

// The threads that a call runs on.
typedef uint32_t NoiseloomThreads;

// An engine's Vulkan device. It needs Vulkan 1.1, five storage buffers in a shader stage, and no
// feature or extension.
typedef struct NoiseloomVkDevice {
    // The loader's vkGetInstanceProcAddr, cast to PFN_vkVoidFunction.
    void (*get_instance_proc_addr)(void);
    // The VkInstance.
    void *instance;
    // The VkPhysicalDevice.
    void *physical_device;
    // The VkDevice.
    void *device;
    // The apiVersion that the instance was made with.
    uint32_t api_version;
    // The names of the extensions that the device was made with.
    const char *const *extensions;
    // The length of `extensions`.
    size_t extension_count;
} NoiseloomVkDevice;

// What a batch writes into its slots. docs/vulkan.md has the layouts.
typedef uint32_t NoiseloomVkWork;

// A region, and where its result goes. The slots of a batch must not overlap.
typedef struct NoiseloomVkSlot {
    // The samples.
    struct NoiseloomRegion region;
    // In bytes from the start of the output: a multiple of 4, and for a mesh of a vertex's bytes.
    uint64_t offset;
    // For bricks, a mesh or points: the bytes that they may take, a multiple of 4.
    uint64_t capacity;
    // For a mesh: as in NoiseloomMeshRegion.
    uint32_t coarser;
    // For a mesh: that of its draw command.
    uint32_t first_instance;
} NoiseloomVkSlot;

// Regions that are computed together.
typedef struct NoiseloomVkBatch {
    // What is computed.
    NoiseloomVkWork work;
    // For block ids: how many there are.
    uint32_t palette;
    // They have the same dimensions.
    const struct NoiseloomVkSlot *slots;
    // The length of `slots`.
    size_t slot_count;
    // For bricks. Otherwise it may be NULL.
    const struct NoiseloomTerrain *terrain;
    // For scattered points. Otherwise it may be NULL.
    const struct NoiseloomScatter *scatter;
} NoiseloomVkBatch;

// What a device needs to run some batches.
typedef struct NoiseloomVkSupport {
    // Enough for each of them, and for any batch of no more and no larger regions.
    uint64_t workspace_bytes;
    // How many of the float controls that exactness relies on the device does not offer. Its bits
    // may still be right, which `noiseloom verify` finds out.
    uint32_t missing_float_controls;
} NoiseloomVkSupport;

// A part of an engine's buffer, which is bound to memory.
typedef struct NoiseloomVkBuffer {
    // The VkBuffer.
    uint64_t handle;
    // In bytes, and a multiple of 4 and of minStorageBufferOffsetAlignment.
    uint64_t offset;
    // In bytes, and never VK_WHOLE_SIZE.
    uint64_t size;
} NoiseloomVkBuffer;

// What the status buffer holds for each slot of bricks.
typedef struct NoiseloomVkBricksStatus {
    // The length of the payload, whether or not it fitted.
    uint32_t bytes;
    // If it overflows, the slot holds a payload of air.
    NoiseloomChunkState state;
} NoiseloomVkBricksStatus;

// What the status buffer holds for each mesh.
typedef struct NoiseloomVkMeshStatus {
    // A VkDrawIndexedIndirectCommand, with the whole output as vertex buffer and index buffer.
    uint32_t draw[5];
    // If it overflows, the mesh is not written and draws nothing.
    NoiseloomChunkState state;
    // The mesh's, whether or not they fitted.
    uint32_t vertices;
    // The mesh's, whether or not they fitted.
    uint32_t triangles;
} NoiseloomVkMeshStatus;

// What the status buffer holds for each slot of scattered points.
typedef struct NoiseloomVkScatterStatus {
    // The points in the slot, which are none if they overflow.
    uint32_t written;
    // Empty, mixed or overflow.
    NoiseloomChunkState state;
    // The points that the region has.
    uint32_t found;
    // The bytes of each point.
    uint32_t point_bytes;
} NoiseloomVkScatterStatus;

// Only air, or no points.
#define NOISELOOM_CHUNK_STATE_EMPTY 0

// Only solid cells.
#define NOISELOOM_CHUNK_STATE_SOLID 1

// A surface, or some points.
#define NOISELOOM_CHUNK_STATE_MIXED 2

// On Vulkan: the result did not fit its slot.
#define NOISELOOM_CHUNK_STATE_OVERFLOW 3

// GLSL of version 450.
#define NOISELOOM_SHADER_LANGUAGE_GLSL 0

// WGSL.
#define NOISELOOM_SHADER_LANGUAGE_WGSL 1

// HLSL of shader model 5 or later.
#define NOISELOOM_SHADER_LANGUAGE_HLSL 2

// `number`. As an input, it is a constant.
#define NOISELOOM_VALUE_KIND_NUMBER 0

// `whole`. A seed of 2^63 or more is given as text.
#define NOISELOOM_VALUE_KIND_WHOLE 1

// True, unless `whole` is 0.
#define NOISELOOM_VALUE_KIND_FLAG 2

// `text`: a keyword or a name.
#define NOISELOOM_VALUE_KIND_TEXT 3

// `node`.
#define NOISELOOM_VALUE_KIND_NODE 4

// `items`, whose keys are ignored: a vector, the points of a curve, inputs or layers.
#define NOISELOOM_VALUE_KIND_LIST 5

// `items` with their keys: one layer.
#define NOISELOOM_VALUE_KIND_TABLE 6

// It does not, and the rest of the hit is 0.
#define NOISELOOM_CROSSING_NONE 0

// It goes from air into solid.
#define NOISELOOM_CROSSING_ENTERS 1

// It began inside, and comes out.
#define NOISELOOM_CROSSING_LEAVES 2

// As the stack has it.
#define NOISELOOM_LOD_MODE_INHERIT 0

// Every octave is computed.
#define NOISELOOM_LOD_MODE_OFF 1

// The spacing is a region's smallest step. Points get full detail.
#define NOISELOOM_LOD_MODE_AUTO 2

// The spacing is given, for regions and points alike.
#define NOISELOOM_LOD_MODE_SPACING 3

// x, then y.
#define NOISELOOM_PLANE_XY 0

// x, then z: the ground.
#define NOISELOOM_PLANE_XZ 1

// y, then z.
#define NOISELOOM_PLANE_YZ 2

// A large request is spread over the library's own pool, which has a thread for each core.
#define NOISELOOM_THREADS_POOL 0

// Only the calling thread, as suits an engine's own job system.
#define NOISELOOM_THREADS_ONE 1

// It succeeded.
#define NOISELOOM_STATUS_OK 0

// A pointer is NULL.
#define NOISELOOM_STATUS_NULL_POINTER 1

// A buffer has too little room for the result.
#define NOISELOOM_STATUS_BUFFER_TOO_SMALL 2

// Text is not UTF-8.
#define NOISELOOM_STATUS_BAD_UTF8 3

// A constant is unknown, or a size, region, ray or other part of a request is not valid.
#define NOISELOOM_STATUS_BAD_ARGUMENT 4

// A node, a name, a parameter's value or data is wrong, or the graph cannot be compiled.
#define NOISELOOM_STATUS_BAD_GRAPH 5

// A stack file, an artifact or a brick payload cannot be read or written.
#define NOISELOOM_STATUS_BAD_FILE 6

// There is no memory for bricks, a mesh or scattered points.
#define NOISELOOM_STATUS_OUT_OF_MEMORY 7

// Vulkan has failed, or cannot take the request.
#define NOISELOOM_STATUS_VULKAN 8

// The Vulkan device was lost. Nothing that was made on it can be used again.
#define NOISELOOM_STATUS_DEVICE_LOST 9

// Noiseloom has a bug. The call's buffers may be partly written.
#define NOISELOOM_STATUS_INTERNAL 10

// Every output in turn, as floats.
#define NOISELOOM_VK_WORK_FIELDS 0

// Block ids of 8 bits, and then their sections.
#define NOISELOOM_VK_WORK_IDS8 1

// Block ids of 16 bits, and then their sections.
#define NOISELOOM_VK_WORK_IDS16 2

// Brick payloads. Each slot has a NoiseloomVkBricksStatus.
#define NOISELOOM_VK_WORK_BRICKS 3

// Vertices and then indices. Each slot has a NoiseloomVkMeshStatus.
#define NOISELOOM_VK_WORK_MESHES 4

// Scattered points. Each slot has a NoiseloomVkScatterStatus.
#define NOISELOOM_VK_WORK_SCATTER 5

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Hills of an amplitude of 32 around a height of 0.
struct NoiseloomTerrain noiseloom_terrain_default(void);

// Takes the stack's output as the density itself.
struct NoiseloomTerrain noiseloom_terrain_from_density(void);

// Bounds on the terrain's density in a 3D region of any size. If they start above 0 it is all
// solid, and if they end at or below 0 it is all air.
NoiseloomStatus noiseloom_terrain_bounds(const struct NoiseloomStack *stack,
                                         const struct NoiseloomTerrain *terrain,
                                         const struct NoiseloomRegion *region,
                                         struct NoiseloomBounds *out);

// Makes the bricks of each region, a cube whose side is a power of two from 8 to 256. `out` gets
// `count` handles.
NoiseloomStatus noiseloom_bricks_new(const struct NoiseloomStack *stack,
                                     const struct NoiseloomTerrain *terrain,
                                     const struct NoiseloomRegion *regions,
                                     size_t count,
                                     struct NoiseloomBricks **out);

// Checks and copies a payload that was stored, or that Vulkan wrote. `materials` is the number of
// colours in the terrain's palette, or 1 if it had none. Bytes after the payload are ignored.
NoiseloomStatus noiseloom_bricks_from_bytes(const uint8_t *bytes,
                                            size_t length,
                                            uint32_t side,
                                            uint32_t materials,
                                            struct NoiseloomBricks **out);

// The most bytes that a payload can have with this side and this number of materials.
NoiseloomStatus noiseloom_bricks_required_bytes(uint32_t side, uint32_t materials, uint64_t *out);

// Lends the payload.
NoiseloomStatus noiseloom_bricks_view(const struct NoiseloomBricks *bricks,
                                      struct NoiseloomBricksView *out);

// The cell at a position in the chunk.
NoiseloomStatus noiseloom_bricks_cell(const struct NoiseloomBricks *bricks,
                                      uint32_t x,
                                      uint32_t y,
                                      uint32_t z,
                                      struct NoiseloomCell *out);

// Frees bricks.
void noiseloom_bricks_free(struct NoiseloomBricks *bricks);

// Lists what noiseloom_node_new takes.
NoiseloomStatus noiseloom_catalogue(struct NoiseloomCatalogue *out);

// Functions for your own shader that give every output at a position of 2 or 3 dimensions. Each
// global name starts with `prefix`.
NoiseloomStatus noiseloom_export_shader(const struct NoiseloomStack *stack,
                                        NoiseloomShaderLanguage language,
                                        uint32_t dimensions,
                                        const char *prefix,
                                        struct NoiseloomBytes **out);

// The functions of noiseloom_export_shader, and a compute shader `main` that fills a region with
// every output. Binding 0 is a storage buffer for the values, and binding 1 a uniform buffer for
// the NoiseloomShaderConstants. A workgroup covers 16 by 8 samples.
NoiseloomStatus noiseloom_export_compute_shader(const struct NoiseloomStack *stack,
                                                NoiseloomShaderLanguage language,
                                                uint32_t dimensions,
                                                const char *prefix,
                                                struct NoiseloomBytes **out);

// The constants for a region. It refuses one that noiseloom_fill would, as a shader checks nothing.
NoiseloomStatus noiseloom_shader_constants(const struct NoiseloomStack *stack,
                                           const struct NoiseloomRegion *region,
                                           struct NoiseloomShaderConstants *out);

// A SPIR-V compute shader that fills a region of 2 or 3 dimensions with every output. Binding 0
// is a storage buffer for the values, and its push constants are the NoiseloomShaderConstants.
NoiseloomStatus noiseloom_export_spirv(const struct NoiseloomStack *stack,
                                       uint32_t dimensions,
                                       struct NoiseloomBytes **out);

// The text of a stack file with the stack's outputs, seed, parameters and level of detail.
NoiseloomStatus noiseloom_export_text(const struct NoiseloomStack *stack,
                                      struct NoiseloomBytes **out);

// An artifact: the stack with its run-time settings but not its data, and a cache of its SPIR-V.
NoiseloomStatus noiseloom_export_artifact(const struct NoiseloomStack *stack,
                                          struct NoiseloomBytes **out);

// Lends the bytes.
NoiseloomStatus noiseloom_bytes_view(const struct NoiseloomBytes *bytes,
                                     struct NoiseloomBytesView *out);

// Frees bytes.
void noiseloom_bytes_free(struct NoiseloomBytes *bytes);

// The value at a point of the stack's plane. For more than a few, noiseloom_fill_points is many
// times faster.
NoiseloomStatus noiseloom_sample2(const struct NoiseloomStack *stack,
                                  double x,
                                  double y,
                                  float *out);

// The value at a point in space.
NoiseloomStatus noiseloom_sample3(const struct NoiseloomStack *stack,
                                  double x,
                                  double y,
                                  double z,
                                  float *out);

// Writes a value for each sample of a region, x fastest.
NoiseloomStatus noiseloom_fill(const struct NoiseloomStack *stack,
                               const struct NoiseloomRegion *region,
                               float *values,
                               size_t capacity);

// Writes every output of each region, in one pass: all samples of the first region's first output,
// then those of its second, and so on. The regions have the same dimensions, as in every batch.
NoiseloomStatus noiseloom_fill_outputs(const struct NoiseloomStack *stack,
                                       const struct NoiseloomRegion *regions,
                                       size_t count,
                                       float *values,
                                       size_t capacity);

// Writes the value at each point.
NoiseloomStatus noiseloom_fill_points(const struct NoiseloomStack *stack,
                                      const struct NoiseloomPoints *points,
                                      float *values,
                                      size_t capacity);

// Writes the first output at all points, then the second, and so on. The first call with a set of
// `parameters` compiles a program for it.
NoiseloomStatus noiseloom_fill_points_outputs(const struct NoiseloomStack *stack,
                                              const struct NoiseloomPoints *points,
                                              const struct NoiseloomPointParam *parameters,
                                              size_t parameter_count,
                                              float *values,
                                              size_t capacity);

// Writes the block ids of each 3D region in turn, x fastest. An id is the value rounded to the
// nearest whole number from 0 to `palette` - 1.
//
// `sections` may be NULL, with a capacity of 0. It gets an entry for each cube of
// NOISELOOM_SECTION_SIDE cells of each region, x fastest: the id of all its cells, or
// NOISELOOM_SECTION_MIXED. The cubes at a region's far sides may be cut short.
NoiseloomStatus noiseloom_fill_ids8(const struct NoiseloomStack *stack,
                                    const struct NoiseloomRegion *regions,
                                    size_t count,
                                    uint32_t palette,
                                    uint8_t *ids,
                                    size_t capacity,
                                    uint32_t *sections,
                                    size_t section_capacity);

// Like noiseloom_fill_ids8, for a palette of up to 65,536 ids.
NoiseloomStatus noiseloom_fill_ids16(const struct NoiseloomStack *stack,
                                     const struct NoiseloomRegion *regions,
                                     size_t count,
                                     uint32_t palette,
                                     uint16_t *ids,
                                     size_t capacity,
                                     uint32_t *sections,
                                     size_t section_capacity);

// Describes a stack.
NoiseloomStatus noiseloom_stack_info(const struct NoiseloomStack *stack,
                                     struct NoiseloomStackInfo *out);

// Bounds on the values in a region, at the cost of a few samples. With a `region` of NULL they
// hold for every position, seed and value of the parameters.
NoiseloomStatus noiseloom_bounds(const struct NoiseloomStack *stack,
                                 const struct NoiseloomRegion *region,
                                 struct NoiseloomBounds *out);

// Meshes each region where the first output, a density that is solid above 0, passes 0. `out` gets
// `count` handles.
NoiseloomStatus noiseloom_mesh_new(const struct NoiseloomStack *stack,
                                   const struct NoiseloomMeshRegion *regions,
                                   size_t count,
                                   struct NoiseloomMesh **out);

// Lends the vertices and the indices.
NoiseloomStatus noiseloom_mesh_view(const struct NoiseloomMesh *mesh,
                                    struct NoiseloomMeshView *out);

// Frees a mesh.
void noiseloom_mesh_free(struct NoiseloomMesh *mesh);

// Writes the chunks of the rings from the finest to the coarsest, and their number to `out`. With
// `chunks` NULL and a capacity of 0 it only counts them.
NoiseloomStatus noiseloom_rings(const struct NoiseloomRings *rings,
                                struct NoiseloomMeshRegion *chunks,
                                size_t capacity,
                                size_t *out);

// A number.
struct NoiseloomValue noiseloom_value_number(const char *key, double number);

// A whole number.
struct NoiseloomValue noiseloom_value_whole(const char *key, int64_t whole);

// True, unless `flag` is 0.
struct NoiseloomValue noiseloom_value_flag(const char *key, int32_t flag);

// A keyword or a name.
struct NoiseloomValue noiseloom_value_text(const char *key, const char *text);

// An input.
struct NoiseloomValue noiseloom_value_node(const char *key, const struct NoiseloomNode *node);

// A list.
struct NoiseloomValue noiseloom_value_list(const char *key,
                                           const struct NoiseloomValue *items,
                                           size_t count);

// A table.
struct NoiseloomValue noiseloom_value_table(const char *key,
                                            const struct NoiseloomValue *items,
                                            size_t count);

// A node of a type in the catalogue. Keys that are left out have their defaults.
NoiseloomStatus noiseloom_node_new(const char *type_name,
                                   const struct NoiseloomValue *values,
                                   size_t count,
                                   struct NoiseloomNode **out);

// An output of a stack as a node, to build on. It has none of the stack's run-time settings.
NoiseloomStatus noiseloom_node_from_stack(const struct NoiseloomStack *stack,
                                          const char *output,
                                          struct NoiseloomNode **out);

// Frees a node.
void noiseloom_node_free(struct NoiseloomNode *node);

// Compiles a stack of these outputs, with a seed of 0 and the level of detail off.
NoiseloomStatus noiseloom_stack_compile(const struct NoiseloomOutput *outputs,
                                        size_t count,
                                        struct NoiseloomStack **out);

// Writes where each ray first crosses the surface of the first output, a density that is solid
// above 0. Rays cost less in one call than one by one.
NoiseloomStatus noiseloom_raycast(const struct NoiseloomStack *stack,
                                  const struct NoiseloomRay *rays,
                                  size_t count,
                                  struct NoiseloomHit *hits,
                                  size_t capacity);

// Writes the top surface on the vertical line through each of `count` points. `points` has the x,
// y and z of each in turn.
NoiseloomStatus noiseloom_ground(const struct NoiseloomStack *stack,
                                 const struct NoiseloomGround *ground,
                                 const double *points,
                                 size_t count,
                                 struct NoiseloomHit *hits,
                                 size_t capacity);

// The square or cube of `side` samples that has this index among such chunks. Its step is `step`
// doubled `level` times, and its samples are exactly those of the finer levels. In 2D, `x` and `y`
// are along the axes of the stack's plane, and `z` is ignored.
NoiseloomStatus noiseloom_region_chunk(uint32_t dimensions,
                                       int32_t x,
                                       int32_t y,
                                       int32_t z,
                                       uint32_t side,
                                       double step,
                                       uint32_t level,
                                       struct NoiseloomRegion *out);

// Scatters points over the box of each region. In 2D they lie in the stack's plane, and in 3D on
// the surface where the first output passes 0. `out` gets `count` handles.
NoiseloomStatus noiseloom_scattered_new(const struct NoiseloomStack *stack,
                                        const struct NoiseloomScatter *scatter,
                                        const struct NoiseloomRegion *regions,
                                        size_t count,
                                        struct NoiseloomScattered **out);

// Counts the points, and lends their words.
NoiseloomStatus noiseloom_scattered_view(const struct NoiseloomScattered *scattered,
                                         struct NoiseloomScatteredView *out);

// Writes the points, and the values of each point in turn. `values` may be NULL, with a capacity
// of 0.
NoiseloomStatus noiseloom_scattered_copy(const struct NoiseloomScattered *scattered,
                                         struct NoiseloomScatteredPoint *points,
                                         size_t capacity,
                                         float *values,
                                         size_t value_capacity);

// Frees scattered points.
void noiseloom_scattered_free(struct NoiseloomScattered *scattered);

// Loads a stack file and its imports, or an artifact if the path ends in `.noiseloom`.
NoiseloomStatus noiseloom_stack_load(const char *path, struct NoiseloomStack **out);

// Reads the `length` bytes of a stack file. It opens no file: what that imports must be among
// `imports`.
NoiseloomStatus noiseloom_stack_from_text(const char *text,
                                          size_t length,
                                          const struct NoiseloomImport *imports,
                                          size_t import_count,
                                          struct NoiseloomStack **out);

// Reads an artifact. Its shaders are code for the driver, so use Vulkan only with one that you
// trust.
NoiseloomStatus noiseloom_stack_from_artifact(const uint8_t *bytes,
                                              size_t length,
                                              struct NoiseloomStack **out);

// Frees a stack. NULL is allowed, as in every function that frees.
void noiseloom_stack_free(struct NoiseloomStack *stack);

// The stack with another seed.
NoiseloomStatus noiseloom_stack_with_seed(const struct NoiseloomStack *stack,
                                          uint64_t seed,
                                          struct NoiseloomStack **out);

// The stack with a parameter set to a value in its range.
NoiseloomStatus noiseloom_stack_with_param(const struct NoiseloomStack *stack,
                                           const char *name,
                                           float value,
                                           struct NoiseloomStack **out);

// The stack with a copy of the values of a grid of data, whose first axis runs fastest.
NoiseloomStatus noiseloom_stack_with_data(const struct NoiseloomStack *stack,
                                          const char *name,
                                          const float *values,
                                          size_t count,
                                          struct NoiseloomStack **out);

// The stack with another level of detail.
NoiseloomStatus noiseloom_stack_with_lod(const struct NoiseloomStack *stack,
                                         const struct NoiseloomLod *lod,
                                         struct NoiseloomStack **out);

// The stack with its 2D requests in another plane.
NoiseloomStatus noiseloom_stack_with_plane(const struct NoiseloomStack *stack,
                                           NoiseloomPlane plane,
                                           struct NoiseloomStack **out);

// The stack with another choice of threads. Its values are the same.
NoiseloomStatus noiseloom_stack_with_threads(const struct NoiseloomStack *stack,
                                             NoiseloomThreads threads,
                                             struct NoiseloomStack **out);

// Compiles a stack of only these outputs, in this order.
NoiseloomStatus noiseloom_stack_with_outputs(const struct NoiseloomStack *stack,
                                             const char *const *names,
                                             size_t count,
                                             struct NoiseloomStack **out);

// Compiles a stack of four outputs: the first output, and its derivatives along x, y and z.
NoiseloomStatus noiseloom_stack_with_gradient(const struct NoiseloomStack *stack,
                                              struct NoiseloomStack **out);

// The message of this thread's last failed call, or "" if there was none. It lives until the next
// call on this thread fails, or the thread ends.
const char *noiseloom_last_error(void);

// The library's version, such as "1.0.0".
const char *noiseloom_version(void);

// A producer of a stack, whose own handle may then be freed.
NoiseloomStatus noiseloom_vk_producer_new(const struct NoiseloomVkDevice *device,
                                          const struct NoiseloomStack *stack,
                                          struct NoiseloomVkProducer **out);

// A producer of another stack, which takes the same workspaces and bindings. A stack that differs
// only in its seed, parameters or level of detail shares the shaders. Such a producer may be freed
// once it has recorded, as long as the first one lives.
NoiseloomStatus noiseloom_vk_producer_with_stack(const struct NoiseloomVkProducer *producer,
                                                 const struct NoiseloomStack *stack,
                                                 struct NoiseloomVkProducer **out);

// Frees a producer.
void noiseloom_vk_producer_free(struct NoiseloomVkProducer *producer);

// Checks the largest batches that you will record, and makes their pipelines.
NoiseloomStatus noiseloom_vk_support(const struct NoiseloomVkProducer *producer,
                                     const struct NoiseloomVkBatch *batches,
                                     size_t count,
                                     struct NoiseloomVkSupport *out);

// A workspace for these batches, in a buffer of the bytes that noiseloom_vk_support gave for them.
// It needs the usages STORAGE_BUFFER, TRANSFER_DST and INDIRECT_BUFFER.
NoiseloomStatus noiseloom_vk_workspace_new(const struct NoiseloomVkProducer *producer,
                                           const struct NoiseloomVkBuffer *buffer,
                                           const struct NoiseloomVkBatch *batches,
                                           size_t count,
                                           struct NoiseloomVkWorkspace **out);

// Frees a workspace, but not its buffer.
void noiseloom_vk_workspace_free(struct NoiseloomVkWorkspace *workspace);

// Binds a buffer that has the usage STORAGE_BUFFER.
NoiseloomStatus noiseloom_vk_binding_new(const struct NoiseloomVkProducer *producer,
                                         const struct NoiseloomVkBuffer *buffer,
                                         struct NoiseloomVkBinding **out);

// Frees a binding, but not its buffer.
void noiseloom_vk_binding_free(struct NoiseloomVkBinding *binding);

// Records a batch into a VkCommandBuffer, outside a render pass, for a queue that can compute.
// `status` may be NULL for fields and block ids.
//
// It changes the bound compute pipeline, descriptor sets and push constants. The batch ends with a
// barrier to every later read, on the queue and by the host. You order earlier use and later
// writes of the bound buffers, and use of the workspace by another command buffer.
NoiseloomStatus noiseloom_vk_record(const struct NoiseloomVkProducer *producer,
                                    void *commands,
                                    const struct NoiseloomVkWorkspace *workspace,
                                    const struct NoiseloomVkBinding *output,
                                    const struct NoiseloomVkBinding *status,
                                    const struct NoiseloomVkBatch *batch);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NOISELOOM_H */
