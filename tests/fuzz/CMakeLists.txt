add_library(passlens_fuzzing STATIC extremes.cpp seeds.cpp targets.cpp trial.cpp)
target_link_libraries(passlens_fuzzing PUBLIC passlens_test_support)
target_link_libraries(fuzz_targets_test PRIVATE passlens_fuzzing)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  set(PASSLENS_FUZZ_SECONDS 600 CACHE STRING "How long each target is fuzzed")
  add_executable(passlens-fuzz fuzzer.cpp)
  target_link_options(passlens-fuzz PRIVATE -fsanitize=fuzzer)
  foreach(name graphdef graphdef-text tflite tosa recording numpy lesson extremes)
    # Leaks are looked for once, at the end: a search after each input takes most of the time.
    add_test(NAME libfuzzer/${name}
             COMMAND passlens-fuzz --target=${name} --seeds=corpus/${name} corpus/${name} -artifact_prefix=${name}-
                     -max_total_time=${PASSLENS_FUZZ_SECONDS} -timeout=40 -malloc_limit_mb=512 -detect_leaks=0)
  endforeach()
else()
  # It has no main() without libFuzzer, but the compiler and the linters still see it.
  add_library(passlens-fuzz OBJECT fuzzer.cpp)
endif()
target_link_libraries(passlens-fuzz PRIVATE passlens_fuzzing)
