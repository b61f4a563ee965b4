# Installs passlens, builds the example plug-in against the installed package, and uses both away from the checkout.
function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${SCRATCH} RESULT_VARIABLE status OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ARGN}\nexited with ${status}\n${out}${err}")
  endif()
  set(output "${out}" PARENT_SCOPE)
endfunction()

function(expect pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "expected ${pattern} in\n${output}")
  endif()
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
file(MAKE_DIRECTORY ${SCRATCH})
set(prefix ${SCRATCH}/prefix)
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${prefix})
run(${CMAKE_COMMAND} -S ${prefix}/share/passlens/plugin -B plugin -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=${FLAGS}")
run(${CMAKE_COMMAND} --build plugin)

set(options ${prefix}/share/passlens/examples/tanh.pbtxt --passes plugin/${PLUGIN})
run(${prefix}/bin/passlens-cli steps ${options} --json)
expect("\"rule\":\"TanhByLogistic\",\"source\":\"[^\"]*example_plugin.cpp:13\"")
expect("\"tfl.LOGISTIC\":1")
run(${prefix}/bin/passlens-cli check ${options} -o run.passlens)
expect("agrees")

# The recording carries the plug-in's source, and needs neither that nor the plug-in.
file(REMOVE_RECURSE ${SCRATCH}/plugin ${prefix}/share/passlens/plugin)
run(${prefix}/bin/passlens-cli steps run.passlens)
expect("TanhByLogistic")
file(STRINGS ${SCRATCH}/run.passlens output REGEX "replace\\(tanh\\)")
expect("with\\(create")
