find_path(LANEWISE_BOOST_INCLUDE_DIR boost/test/included/unit_test.hpp REQUIRED)
find_package(Threads REQUIRED)

# Adds a test that exits with 77 where it cannot run.
function(add_skippable_test name)
  add_test(NAME ${name} COMMAND ${ARGN} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

function(add_skipped_test name reason)
  add_skippable_test(${name} sh -c "echo 'skipped: ${reason}' && exit 77")
endfunction()

# Goes before a command that needs the back end to run.
set(if_usable)
set(platform support/platform_host.cpp)
if(LANEWISE_BACKEND STREQUAL "cuda")
  set(if_usable ${CMAKE_CURRENT_SOURCE_DIR}/with_gpu)
  set(platform support/platform_cuda.cu)
endif()

# Goes before a number of ranks and a program, in the command of an `add_mpi_test`.
set(on_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})

function(add_mpi_test name)
  add_skippable_test(${name} ${ARGN})
  # Open MPI's settings: one machine, any user, more ranks than cores. It also leaks at exit.
  set(environment
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader
      OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_rmaps_base_oversubscribe=1
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMP_NUM_THREADS=1
      ASAN_OPTIONS=detect_leaks=0)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600
                                          RESOURCE_LOCK mpi)
endfunction()

function(add_test_program name)
  add_executable(${name})
  lanewise_own_target(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_link_libraries(${name} PRIVATE lanewise::lanewise)
endfunction()

add_library(test_runner OBJECT)
lanewise_own_target(test_runner support/main.cpp ${platform})
target_include_directories(test_runner PUBLIC .)
target_include_directories(test_runner SYSTEM PUBLIC ${LANEWISE_BOOST_INCLUDE_DIR})
target_link_libraries(test_runner PUBLIC lanewise::lanewise Threads::Threads)

function(add_suite_program name)
  add_test_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_runner)
endfunction()

# Each file holds the suite of its name.
set(suites
    containers.cpp drop_ins.cu drop_ins_without_nvcc.cpp exact_sum.cpp extremes.cpp fields.cpp
    indexed.cpp iterators.cu large.cpp large_elements.cpp memory.cpp movement.cpp
    movement_property.cpp record_types.cpp records_property.cpp reduce.cpp reduce_custom.cu
    row_functions.cu scratch.cpp segments.cpp streams.cpp tables.cpp transform_reduce.cu)

if(LANEWISE_BACKEND STREQUAL "cuda")
  list(APPEND suites cuda_types.cpp gpu/drop_in_policies.cu gpu/runtime.cu)
  set_source_files_properties(gpu/drop_in_policies.cu PROPERTIES COMPILE_OPTIONS --extended-lambda)

  add_test_program(two_devices gpu/two_devices.cpp)
  add_skippable_test(two_devices two_devices)
  add_test_program(no_device gpu/no_device.cpp)
  add_test(NAME no_device COMMAND no_device)
  set_tests_properties(no_device PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
else()
  find_package(CUDAToolkit 12.9 QUIET)
  if(CUDAToolkit_FOUND)
    list(APPEND suites cuda_types.cpp)
    set_source_files_properties(
      cuda_types.cpp PROPERTIES COMPILE_OPTIONS "-isystem$<JOIN:${CUDAToolkit_INCLUDE_DIRS},;-isystem>")
  else()
    add_skipped_test(cuda_types "no CUDA headers")
  endif()
endif()

add_suite_program(lanewise_tests ${suites})
target_include_directories(lanewise_tests PRIVATE ../src)

foreach(file IN LISTS suites)
  get_filename_component(suite ${file} NAME_WE)
  if(LANEWISE_SANITIZE AND suite STREQUAL "large")
    add_skipped_test(large "too slow under the sanitizers")
  else()
    add_skippable_test(${suite} lanewise_tests --run_test=${suite})
  endif()

  # The sanitized build imitates a GPU. These suites also run on the paths that a CPU takes.
  if(LANEWISE_SANITIZE AND suite MATCHES "property|reduce|extremes|fields|indexed|row_functions|segments")
    add_test(NAME ${suite}.cpu_paths COMMAND lanewise_tests --run_test=${suite})
    set_tests_properties(${suite}.cpu_paths PROPERTIES ENVIRONMENT LANEWISE_TEST_CPU_PATHS=1)
  endif()
endforeach()

if(LANEWISE_BACKEND STREQUAL "cuda")
  set_tests_properties(runtime PROPERTIES RUN_SERIAL ON) # It measures the card's free memory.
endif()

add_subdirectory(embedding)
add_subdirectory(flags)
add_subdirectory(mpi)
add_subdirectory(manual)
if(LANEWISE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

# What a user's file is compiled with, for the tests that call a compiler themselves.
add_library(user_file OBJECT)
lanewise_own_target(user_file compile_errors/mistakes.cpp)
target_link_libraries(user_file PRIVATE lanewise::lanewise)
set(includes "$<TARGET_PROPERTY:user_file,INCLUDE_DIRECTORIES>")
set(definitions "$<TARGET_PROPERTY:user_file,COMPILE_DEFINITIONS>")
set(user_flags "-I$<JOIN:${includes},$<SEMICOLON>-I>"
               "-DNDEBUG$<$<BOOL:${definitions}>:$<SEMICOLON>-D$<JOIN:${definitions},$<SEMICOLON>-D>>")

set(mpi_flags)
if(TARGET lanewise::mpi)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND "-isystem;" OUTPUT_VARIABLE mpi_flags)
  list(APPEND mpi_flags -DOMPI_SKIP_MPICXX)
endif()

function(compile_headers_alone name)
  foreach(standard 17 20)
    add_skippable_test(
      headers.${name}.c++${standard} ${CMAKE_CURRENT_SOURCE_DIR}/headers_alone
      ${PROJECT_SOURCE_DIR}/include ${ARGN} -std=c++${standard} ${user_flags} ${mpi_flags})
  endforeach()
endfunction()

set(strict -fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
compile_headers_alone(g++ g++ ${strict} ${OpenMP_CXX_FLAGS})
compile_headers_alone(clang++ clang++ ${strict})
if(LANEWISE_BACKEND STREQUAL "cuda")
  compile_headers_alone(nvcc ${CMAKE_CUDA_COMPILER} -x cu --Werror=all-warnings
                        -Xcompiler=-Wall,-Wextra,-Werror)
endif()

add_subdirectory(compile_errors)
add_subdirectory(package)
