# The folders are fixed, because each program and library finds the next relative to itself.
include(CMakePackageConfigHelpers)

function(hopyard_finds_library target folder)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH ${folder} INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

hopyard_finds_library(hopyard $ORIGIN)
hopyard_finds_library(hopyard_files $ORIGIN)
hopyard_finds_library(hopyard_cli $ORIGIN/../lib)
install(TARGETS hopyard hopyard_headers EXPORT hopyard
  LIBRARY DESTINATION lib COMPONENT runtime
  INCLUDES DESTINATION include)
install(TARGETS hopyard_files DESTINATION lib COMPONENT runtime)
install(TARGETS hopyard_cli DESTINATION bin COMPONENT runtime)

set_target_properties(hopyard_headers PROPERTIES EXPORT_NAME headers)
write_basic_package_version_file(hopyard-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY include/hopyard DESTINATION include COMPONENT development)
install(EXPORT hopyard NAMESPACE hopyard:: FILE hopyard-targets.cmake
  DESTINATION lib/cmake/hopyard COMPONENT development)
install(FILES cmake/hopyard-config.cmake ${PROJECT_BINARY_DIR}/hopyard-config-version.cmake
  DESTINATION lib/cmake/hopyard COMPONENT development)

# Its prefix is the package's folder. pyproject.toml lists the Python source.
if(HOPYARD_PYTHON)
  hopyard_finds_library(_core $ORIGIN/lib)
  install(TARGETS _core DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
endif()
