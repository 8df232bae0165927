# The libFuzzer targets. They need Clang, and `make fuzz` builds and runs them.

# Clang's check of pointers objects to adding zero to a null one, which is how an empty list ends.
target_compile_options(core PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
target_compile_definitions(core PRIVATE __SANITIZE_ADDRESS__) # As GCC does, for the arenas' red zones.
add_custom_target(fuzzers)
foreach(target IN ITEMS allocations readers regex sql values)
  add_executable(fuzz_${target} ${target}.c session.c)
  target_include_directories(fuzz_${target} PRIVATE ${PROJECT_SOURCE_DIR}/csrc)
  target_link_libraries(fuzz_${target} PRIVATE core ${CMAKE_DL_LIBS})
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer LINKER:--wrap=posix_spawn,--wrap=posix_spawnp)
  add_dependencies(fuzzers fuzz_${target})
endforeach()
target_link_options(fuzz_allocations PRIVATE LINKER:--wrap=hl_arena_try_allocate,--wrap=hl_arena_try_resize)
