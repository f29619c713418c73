# Builds each example against both libraries. Noiseloom comes from an installation, or with
# -DNOISELOOM_GIT=URL from a repository.
cmake_minimum_required(VERSION 3.21)
project(noiseloom_examples C CXX)

if(NOISELOOM_GIT)
    include(FetchContent)
    FetchContent_Declare(noiseloom GIT_REPOSITORY "${NOISELOOM_GIT}" GIT_TAG origin/HEAD
                         SOURCE_SUBDIR bindings/c)
    FetchContent_MakeAvailable(noiseloom)
else()
    find_package(noiseloom 1 REQUIRED)
endif()
find_package(Threads REQUIRED)

foreach(library shared static)
    add_executable(heightmap_${library} heightmap.c)
    target_link_libraries(heightmap_${library} PRIVATE noiseloom::${library})

    add_executable(chunks_${library} chunks.cpp)
    target_compile_features(chunks_${library} PRIVATE cxx_std_11)
    target_link_libraries(chunks_${library} PRIVATE noiseloom::${library} Threads::Threads)
endforeach()
