# Defines spvx::shared and spvx::static, for a build tree and for an installation alike. The including file sets
# spvx_include_dir, spvx_library_dir, spvx_runtime_dir and spvx_scope.

set(spvx_static_file "${spvx_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}spvx_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
# The system libraries are those that `rustc --print native-static-libs` lists.
if(WIN32)
  set(spvx_shared_file "${spvx_runtime_dir}/spvx_c.dll")
  if(MINGW)
    set(spvx_import_file "${spvx_library_dir}/libspvx_c.dll.a")
  else()
    set(spvx_import_file "${spvx_library_dir}/spvx_c.dll.lib")
  endif()
  set(spvx_system_libraries ntdll userenv ws2_32 dbghelp)
else()
  set(spvx_shared_file "${spvx_library_dir}/libspvx_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(spvx_system_libraries m ${CMAKE_DL_LIBS})
  if(NOT ANDROID)
    list(APPEND spvx_system_libraries pthread)
  endif()
endif()

if(TARGET spvx::shared)
  return()
endif()

add_library(spvx::shared SHARED IMPORTED ${spvx_scope})
set_target_properties(spvx::shared PROPERTIES
  IMPORTED_LOCATION "${spvx_shared_file}"
  IMPORTED_IMPLIB "${spvx_import_file}"
  INTERFACE_INCLUDE_DIRECTORIES "${spvx_include_dir}")

add_library(spvx::static STATIC IMPORTED ${spvx_scope})
set_target_properties(spvx::static PROPERTIES
  IMPORTED_LOCATION "${spvx_static_file}"
  INTERFACE_INCLUDE_DIRECTORIES "${spvx_include_dir}"
  INTERFACE_LINK_LIBRARIES "${spvx_system_libraries}")
