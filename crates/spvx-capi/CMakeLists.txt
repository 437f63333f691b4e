# Builds the libraries with Cargo. Either install them, or add this folder with add_subdirectory.
cmake_minimum_required(VERSION 3.21)

find_program(SPVX_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
execute_process(
  COMMAND "${SPVX_CARGO}" pkgid
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  OUTPUT_VARIABLE package OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ".*[#@]([0-9.]+).*" "\\1" version "${package}")
project(spvx VERSION ${version} DESCRIPTION "Translates SPIR-V to GLSL, ESSL and HLSL" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(SPVX_PROFILE release CACHE STRING "Cargo's profile: release, or dev for a quick build")
set(SPVX_RUST_TARGET "" CACHE STRING "Rust's target triple, to cross-compile")
set(SPVX_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

string(REGEX REPLACE "^dev$" "debug" profile_folder "${SPVX_PROFILE}")
cmake_path(SET spvx_library_dir NORMALIZE "${SPVX_TARGET_DIR}/${SPVX_RUST_TARGET}/${profile_folder}")
set(spvx_runtime_dir "${spvx_library_dir}")
set(spvx_include_dir "${PROJECT_SOURCE_DIR}/include")
set(spvx_scope GLOBAL)
include(cmake/spvx-targets.cmake)

add_custom_target(spvx_cargo ALL
  COMMAND "${SPVX_CARGO}" build --locked --profile "${SPVX_PROFILE}" --target-dir "${SPVX_TARGET_DIR}"
          "$<$<BOOL:${SPVX_RUST_TARGET}>:--target=${SPVX_RUST_TARGET}>"
  BYPRODUCTS "${spvx_static_file}" "${spvx_shared_file}" ${spvx_import_file}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
add_dependencies(spvx::shared spvx_cargo)
add_dependencies(spvx::static spvx_cargo)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/spvx")
configure_package_config_file(cmake/spvx-config.cmake.in spvx-config.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(spvx-config-version.cmake COMPATIBILITY AnyNewerVersion)

# Relative to the .pc file, so that an installation can be moved.
file(RELATIVE_PATH pc_include_dir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM spvx_system_libraries PREPEND "-l" OUTPUT_VARIABLE pc_libraries)
list(JOIN pc_libraries " " pc_libraries)
configure_file(cmake/spvx.pc.in spvx.pc @ONLY)

install(FILES include/spvx.h TYPE INCLUDE)
install(FILES "${spvx_static_file}" ${spvx_import_file} TYPE LIB)
install(IMPORTED_RUNTIME_ARTIFACTS spvx::shared)
install(FILES "${PROJECT_BINARY_DIR}/spvx.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(
  FILES cmake/spvx-targets.cmake "${PROJECT_BINARY_DIR}/spvx-config.cmake"
        "${PROJECT_BINARY_DIR}/spvx-config-version.cmake"
  DESTINATION "${package_dir}")
