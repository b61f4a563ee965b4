find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# A history is millions of small blocks, and with mimalloc a large model compiles in little more than half the time.
# Sanitizers bring an allocator of their own.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  add_library(passlens_large_pages OBJECT large_pages.cpp)
  link_libraries(passlens_large_pages -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()

add_library(passlens_flags STATIC flags.cpp compare_flags.cpp)
target_link_libraries(passlens_flags PUBLIC passlens::core CLI11::CLI11)

add_executable(passlens-cli cli_main.cpp commands.cpp compare_command.cpp compiled.cpp grade_command.cpp
               triage_commands.cpp)
target_link_libraries(passlens-cli PRIVATE passlens_flags nlohmann_json::nlohmann_json)

# The build tree has the layout of an installed copy, so examples and lessons are found in the same way in both.
set(data_dir ${CMAKE_INSTALL_DATADIR}/passlens)
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${resources} ${resources}/examples/* ${resources}/lessons/*)
foreach(file IN LISTS data)
  configure_file(${resources}/${file} ${PROJECT_BINARY_DIR}/${data_dir}/${file} COPYONLY)
endforeach()

add_executable(passlens window_main.cpp export_command.cpp)
target_link_libraries(passlens PRIVATE passlens_flags passlens_views)
foreach(program IN ITEMS passlens passlens-cli)
  target_compile_definitions(${program} PRIVATE PASSLENS_DATA_DIR="${data_dir}")
endforeach()
