find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# A history is millions of small blocks, and with mimalloc a large model compiles in little more than half the time.
# Sanitizers bring an allocator of their own.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  link_libraries(-Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()

add_library(passlens_flags STATIC flags.cpp compare_flags.cpp)
target_link_libraries(passlens_flags PUBLIC passlens::core CLI11::CLI11)

add_executable(passlens-cli cli_main.cpp commands.cpp compare_command.cpp compiled.cpp triage_commands.cpp)
target_link_libraries(passlens-cli PRIVATE passlens_flags nlohmann_json::nlohmann_json)

# The build tree has the layout of an installed copy, so the window finds its examples in the same way in both.
set(data_dir ${CMAKE_INSTALL_DATADIR}/passlens)
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/examples/*)
foreach(example IN LISTS examples)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${data_dir}/examples)
  configure_file(${example} ${PROJECT_BINARY_DIR}/${data_dir}/examples/ COPYONLY)
endforeach()

add_executable(passlens window_main.cpp export_command.cpp)
target_link_libraries(passlens PRIVATE passlens_flags passlens_views)
target_compile_definitions(passlens PRIVATE PASSLENS_DATA_DIR="${data_dir}")
