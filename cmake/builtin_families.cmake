# Lists the families of built-in functions: one for each C file in a subfolder of csrc/functions.

file(GLOB family_files CONFIGURE_DEPENDS csrc/functions/*/*.c)
set(declarations "")
set(entries "")
foreach(path IN LISTS family_files)
  get_filename_component(family "${path}" NAME_WE)
  string(APPEND declarations "extern const HlFunction hl_${family}_functions[];\n")
  string(APPEND entries "    hl_${family}_functions,\n")
endforeach()

set(builtin_families_source "${CMAKE_CURRENT_BINARY_DIR}/builtin_families.c")
file(CONFIGURE OUTPUT "${builtin_families_source}" CONTENT "#include \"functions/builtins.h\"

${declarations}
const HlFunction *const hl_builtin_families[] = {
${entries}    NULL,
};
")
