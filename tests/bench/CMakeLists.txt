# With the allocator that the programs have.
if(TARGET passlens_large_pages)
  link_libraries(passlens_large_pages -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()
link_libraries(nlohmann_json::nlohmann_json)

add_executable(evaluation_bench evaluation_bench.cpp)
target_link_libraries(evaluation_bench PRIVATE passlens::core)
foreach(bench IN ITEMS stepping_bench viewer_bench)
  add_executable(${bench} ${bench}.cpp open_window.cpp)
  target_link_libraries(${bench} PRIVATE passlens_views Qt6::Test)
endforeach()
