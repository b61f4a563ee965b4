set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It compiles a model to TFLite, Circle or TOSA one rewrite at a time, shows the
graph before and after each, and finds the rewrite that changed the results.
It also finds the first place where two converted models differ.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libfmt-dev")

if(PASSLENS_WINDOW)
  # Qt loads these while it runs, so no tool can see that they are needed.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qt6-wayland)
  foreach(plugin IN ITEMS platforms/libqxcb platforms/libqoffscreen imageformats/libqjpeg imageformats/libqgif
                          platforminputcontexts/libcomposeplatforminputcontextplugin
                          platforminputcontexts/libibusplatforminputcontextplugin)
    list(APPEND CPACK_PASSLENS_QT_PLUGINS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/${plugin}.so)
  endforeach()
endif()
