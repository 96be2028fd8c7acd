# Finds what lanewise::lanewise links to, for the build and for the installed package alike.
# It reads LANEWISE_BACKEND and LANEWISE_USES_OPENMP, and passes its arguments to find_package.
# The caller checks for the targets in lanewise_cccl, and says where to get them.
macro(lanewise_find_dependencies)
  if(LANEWISE_BACKEND STREQUAL "cuda")
    find_package(CUDAToolkit 12.9 ${ARGN})
  elseif(LANEWISE_USES_OPENMP)
    find_package(OpenMP ${ARGN} COMPONENTS CXX)
  endif()

  # CUDA::cudart does not supply CCCL. The host back end takes it from a toolkit too, if there is
  # one. Set CCCL_ROOT to choose another. A checkout has an include folder for each of these, and
  # CCCL::CCCL would choose a Thrust system of its own.
  set(lanewise_cccl libcudacxx::libcudacxx Thrust::Thrust CUB::CUB)
  if(NOT (TARGET libcudacxx::libcudacxx AND TARGET Thrust::Thrust AND TARGET CUB::CUB))
    find_program(LANEWISE_NVCC nvcc HINTS ${CUDAToolkit_BIN_DIR} PATHS /usr/local/cuda/bin)
    mark_as_advanced(LANEWISE_NVCC)
    get_filename_component(lanewise_toolkit "${LANEWISE_NVCC}" REALPATH)
    get_filename_component(lanewise_toolkit "${lanewise_toolkit}/../.." ABSOLUTE)
    file(GLOB lanewise_cccl_hints "${lanewise_toolkit}/lib*/cmake"
         "${lanewise_toolkit}/targets/*/lib/cmake")
    if(libcudacxx_DIR) # The project has found a part of one.
      set(lanewise_cccl_hints ${libcudacxx_DIR}/..)
    endif()
    find_package(CCCL CONFIG QUIET HINTS ${lanewise_cccl_hints})
  endif()
endmacro()

# Defines lanewise::mpi if there is an MPI. It is only headers, so any MPI will do. The arguments
# go to add_library.
macro(lanewise_add_mpi_target)
  if(NOT TARGET lanewise::mpi)
    find_package(MPI QUIET COMPONENTS CXX)
    if(MPI_CXX_FOUND)
      add_library(lanewise::mpi INTERFACE IMPORTED ${ARGN})
      target_link_libraries(lanewise::mpi INTERFACE lanewise::lanewise MPI::MPI_CXX)
    endif()
  endif()
endmacro()
