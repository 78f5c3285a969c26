include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rollcast)
# Either file makes rollcast::rollcast, and the package's config reads one.
foreach(kind static shared)
  install(TARGETS rollcast_${kind} EXPORT rollcast-${kind})
  install(EXPORT rollcast-${kind} NAMESPACE rollcast:: DESTINATION ${package_dir})
endforeach()
if(ROLLCAST_CLI)
  install(TARGETS rollcast_cli)
endif()
install(DIRECTORY include/rollcast TYPE INCLUDE)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(system_libraries ${ROLLCAST_LIBRARIES})
list(REMOVE_ITEM system_libraries ${ROLLCAST_FETCHED})
configure_package_config_file(cmake/rollcast-config.cmake.in rollcast-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(rollcast-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rollcast-config.cmake
              ${PROJECT_BINARY_DIR}/rollcast-config-version.cmake
              cmake/EnableCuda.cmake cmake/FindLibrary.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_IGNORE_FILES /\\\\.git/ /build/)
  include(CPack)
endif()
