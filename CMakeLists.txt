cmake_minimum_required(VERSION 3.25)
project(passlens VERSION 0.2.0 LANGUAGES C CXX)

option(PASSLENS_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
include(CTest)
include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PASSLENS_WARNINGS_AS_ERRORS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/packaging/cmake)

# Steps cite their rules by paths relative to the repository. Without contraction, folded constants have the same
# bits on every processor.
if(MSVC)
  add_compile_options(/W4 /utf-8 /permissive- /bigobj /d1trimfile:${PROJECT_SOURCE_DIR})
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                      -fno-math-errno -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  # Only the arithmetic gains from -O3, and the rest builds much faster without it.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()

add_subdirectory(core)
add_subdirectory(views)
add_subdirectory(app)
include(Install)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
