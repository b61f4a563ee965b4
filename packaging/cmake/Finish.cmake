# What the finish.cmake of each system shares. They run inside CPack.
cmake_policy(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH packaging)
set(stage ${CPACK_TEMPORARY_INSTALL_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
cmake_path(NORMAL_PATH stage)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Copies the libraries that are needed from outside the package into `folder`, and appends their origins to `bundled`.
# The other arguments are those of file(GET_RUNTIME_DEPENDENCIES).
function(bundle_libraries folder)
  set(CMAKE_GET_RUNTIME_DEPENDENCIES_TOOL objdump)
  set(CMAKE_GET_RUNTIME_DEPENDENCIES_COMMAND ${CPACK_PASSLENS_OBJDUMP})
  file(GET_RUNTIME_DEPENDENCIES RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX twice ${ARGN})
  foreach(name IN LISTS twice_FILENAMES)
    list(APPEND libraries ${twice_${name}})
  endforeach()
  foreach(library IN LISTS libraries)
    cmake_path(IS_PREFIX stage ${library} NORMALIZE is_inside)
    if(NOT is_inside)
      cmake_path(GET library FILENAME name)
      file(REAL_PATH ${library} origin)
      file(COPY_FILE ${origin} ${folder}/${name})
      list(APPEND bundled ${origin})
    endif()
  endforeach()
  set(bundled ${bundled} PARENT_SCOPE)
endfunction()

# The other arguments are the files of the system that went into the package.
function(write_notices file)
  find_program(BASH bash REQUIRED)
  run(${BASH} ${packaging}/notices ${CPACK_PASSLENS_COMPILED_IN} ${ARGN} OUTPUT_FILE ${file})
endfunction()
