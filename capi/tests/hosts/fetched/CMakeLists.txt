# A host that builds spvet as a part of itself.
cmake_minimum_required(VERSION 3.20)
project(fetched CXX)

include(FetchContent)
FetchContent_Declare(spvet SOURCE_DIR ${CHECKOUT} SOURCE_SUBDIR capi)
FetchContent_MakeAvailable(spvet)

add_executable(alone ../alone.cpp ${CHECKOUT}/examples/shaders/valid.spvasm)
target_link_libraries(alone PRIVATE spvet::spvet)
spvet_validate(alone TARGET_ENV vulkan1.3)
