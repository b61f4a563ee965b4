# The work is done in the library, so optimising the tests would only slow the build.
if(NOT MSVC)
  add_compile_options(-O0)
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck QUIET)
find_package(nlohmann_json REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(passlens_test_support STATIC ${support})
target_link_libraries(passlens_test_support PUBLIC passlens::core Qt6::Test nlohmann_json::nlohmann_json
                      $<TARGET_NAME_IF_EXISTS:rapidcheck>)
target_compile_definitions(passlens_test_support PUBLIC QT_NO_KEYWORDS PASSLENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           PASSLENS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_precompile_headers(passlens_test_support PRIVATE <QTest> <filesystem> <ranges> <set> <stop_token> <fmt/ranges.h>)

# Each tests/FOLDER/NAME_test.cpp is a program of its own, and the test FOLDER/NAME.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
if(NOT rapidcheck_FOUND)
  # Neither Homebrew nor MSYS2 has it.
  message(NOTICE "RapidCheck was not found, so the test passes/properties is left out")
  list(REMOVE_ITEM suites passes/properties_test.cpp)
endif()
foreach(suite IN LISTS suites)
  string(REPLACE "_test.cpp" "" name ${suite})
  string(REPLACE "/" "_" target ${name}_test)
  add_executable(${target} ${suite})
  set_target_properties(${target} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${target} PRIVATE passlens_test_support)
  if(name MATCHES "^views/")
    target_link_libraries(${target} PRIVATE passlens_views)
  else()
    target_precompile_headers(${target} REUSE_FROM passlens_test_support)
  endif()
  if(name MATCHES "^formats/")
    target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:passlens_schemas,INTERFACE_INCLUDE_DIRECTORIES>)
  endif()
  add_test(NAME ${name} COMMAND ${target})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen" TIMEOUT 600)
  if(WIN32)
    set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                 QT_QPA_FONTDIR=set:$ENV{WINDIR}/Fonts)
  endif()
endforeach()

# Built here too, so that the linters see it.
add_library(example_plugin MODULE ${PROJECT_SOURCE_DIR}/resources/plugin/example_plugin.cpp)
target_link_libraries(example_plugin PRIVATE passlens::core)
target_compile_definitions(app_docs_test PRIVATE PASSLENS_EXAMPLE_PLUGIN="$<TARGET_FILE:example_plugin>")
add_dependencies(app_docs_test example_plugin)
add_test(NAME packaging/plugin
         COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/installed
                 -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DFLAGS=${CMAKE_CXX_FLAGS}
                 -DPLUGIN=$<TARGET_FILE_NAME:example_plugin> -P ${CMAKE_CURRENT_SOURCE_DIR}/packaging/plugin.cmake)
if(writes_usage)
  add_test(NAME packaging/completion COMMAND ${CMAKE_COMMAND} -DUSAGE=${PROJECT_BINARY_DIR}/usage
                                             -P ${CMAKE_CURRENT_SOURCE_DIR}/packaging/completion.cmake)
  set_tests_properties(packaging/completion PROPERTIES TIMEOUT 120)
endif()

add_subdirectory(bench)
add_subdirectory(fuzz)
