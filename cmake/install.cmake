# The installed package, which works wherever its prefix is moved, and its archive.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/lanewise)

install(TARGETS lanewise EXPORT lanewise-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lanewise TYPE INCLUDE)
install(EXPORT lanewise-targets NAMESPACE lanewise:: DESTINATION ${package_dir})

configure_file(cmake/lanewise-config.cmake.in lanewise-config.cmake @ONLY)
write_basic_package_version_file(lanewise-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(
  FILES ${PROJECT_BINARY_DIR}/lanewise-config.cmake
        ${PROJECT_BINARY_DIR}/lanewise-config-version.cmake cmake/lanewise-dependencies.cmake
        cmake/lanewise-sources.cmake
  DESTINATION ${package_dir})

# For Makefiles. nvcc takes the CUDA back end's flags too.
set(pc_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(pc_prefix ${CMAKE_INSTALL_PREFIX})
cmake_path(RELATIVE_PATH pc_prefix BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
if(LANEWISE_BACKEND STREQUAL "cuda")
  list(GET CUDAToolkit_INCLUDE_DIRS 0 pc_cuda)
  cmake_path(GET pc_cuda PARENT_PATH pc_cuda)
  set(pc_cflags [[-I${cuda}/include]])
  set(pc_libs [[-L${cuda}/lib -L${cuda}/lib64 -lcudart_static -ldl -lrt -lpthread]])
else()
  get_target_property(pc_cflags lanewise INTERFACE_COMPILE_DEFINITIONS)
  list(JOIN pc_cflags " -D" pc_cflags)
  set(pc_cflags "-D${pc_cflags} ${OpenMP_CXX_FLAGS}")
  set(pc_libs "${OpenMP_CXX_FLAGS} -ldl")
endif()
list(TRANSFORM lanewise_cccl REPLACE ".+" "$<TARGET_PROPERTY:\\0,INTERFACE_INCLUDE_DIRECTORIES>"
     OUTPUT_VARIABLE pc_cccl)
file(READ cmake/lanewise.pc.in pc_text)
string(CONFIGURE "${pc_text}" pc_text @ONLY)
file(GENERATE OUTPUT lanewise.pc CONTENT "${pc_text}")
install(FILES ${PROJECT_BINARY_DIR}/lanewise.pc DESTINATION ${pc_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME
      lanewise-${PROJECT_VERSION}-${LANEWISE_BACKEND}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /\\\\.git/ /build/)
  include(CPack)
endif()
