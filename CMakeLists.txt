cmake_minimum_required(VERSION 3.21)
project(hivelite LANGUAGES C CXX)

option(HIVELITE_WERROR "Treat warnings as errors" OFF)
option(HIVELITE_FUZZ "Build the fuzz targets" OFF)
set(HIVELITE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Threads REQUIRED)
include(cmake/libraries.cmake)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  -Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers
  "$<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes;-Wstrict-prototypes>"
  "$<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>" # It misjudges arrays that a loop fills.
  -ffp-contract=off # Java never fuses a multiplication and an addition.
  -fno-math-errno)
if(HIVELITE_WERROR)
  add_compile_options(-Werror)
endif()
if(HIVELITE_SANITIZE)
  add_compile_options(-fsanitize=${HIVELITE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HIVELITE_SANITIZE})
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS csrc/*.c csrc/*.cpp)
file(GLOB_RECURSE python_sources CONFIGURE_DEPENDS csrc/python/*.c udf_bridge/*.c)
list(REMOVE_ITEM core_sources ${python_sources})
include(cmake/builtin_families.cmake)

add_library(core OBJECT ${core_sources} ${builtin_families_source})
target_include_directories(core PRIVATE csrc PUBLIC csrc/include)
target_link_libraries(core PRIVATE ${system_libraries} Threads::Threads m)

Python_add_library(_engine MODULE WITH_SOABI ${python_sources})
target_include_directories(_engine PRIVATE udf_bridge csrc)
target_link_libraries(_engine PRIVATE core system_ffi ${CMAKE_DL_LIBS})
# Only <charconv> is used, and loading all of the C++ library would add to every import.
target_link_options(_engine PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL,--gc-sections)

if(HIVELITE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

install(TARGETS _engine DESTINATION hivelite)
install(FILES csrc/include/hivelite_udf.h DESTINATION hivelite/include)
install(DIRECTORY udf_bridge/java/jvm/ DESTINATION hivelite/java/sources)
