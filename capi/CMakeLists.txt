# Builds spvet with cargo, and offers it as C and C++ projects expect. docs/embedding.md has the targets and settings.
cmake_minimum_required(VERSION 3.20)

get_filename_component(workspace "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(spvet VERSION ${version} DESCRIPTION "A fast SPIR-V validator that reports every error at once" LANGUAGES C)

if(CMAKE_CROSSCOMPILING OR NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  message(FATAL_ERROR "spvet's CMake build makes native ELF libraries only. See \"Other systems\" in docs/embedding.md.")
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/spvet-validate.cmake)
include(cmake/seal.cmake)

# ---- Cargo ----

find_program(SPVET_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED DOC "Cargo, of Rust 1.95 or later")
set(SPVET_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
option(SPVET_CARGO_DEBUG "Build spvet itself without optimization" OFF)
if(SPVET_CARGO_DEBUG)
  set(profile dev)
  set(built "${SPVET_CARGO_TARGET_DIR}/debug")
else()
  set(profile release)
  set(built "${SPVET_CARGO_TARGET_DIR}/release")
endif()

# It always runs, since only cargo knows what is out of date. With the whole workspace selected, it can reuse what
# `cargo build --workspace` made.
add_custom_target(spvet_cargo ALL
  COMMAND "${SPVET_CARGO}" build --locked --profile ${profile} --target-dir "${SPVET_CARGO_TARGET_DIR}"
    --workspace --lib --bin spvet
  BYPRODUCTS "${built}/libspvet_api.a" "${built}/spvet"
  WORKING_DIRECTORY "${workspace}" USES_TERMINAL VERBATIM)

add_executable(spvet::command IMPORTED GLOBAL)
set_target_properties(spvet::command PROPERTIES IMPORTED_LOCATION "${built}/spvet")
add_dependencies(spvet::command spvet_cargo)

# ---- libspvet ----

set(header "${PROJECT_SOURCE_DIR}/include/libspvet.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(READ "${header}" declarations)
string(REGEX MATCHALL "spvet_[a-z_]+\\(" functions "${declarations}")
list(TRANSFORM functions REPLACE "\\(" "")

set(object "${PROJECT_BINARY_DIR}/spvet.o")
spvet_seal("${object}" "${built}/libspvet_api.a" ${functions})
# One target owns the object, so that the two libraries do not both make it at once.
add_custom_target(spvet_object DEPENDS "${object}")
add_dependencies(spvet_object spvet_cargo)

set(system_libraries pthread m ${CMAKE_DL_LIBS})
add_library(spvet SHARED "${object}")
add_library(spvet_static STATIC "${object}")
set_target_properties(spvet PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
foreach(library spvet spvet_static)
  add_library(spvet::${library} ALIAS ${library})
  add_dependencies(${library} spvet_object)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME spvet LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE ${system_libraries})
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()

# ---- Installing ----

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/spvet")
configure_package_config_file(cmake/spvet-config.cmake.in spvet-config.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(spvet-config-version.cmake COMPATIBILITY SameMajorVersion)

# The pkg-config file finds the prefix from its own place, since `cmake --install --prefix` can still change that.
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/spvet.pc.in spvet.pc @ONLY)

install(TARGETS spvet spvet_static EXPORT spvet-targets)
install(EXPORT spvet-targets NAMESPACE spvet:: DESTINATION "${package_folder}")
install(PROGRAMS "${built}/spvet" TYPE BIN)
install(FILES "${built}/libspvet_c.so" "${built}/libspvet_c.a" TYPE LIB)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/spvet.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/spvet-config.cmake" "${PROJECT_BINARY_DIR}/spvet-config-version.cmake"
  cmake/spvet-validate.cmake DESTINATION "${package_folder}")
