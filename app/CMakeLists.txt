find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# A history is millions of small blocks, and with mimalloc a large model compiles in little more than half the time.
# Sanitizers bring an allocator of their own.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  add_library(passlens_large_pages OBJECT large_pages.cpp)
  link_libraries(passlens_large_pages -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()

add_library(passlens_flags STATIC flags.cpp compare_flags.cpp platform.cpp usage/completion.cpp usage/man_page.cpp
            usage/usage.cpp)
target_link_libraries(passlens_flags PUBLIC passlens::core CLI11::CLI11)
target_compile_definitions(passlens_flags PRIVATE PASSLENS_BIN_TO_DATA="../${data_dir}")

add_executable(passlens-cli cli_main.cpp commands.cpp compare_command.cpp compiled.cpp grade_command.cpp
               isolation.cpp triage_commands.cpp)
target_link_libraries(passlens-cli PRIVATE passlens_flags nlohmann_json::nlohmann_json)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${resources} ${resources}/examples/* ${resources}/lessons/*)
foreach(file IN LISTS data)
  configure_file(${resources}/${file} ${PROJECT_BINARY_DIR}/${data_dir}/${file} COPYONLY)
endforeach()
configure_file(${resources}/icons/passlens.png ${PROJECT_BINARY_DIR}/${data_dir}/passlens.png COPYONLY)

if(PASSLENS_WINDOW)
  add_executable(passlens WIN32 window_main.cpp desktop.cpp export_command.cpp)
  target_link_libraries(passlens PRIVATE passlens_flags passlens_views)
endif()

foreach(program IN LISTS programs)
  if(WIN32)
    enable_language(RC)
    configure_file(${PROJECT_SOURCE_DIR}/packaging/windows/passlens.rc.in passlens.rc @ONLY)
    target_sources(${program} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/passlens.rc)
    target_link_options(${program} PRIVATE $<$<BOOL:${MSVC}>:/MANIFEST:NO>)
  elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Unlike a RUNPATH, an RPATH also serves the libraries' own needs, which the archive relies on.
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
  endif()
  if(writes_usage)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/usage)
    foreach(kind IN ITEMS man bash zsh fish)
      add_custom_command(TARGET ${program} POST_BUILD COMMAND ${program} --generate ${kind} > ${program}.${kind}
                         WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/usage VERBATIM)
    endforeach()
  endif()
endforeach()
