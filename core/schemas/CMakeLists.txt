set(output ${generated}/schemas)
file(MAKE_DIRECTORY ${output})

add_custom_command(OUTPUT ${output}/graphdef.pb.cc ${output}/graphdef.pb.h
                   COMMAND protobuf::protoc --cpp_out=${output} -I${CMAKE_CURRENT_SOURCE_DIR} graphdef.proto
                   DEPENDS graphdef.proto VERBATIM)
# The binary schemas are embedded too: reflection reads and writes the options of every op through them.
foreach(format tflite tosa)
  add_custom_command(OUTPUT ${output}/${format}_generated.h ${output}/${format}_bfbs_generated.h
                     COMMAND ${FLATC} --cpp --scoped-enums --bfbs-gen-embed --bfbs-builtins -o ${output}
                             --cpp-include core/schemas/reserved_names.h
                             ${CMAKE_CURRENT_SOURCE_DIR}/${format}.fbs
                     DEPENDS ${format}.fbs VERBATIM)
endforeach()
add_custom_command(OUTPUT ${output}/recording_generated.h
                   COMMAND ${FLATC} --cpp -o ${output} ${CMAKE_CURRENT_SOURCE_DIR}/recording.fbs
                   DEPENDS recording.fbs VERBATIM)

add_library(passlens_schemas STATIC ${output}/graphdef.pb.cc ${output}/tflite_generated.h ${output}/tosa_generated.h
            ${output}/recording_generated.h)
set_target_properties(passlens_schemas PROPERTIES POSITION_INDEPENDENT_CODE ON COMPILE_WARNING_AS_ERROR OFF
                      CXX_VISIBILITY_PRESET hidden)
target_compile_options(passlens_schemas PRIVATE $<$<CXX_COMPILER_ID:AppleClang,Clang>:-w>)
target_include_directories(passlens_schemas SYSTEM PUBLIC ${generated})
target_link_libraries(passlens_schemas PUBLIC protobuf::libprotobuf flatbuffers::flatbuffers)
