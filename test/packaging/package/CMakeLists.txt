# Users' projects are built in the temporary folder, so that nothing can lean on the source tree.
string(MD5 build_id ${PROJECT_BINARY_DIR})
set(work /tmp/lanewise-package-${build_id})
list(JOIN CMAKE_CUDA_ARCHITECTURES "\\;" architectures)
set(environment
    SOURCE=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} WORK=${work}
    BACKEND=${LANEWISE_BACKEND} VERSION=${PROJECT_VERSION} CMAKE_GENERATOR=${CMAKE_GENERATOR}
    CXX=${CMAKE_CXX_COMPILER} CCCL_ROOT=${CCCL_DIR} CXXFLAGS= HAS_MPI=${MPI_CXX_FOUND}
    RMM=${LANEWISE_DOWNLOADS}/rmm)

set(ways installed installed_with_cuda makefile archive no_build_type)
if(LANEWISE_BACKEND STREQUAL "cuda")
  list(APPEND environment CUDACXX=${CMAKE_CUDA_COMPILER} CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..)
  list(APPEND ways neighbours other_toolkit default_architectures subdirectory two_libraries)
  if(LANEWISE_COMPILE_ONLY)
    add_skipped_test(package.fetched_shared "it is built and run for the host back end")
  else()
    list(APPEND ways fetched_shared)
  endif()
else()
  list(APPEND ways no_cccl cccl_checkout fetched_shared) # FetchContent ends in add_subdirectory.
endif()
if(LANEWISE_SANITIZE)
  list(APPEND environment LDFLAGS=-fsanitize=address,undefined)
endif()

foreach(way IN LISTS ways)
  add_skippable_test(package.${way} ${CMAKE_CURRENT_SOURCE_DIR}/run ${way})
  set_tests_properties(
    package.${way} PROPERTIES ENVIRONMENT "${environment};CUDAARCHS=${architectures}"
                              FIXTURES_REQUIRED package_folder)
endforeach()

if(LANEWISE_BACKEND STREQUAL "host")
  add_test(NAME package.choice_of_back_end COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/choice_of_back_end)
endif()

add_test(NAME package.clean_up COMMAND ${CMAKE_COMMAND} -E rm -rf ${work})
set_tests_properties(package.clean_up PROPERTIES FIXTURES_CLEANUP package_folder)

if(LANEWISE_BACKEND STREQUAL "cuda")
  set_tests_properties(package.two_libraries PROPERTIES DEPENDS
                                                        "package.installed;package.subdirectory")

  # A file compiled for the host back end must not link to this library.
  add_executable(mixed_back_ends EXCLUDE_FROM_ALL user/main.cpp)
  target_link_libraries(mixed_back_ends PRIVATE lanewise::lanewise)
  target_compile_definitions(mixed_back_ends PRIVATE LANEWISE_BACKEND_HOST)
  add_test(NAME package.mixed_back_ends
           COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target mixed_back_ends)
  set_tests_properties(
    package.mixed_back_ends PROPERTIES PASS_REGULAR_EXPRESSION
                                       "undefined [^\n]*lanewise::host_backend")
endif()
