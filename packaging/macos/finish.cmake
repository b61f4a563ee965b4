# Rearranges an ordinary installation into passlens.app.
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/Finish.cmake)
set(app ${stage}/passlens.app)
set(contents ${app}/Contents)

file(MAKE_DIRECTORY ${contents})
file(RENAME ${stage}/bin ${contents}/MacOS)
file(RENAME ${stage}/${CPACK_PASSLENS_LIB} ${contents}/Frameworks)
file(RENAME ${stage}/share/passlens ${contents}/Resources)
file(RENAME ${stage}/share ${contents}/Resources/share)
file(REMOVE_RECURSE ${stage}/include ${stage}/lib)
file(COPY ${packaging}/../resources/icons/passlens.icns DESTINATION ${contents}/Resources)
configure_file(${CMAKE_CURRENT_LIST_DIR}/Info.plist.in ${contents}/Info.plist @ONLY)

# It brings Qt's plug-ins and every library, Graphviz's layout among them.
execute_process(COMMAND brew --prefix OUTPUT_VARIABLE brew OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
run(${CPACK_PASSLENS_DEPLOY_QT} ${app} -executable=${contents}/MacOS/passlens-cli -libpath=${brew}/lib)

file(GLOB names RELATIVE ${contents}/Frameworks ${contents}/Frameworks/*)
list(TRANSFORM names PREPEND ${brew}/opt/*/lib/)
file(GLOB bundled ${names})
write_notices(${contents}/Resources/share/doc/passlens/third-party-notices.txt ${bundled})

# Apple silicon runs nothing whose signature is broken, and the new library paths broke them all.
set(identity -)
if(DEFINED ENV{PASSLENS_SIGNING_IDENTITY})
  set(identity $ENV{PASSLENS_SIGNING_IDENTITY})
endif()
run(codesign --force --deep --sign ${identity} ${app})
