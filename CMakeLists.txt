cmake_minimum_required(VERSION 3.22)

file(STRINGS include/lanewise/version.hpp lanewise_version REGEX "^#define LANEWISE_VERSION_")
string(REGEX MATCHALL "[0-9]+" lanewise_version "${lanewise_version}")
list(JOIN lanewise_version . lanewise_version)

project(
  lanewise
  VERSION ${lanewise_version}
  DESCRIPTION "GPU containers that reverse, interleave and reduce at the speed of memory"
  LANGUAGES CXX)

set(LANEWISE_BACKEND cuda CACHE STRING "Where operations run: cuda or host")
set_property(CACHE LANEWISE_BACKEND PROPERTY STRINGS cuda host)
option(LANEWISE_BUILD_TESTS "Build the tests, which need Boost's headers" OFF)
option(LANEWISE_BUILD_BENCHMARKS "Build the benchmark, which needs Google Benchmark" OFF)
option(LANEWISE_BUILD_EXAMPLES "Build the examples and the demo" OFF)
option(LANEWISE_INSTALL "Add the install rules and CPack" ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_WARNINGS_AS_ERRORS "Treat warnings in lanewise's own code as errors" OFF)
option(LANEWISE_COMPILE_ONLY "CUDA back end: no GPU will run the tests, so build them quickly" OFF)
option(LANEWISE_SANITIZE "Host back end: ASan and UBSan, imitating a GPU" OFF)
option(LANEWISE_SANITIZE_THREADS "Host back end: ThreadSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

if(LANEWISE_BACKEND STREQUAL "cuda")
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Code for each generation, and PTX for the cards between and after them. Jetson boards cannot
    # run a desktop card's code, so Orin needs the PTX of 80, and Thor that of 90.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80 90 100-real 120)
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)
    message(FATAL_ERROR "lanewise found no nvcc. Put it on PATH, or set LANEWISE_BACKEND=host.")
  endif()
  enable_language(CUDA)
  set(lanewise_built_for ${CMAKE_CUDA_ARCHITECTURES})
elseif(LANEWISE_BACKEND STREQUAL "host")
  find_package(OpenMP COMPONENTS CXX)
  set(LANEWISE_USES_OPENMP ${OpenMP_CXX_FOUND})
  set(lanewise_built_for host)
else()
  message(FATAL_ERROR "LANEWISE_BACKEND is '${LANEWISE_BACKEND}'; it must be cuda or host.")
endif()

set_property(GLOBAL PROPERTY LANEWISE_ARCHITECTURES ${lanewise_built_for})
include(cmake/lanewise-dependencies.cmake)
include(cmake/lanewise-sources.cmake)
include(cmake/own-target.cmake)
lanewise_find_dependencies(REQUIRED)
if(NOT TARGET CUB::CUB)
  message(FATAL_ERROR "lanewise found no CCCL, whose headers the host back end needs too. Set "
                      "CCCL_ROOT to a checkout of it. With no CUDA Toolkit, scripts/demo downloads "
                      "one to ${PROJECT_SOURCE_DIR}/build/downloads/cccl/nvidia/cu13.")
endif()

add_subdirectory(src)
lanewise_add_mpi_target(GLOBAL)
# Only some of the other targets' files keep their private names apart.
set(lanewise_is_unity_build ${CMAKE_UNITY_BUILD})
set(CMAKE_UNITY_BUILD OFF)

if(LANEWISE_INSTALL)
  include(cmake/install.cmake)
endif()
if(LANEWISE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(LANEWISE_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(LANEWISE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
