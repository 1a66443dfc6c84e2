# Hosts of an installed spvet. ../test-hosts builds and runs them.
cmake_minimum_required(VERSION 3.20)
project(hosts C CXX)
find_package(spvet 0.1 REQUIRED)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror)
# The headers of imported targets are not excused from those warnings.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

add_executable(compiler_dynamic compiler.cpp)
target_include_directories(compiler_dynamic SYSTEM PRIVATE ${KHRONOS_SHARED}/include)
target_link_libraries(compiler_dynamic spvet::spvet
  ${KHRONOS_SHARED}/lib/libSPIRV-Tools-opt.so ${KHRONOS_SHARED}/lib/libSPIRV-Tools.so)

add_executable(compiler_static compiler.cpp)
target_compile_definitions(compiler_static PRIVATE SPVET_FIRST)
target_include_directories(compiler_static SYSTEM PRIVATE ${KHRONOS_STATIC}/include)
set(archives ${KHRONOS_STATIC}/lib/${CMAKE_LIBRARY_ARCHITECTURE})
target_link_libraries(compiler_static spvet::spvet_static ${archives}/libSPIRV-Tools-opt.a ${archives}/libSPIRV-Tools.a)
set_target_properties(compiler_static PROPERTIES CXX_STANDARD 11)

# With link-time optimization, a library has a copy of Rust's runtime that no other can share.
set(rustc rustc --edition 2024 --crate-type staticlib ${PROJECT_SOURCE_DIR}/other.rs)
add_custom_command(OUTPUT libother.a COMMAND ${rustc} -C lto -o libother.a)
add_custom_command(OUTPUT libopen.a COMMAND ${rustc} --cfg sealed -o libopen.a)
include(${CHECKOUT}/capi/cmake/seal.cmake)
spvet_seal(${PROJECT_BINARY_DIR}/sealed.o ${PROJECT_BINARY_DIR}/libopen.a sealed_catches_a_panic)
add_executable(beside_rust beside_rust.c sealed.o libother.a)
target_link_libraries(beside_rust ${PROJECT_BINARY_DIR}/libother.a spvet::spvet_static)

foreach(shader sized.comp lit.vert lit.frag)
  add_custom_command(OUTPUT ${shader}.spv DEPENDS shaders/${shader}
    COMMAND glslc -g ${PROJECT_SOURCE_DIR}/shaders/${shader} -o ${shader}.spv)
endforeach()
add_custom_target(good_shaders ALL DEPENDS sized.comp.spv lit.vert.spv lit.frag.spv)
spvet_validate(good_shaders FILES sized.comp.spv lit.vert.spv lit.frag.spv TARGET_ENV vulkan1.1)

add_custom_target(bad_pipeline SOURCES lit.vert.spv lit.frag.spv)
spvet_validate(bad_pipeline PIPELINE TARGET_ENV vulkan1.1)

add_custom_target(bad_shaders SOURCES shaders/faulty.spvasm)
spvet_validate(bad_shaders OPTIONS --format short)
