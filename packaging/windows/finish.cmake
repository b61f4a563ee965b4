include(${CMAKE_CURRENT_LIST_DIR}/../cmake/Finish.cmake)
set(bin ${stage}/bin)

set(bundled)
if(CPACK_PASSLENS_DEPLOY_QT)
  # Only the plug-ins. Qt's libraries come with all the others below, so that they get their notices too.
  run(${CPACK_PASSLENS_DEPLOY_QT} --no-libraries --no-translations --no-compiler-runtime --no-system-d3d-compiler
      --no-opengl-sw --skip-plugin-types generic,networkinformation,tls --plugindir ${bin}/plugins ${bin}/passlens.exe)
  file(WRITE ${bin}/qt.conf "[Paths]\nPlugins = plugins\n")
endif()

file(GLOB programs ${bin}/*.exe)
file(GLOB_RECURSE plugins ${bin}/plugins/*.dll)
set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM windows+pe)
# What is in none of the folders belongs to Windows.
bundle_libraries(${bin} EXECUTABLES ${programs} MODULES ${plugins} DIRECTORIES ${CPACK_PASSLENS_DLL_DIRS}
                 UNRESOLVED_DEPENDENCIES_VAR ignored PRE_EXCLUDE_REGEXES "^(api|ext)-ms-"
                 POST_EXCLUDE_REGEXES "[Ss]ystem32[/\\\\]")
write_notices(${stage}/share/doc/passlens/third-party-notices.txt ${bundled})
