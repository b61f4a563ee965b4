find_package(fmt REQUIRED)
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED)
endif()
find_package(FlatBuffers CONFIG REQUIRED NAMES FlatBuffers flatbuffers)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Libraries REQUIRED IMPORTED_TARGET libxxhash libzip libgvc libcgraph)
# Linked like any library, Graphviz's layout plug-in needs no search at run time, and packages get it with the rest.
find_library(DOT_LAYOUT_LIBRARY gvplugin_dot_layout HINTS ${Libraries_libgvc_LIBDIR} PATH_SUFFIXES graphviz REQUIRED)
# oneDNN's own package demands OpenCL's headers, which its CPU engine does not need.
find_library(DNNL_LIBRARY dnnl REQUIRED)
find_path(DNNL_INCLUDE_DIR oneapi/dnnl/dnnl.hpp REQUIRED)
find_package(Lua 5.4 REQUIRED)
find_program(FLATC flatc REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
add_subdirectory(schemas)

file(GLOB rule_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} passes/rules/*.cpp)
list(TRANSFORM rule_files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE rule_paths)
add_custom_command(OUTPUT ${generated}/rule_sources.inc
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${rule_files}"
                           -DOUTPUT=${generated}/rule_sources.inc -P ${PROJECT_SOURCE_DIR}/packaging/cmake/Embed.cmake
                   DEPENDS ${rule_paths} VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(passlens_core SHARED ${sources} ${generated}/rule_sources.inc)
add_library(passlens::core ALIAS passlens_core)
set_target_properties(passlens_core PROPERTIES OUTPUT_NAME passlens EXPORT_NAME core WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_compile_features(passlens_core PUBLIC cxx_std_20)
target_compile_definitions(passlens_core PUBLIC PASSLENS_VERSION="${PROJECT_VERSION}")
target_include_directories(passlens_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(passlens_core SYSTEM PRIVATE ${DNNL_INCLUDE_DIR} ${LUA_INCLUDE_DIR})
target_link_libraries(passlens_core PUBLIC fmt::fmt Threads::Threads
                      PRIVATE passlens_schemas PkgConfig::Libraries ${DOT_LAYOUT_LIBRARY} ${DNNL_LIBRARY}
                              ${LUA_LIBRARIES} ${CMAKE_DL_LIBS})
target_precompile_headers(passlens_core PRIVATE <algorithm> <filesystem> <functional> <map> <memory> <mutex> <ranges> <set>
                          <stop_token> <unordered_map> <variant> <fmt/ranges.h>)
find_package(OpenMP COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  target_link_libraries(passlens_core PRIVATE OpenMP::OpenMP_CXX)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Nothing overrides the library's own functions, so calls among them can be direct.
  target_compile_options(passlens_core PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
  target_link_options(passlens_core PRIVATE LINKER:-Bsymbolic-functions LINKER:--disable-new-dtags)
elseif(APPLE)
  # Before Xcode 26, std::stop_token is there only on request.
  target_compile_options(passlens_core PUBLIC $<$<CXX_COMPILER_ID:AppleClang,Clang>:-fexperimental-library>)
endif()
if(NOT MSVC)
  file(GLOB arithmetic kernels/*.cpp triage/tolerance.cpp)
  set_source_files_properties(${arithmetic} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-trapping-math"
                              SKIP_PRECOMPILE_HEADERS ON)
endif()
