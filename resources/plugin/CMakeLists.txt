cmake_minimum_required(VERSION 3.25)
project(example_plugin LANGUAGES CXX)

find_package(passlens REQUIRED)
add_library(example_plugin MODULE example_plugin.cpp)
target_link_libraries(example_plugin PRIVATE passlens::core)
