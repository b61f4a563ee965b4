find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(passlens_flags STATIC flags.cpp)
target_link_libraries(passlens_flags PUBLIC passlens::core CLI11::CLI11)

add_executable(passlens-cli cli_main.cpp commands.cpp)
target_link_libraries(passlens-cli PRIVATE passlens_flags nlohmann_json::nlohmann_json)
