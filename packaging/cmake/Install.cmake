# The programs, their examples and lessons, and the CMake package that plug-ins build against.
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(passlens passlens-cli PROPERTIES INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${bin_to_lib}")
install(TARGETS passlens passlens-cli)
install(DIRECTORY resources/examples resources/lessons resources/plugin DESTINATION ${CMAKE_INSTALL_DATADIR}/passlens)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/passlens)
install(TARGETS passlens_core EXPORT passlensTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/passlens)
install(DIRECTORY core DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/passlens FILES_MATCHING PATTERN *.h PATTERN schemas EXCLUDE)
install(EXPORT passlensTargets NAMESPACE passlens:: DESTINATION ${package_dir})
write_basic_package_version_file(passlensConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES packaging/cmake/passlensConfig.cmake ${PROJECT_BINARY_DIR}/passlensConfigVersion.cmake DESTINATION ${package_dir})
