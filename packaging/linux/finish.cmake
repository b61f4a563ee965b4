include(${CMAKE_CURRENT_LIST_DIR}/../cmake/Finish.cmake)
set(doc ${stage}/share/doc/passlens)

if(CPACK_GENERATOR STREQUAL DEB)
  # Debian has its own places and habits.
  file(RENAME ${stage}/share/zsh/site-functions ${stage}/share/zsh/vendor-completions)
  file(RENAME ${doc}/CHANGELOG.md ${doc}/NEWS)
  string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
  file(WRITE ${doc}/changelog "passlens (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
                              "  * The changes are listed in NEWS.gz.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
  file(GLOB man_pages ${stage}/share/man/man1/*)
  run(gzip -9n ${man_pages} ${doc}/NEWS ${doc}/changelog)
  file(COPY ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${doc} NO_SOURCE_PERMISSIONS)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides ${stage}/share/lintian/overrides/passlens COPYONLY
                 NO_SOURCE_PERMISSIONS)
  write_notices(${doc}/third-party-notices.txt)
  return()
endif()

# The archive brings every library but the C and C++ runtime. The programs' RPATH leads them all to each other.
set(lib ${stage}/${CPACK_PASSLENS_LIB})
set(bundled ${CPACK_PASSLENS_QT_PLUGINS})
foreach(plugin IN LISTS CPACK_PASSLENS_QT_PLUGINS)
  string(REGEX MATCH "([^/]+)/[^/]+$" ignored ${plugin})
  file(COPY ${plugin} DESTINATION ${lib}/plugins/${CMAKE_MATCH_1})
endforeach()
if(CPACK_PASSLENS_QT_PLUGINS)
  file(WRITE ${stage}/bin/qt.conf "[Paths]\nPrefix = ../${CPACK_PASSLENS_LIB}\nPlugins = plugins\n")
  set(fonts Sans Sans-Bold SansMono SansMono-Bold)
  list(TRANSFORM fonts REPLACE ".+" "/usr/share/fonts/truetype/dejavu/DejaVu\\0.ttf")
  file(COPY ${fonts} ${CMAKE_CURRENT_LIST_DIR}/fonts.conf DESTINATION ${stage}/share/passlens/fonts NO_SOURCE_PERMISSIONS)
  list(APPEND bundled ${fonts})
endif()
file(GLOB programs ${stage}/bin/passlens*)
set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM linux+elf)
bundle_libraries(${lib} EXECUTABLES ${programs} MODULES ${CPACK_PASSLENS_QT_PLUGINS}
                 PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
write_notices(${doc}/third-party-notices.txt ${bundled})
