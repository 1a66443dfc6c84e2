# spvet_seal(<object> <archive> <function>...)
#
# Makes one object of a Rust static library, in which only these functions are global. Cargo's archive also exports
# Rust's runtime, such as rust_eh_personality, which clashes with that of any other Rust library in a program.
function(spvet_seal object archive)
  list(TRANSFORM ARGN PREPEND "--require-defined=" OUTPUT_VARIABLE roots)
  list(TRANSFORM ARGN PREPEND "--keep-global-symbol=" OUTPUT_VARIABLE globals)
  find_program(SPVET_LD NAMES ld.bfd ld REQUIRED DOC "The linker of GNU binutils")
  add_custom_command(OUTPUT "${object}"
    # Section groups are dissolved, or the final link would merge them with another library's.
    COMMAND "${SPVET_LD}" --relocatable --gc-sections --force-group-allocation --strip-debug ${roots}
      "${archive}" -o "${object}.open"
    # Stripping drops the undefined symbols that only discarded code used. Rust's names stay, for stack traces.
    COMMAND "${CMAKE_OBJCOPY}" ${globals} --strip-unneeded --wildcard --keep-symbol=_ZN* --keep-symbol=_R*
      --remove-section=.llvmbc --remove-section=.llvmcmd "${object}.open" "${object}"
    DEPENDS "${archive}" BYPRODUCTS "${object}.open" VERBATIM)
endfunction()
