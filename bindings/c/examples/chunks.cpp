// Meshes a row of chunks on threads that share one stack, as an engine's job system would, and
// writes the vertices and the indices of each.
//
//     chunks STACK OUTPUT

#include <noiseloom.h>

#include <fstream>
#include <future>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

struct Free {
    void operator()(NoiseloomStack *stack) const { noiseloom_stack_free(stack); }
    void operator()(NoiseloomMesh *mesh) const { noiseloom_mesh_free(mesh); }
};

template <typename T> using Handle = std::unique_ptr<T, Free>;

void check(NoiseloomStatus status) {
    if (status != NOISELOOM_STATUS_OK) throw std::runtime_error(noiseloom_last_error());
}

// Calls a function whose last argument takes a new handle.
template <typename T, typename Function, typename... Arguments>
Handle<T> make(Function function, Arguments... arguments) {
    T *made = nullptr;
    check(function(arguments..., &made));
    return Handle<T>(made);
}

Handle<NoiseloomMesh> mesh_chunk(const NoiseloomStack *world, int index) {
    NoiseloomMeshRegion chunk{};
    check(noiseloom_region_chunk(3, index, 0, 0, 32, 1.0, 0, &chunk.region));
    chunk.region.origin[1] = -16;
    return make<NoiseloomMesh>(noiseloom_mesh_new, world, &chunk, size_t{1});
}

template <typename T> void write(std::ostream &file, const T *numbers, size_t count) {
    file.write(reinterpret_cast<const char *>(numbers), std::streamsize(count * sizeof(T)));
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 3) throw std::runtime_error("usage: chunks STACK OUTPUT");
    auto world = make<NoiseloomStack>(noiseloom_stack_load, argv[1]);
    // The jobs keep the cores busy, so the library needs no threads of its own.
    world = make<NoiseloomStack>(noiseloom_stack_with_threads, world.get(), NOISELOOM_THREADS_ONE);

    std::vector<std::future<Handle<NoiseloomMesh>>> jobs;
    for (int index = 0; index < 4; index++) {
        jobs.push_back(std::async(std::launch::async, mesh_chunk, world.get(), index));
    }

    std::ofstream file(argv[2], std::ios::binary);
    for (auto &job : jobs) {
        Handle<NoiseloomMesh> mesh = job.get();
        NoiseloomMeshView view;
        check(noiseloom_mesh_view(mesh.get(), &view));
        write(file, view.vertices, view.vertex_count * view.stride);
        write(file, view.indices, view.index_count);
        std::cout << view.index_count / 3 << " triangles at x = " << view.origin[0] << '\n';
    }
    if (!file.flush()) throw std::runtime_error("cannot write the output");
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
