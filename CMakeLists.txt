cmake_minimum_required(VERSION 3.25)
project(passlens VERSION 0.2.0 LANGUAGES C CXX DESCRIPTION "Debugger for graph rewrites in neural-network compilers")

option(PASSLENS_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
option(PASSLENS_WINDOW "Build the window too. It needs Qt, and so do the tests." ON)
include(CTest)
include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PASSLENS_WARNINGS_AS_ERRORS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/packaging/cmake)

# Steps cite their rules by paths relative to the repository. Without contraction, folded constants have the same
# bits on every processor.
if(MSVC)
  add_compile_options(/W4 /utf-8 /permissive- /bigobj /Zc:preprocessor "/d1trimfile:$<SHELL_PATH:${PROJECT_SOURCE_DIR}>")
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                      -fno-math-errno -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  # Only the arithmetic gains from -O3, and the rest builds much faster without it.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()

if(WIN32)
  add_compile_definitions(WIN32_LEAN_AND_MEAN NOMINMAX=1)
  # Threads get the stack that they have on Linux.
  add_link_options($<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
endif()
if(MINGW)
  add_compile_options(-Wa,-mbig-obj)
endif()

# The build tree has the layout of an installed copy, so examples and lessons are found in the same way in both.
set(data_dir ${CMAKE_INSTALL_DATADIR}/passlens)
set(programs passlens-cli)
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  set(writes_usage ON)
endif()

add_subdirectory(core)
if(PASSLENS_WINDOW)
  list(APPEND programs passlens)
  add_subdirectory(views)
endif()
add_subdirectory(app)
include(Install)
include(Package)
if(BUILD_TESTING AND PASSLENS_WINDOW)
  add_subdirectory(tests)
endif()
