# Finds the system's libraries, and names everything that is missing in one message.

set(system_libraries "")
set(missing_packages "")

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/libraries.txt" lines REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/libraries.txt")
foreach(line IN LISTS lines)
  separate_arguments(fields UNIX_COMMAND "${line}")
  list(POP_FRONT fields package library header is_lazy)
  find_library(${library}_library ${library})
  find_path(${library}_include ${header} PATH_SUFFIXES libxml2)
  if(${library}_library AND ${library}_include)
    add_library(system_${library} INTERFACE IMPORTED)
    if(is_lazy)
      execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${library}_library} OUTPUT_VARIABLE headers
                      COMMAND_ERROR_IS_FATAL ANY)
      string(REGEX MATCH "SONAME +([^\n]+)" _ "${headers}")
      target_compile_definitions(system_${library} INTERFACE HL_SONAME_${library}="${CMAKE_MATCH_1}")
    else()
      target_link_libraries(system_${library} INTERFACE ${${library}_library})
    endif()
    target_include_directories(system_${library} INTERFACE ${${library}_include})
    list(APPEND system_libraries system_${library})
  else()
    list(APPEND missing_packages ${package})
  endif()
endforeach()

if(missing_packages)
  list(JOIN missing_packages " " names)
  message(FATAL_ERROR "hivelite needs system libraries that are missing. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${names}\n")
endif()
