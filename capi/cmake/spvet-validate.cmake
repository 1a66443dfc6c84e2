# spvet_validate(<target> [PIPELINE] [FILES <file>...] [TARGET_ENV <env>] [CONFIG <file>]
#                [OPTIONS <flag>...] [DEPENDS <file>...])
#
# Makes the build of a target check its shaders, and fail on an error. docs/embedding.md describes the arguments.
cmake_policy(VERSION 3.20)

function(spvet_validate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PIPELINE" "TARGET_ENV;CONFIG" "FILES;OPTIONS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spvet_validate: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_target_property(folder ${target} SOURCE_DIR)
  if(NOT folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    message(FATAL_ERROR "spvet_validate: call it in ${folder}, where ${target} is defined")
  endif()

  if(NOT arg_FILES)
    get_target_property(arg_FILES ${target} SOURCES)
    list(FILTER arg_FILES INCLUDE REGEX "\\.(spv|spirv|spvasm|SPV|SPIRV|SPVASM)$")
  endif()
  if(NOT arg_FILES)
    message(FATAL_ERROR "spvet_validate: no source of ${target} is a .spv, .spirv or .spvasm file; name them with FILES")
  endif()

  if(NOT arg_CONFIG AND EXISTS "${PROJECT_SOURCE_DIR}/spvet.toml")
    set(arg_CONFIG "${PROJECT_SOURCE_DIR}/spvet.toml")
  endif()
  set(flags --no-config)
  if(arg_CONFIG)
    get_filename_component(config "${arg_CONFIG}" ABSOLUTE)
    set(flags --config "${config}")
    list(APPEND arg_DEPENDS "${config}")
  endif()
  if(arg_TARGET_ENV)
    list(APPEND flags --target-env "${arg_TARGET_ENV}")
  endif()
  list(APPEND flags ${arg_OPTIONS})

  set(modules "")
  foreach(file IN LISTS arg_FILES)
    _spvet_full_path(module "${file}")
    list(APPEND modules "${module}")
  endforeach()
  list(REMOVE_DUPLICATES modules)
  if(arg_PIPELINE)
    _spvet_add_check(${target} MODULES ${modules} FLAGS ${flags} --pipeline DEPENDS ${arg_DEPENDS})
  else()
    foreach(module IN LISTS modules)
      _spvet_add_check(${target} MODULES "${module}" FLAGS ${flags} DEPENDS ${arg_DEPENDS})
    endforeach()
  endif()
endfunction()

# As for a target's sources, a relative path is in the source folder if it is there, and else in the build folder.
function(_spvet_full_path result file)
  get_filename_component(path "${file}" ABSOLUTE)
  if(NOT EXISTS "${path}")
    get_filename_component(path "${file}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# One run of spvet. The stamp that it leaves if it passes is a source of the target.
function(_spvet_add_check target)
  cmake_parse_arguments(PARSE_ARGV 1 check "" "" "MODULES;FLAGS;DEPENDS")
  string(SHA1 name "${target};${check_MODULES};${check_FLAGS}")
  set(stamps "${CMAKE_CURRENT_BINARY_DIR}/spvet-checked")
  list(JOIN check_MODULES ", " subject)
  add_custom_command(OUTPUT "${stamps}/${name}"
    COMMAND spvet::command ${check_FLAGS} ${check_MODULES}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${stamps}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamps}/${name}"
    DEPENDS spvet::command ${check_MODULES} ${check_DEPENDS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMENT "Validating ${subject}" VERBATIM)
  target_sources(${target} PRIVATE "${stamps}/${name}")
endfunction()
