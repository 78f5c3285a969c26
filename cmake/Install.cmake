include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rollcast)
install(TARGETS rollcast rollcast_extend EXPORT rollcast-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/rollcast TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(EXPORT rollcast-targets NAMESPACE rollcast:: DESTINATION ${package_dir})

configure_package_config_file(cmake/rollcast-config.cmake.in rollcast-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(rollcast-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rollcast-config.cmake
              ${PROJECT_BINARY_DIR}/rollcast-config-version.cmake cmake/EnableCuda.cmake
        DESTINATION ${package_dir})
