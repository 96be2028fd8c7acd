find_path(LANEWISE_BOOST_INCLUDE_DIR boost/test/included/unit_test.hpp REQUIRED)
find_package(Threads REQUIRED)

# Adds a test that exits with 77 where it cannot run.
function(add_skippable_test name)
  add_test(NAME ${name} COMMAND ${ARGN} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# The suites that an optimised host build runs too: all but those that need many gigabytes.
function(label_as_suite name)
  if(NOT name MATCHES "(^|[.])large$")
    set_tests_properties(${name} PROPERTIES LABELS suite)
  endif()
endfunction()

function(add_skipped_test name reason)
  add_skippable_test(${name} sh -c "echo 'skipped: ${reason}' && exit 77")
endfunction()

# Goes before a command that needs the back end to run.
set(if_usable)
set(platform support/platform_host.cpp)
if(LANEWISE_BACKEND STREQUAL "cuda")
  set(if_usable ${CMAKE_CURRENT_SOURCE_DIR}/support/with_gpu)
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
lanewise_skip_optimization(test_runner)
lanewise_leave_unsanitized(support/main.cpp)
target_include_directories(test_runner PUBLIC . ../src)
target_include_directories(test_runner SYSTEM PUBLIC ${LANEWISE_BOOST_INCLUDE_DIR})
target_link_libraries(test_runner PUBLIC lanewise::lanewise Threads::Threads)

function(compile_in_batches name)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 11)
  # GCC takes a file of a batch for a header, where a case could not have a private fixture.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

add_custom_target(suites)

# Without a GPU to run them, the .cu files are only checked. The others are still linked, since they
# must need no nvcc, unless they follow NEED_THE_KERNELS.
function(add_suite_program name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" NEED_THE_KERNELS)
  set(linked ${given_UNPARSED_ARGUMENTS} ${given_NEED_THE_KERNELS})
  if(LANEWISE_COMPILE_ONLY)
    set(checked ${linked})
    set(linked ${given_UNPARSED_ARGUMENTS})
    list(FILTER linked EXCLUDE REGEX "\\.cu$")
    list(REMOVE_ITEM checked "" ${linked})
    add_library(${name}_checked OBJECT)
    lanewise_own_target(${name}_checked ${checked})
    lanewise_check_only(${name}_checked)
    target_link_libraries(${name}_checked PRIVATE test_runner $<TARGET_NAME_IF_EXISTS:lanewise::mpi>)
  endif()

  # An optimised host build is for the loops of the library and of users' functions. The other
  # files only call those, and compile in half the time with no optimisation.
  set(callers)
  if(lanewise_is_unity_build AND LANEWISE_BACKEND STREQUAL "host"
     AND NOT (LANEWISE_SANITIZE OR LANEWISE_SANITIZE_THREADS))
    set(callers ${linked})
    list(FILTER callers EXCLUDE REGEX "\\.cu$|host_threads")
    list(REMOVE_ITEM linked ${callers})
  endif()

  add_test_program(${name} ${linked})
  if(callers)
    add_library(${name}_callers OBJECT)
    lanewise_own_target(${name}_callers ${callers})
    lanewise_skip_optimization(${name}_callers)
    compile_in_batches(${name}_callers)
    target_link_libraries(${name}_callers PRIVATE test_runner $<TARGET_NAME_IF_EXISTS:lanewise::mpi>)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${name}_callers>)
  endif()
  target_link_libraries(${name} PRIVATE test_runner)
  add_dependencies(suites ${name})
  list(LENGTH linked file_count)
  if(lanewise_is_unity_build AND LANEWISE_BACKEND STREQUAL "host")
    compile_in_batches(${name})
  elseif(file_count GREATER 1)
    target_precompile_headers(
      ${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/test/support/checks.hpp>)
  endif()
endfunction()

# Each file of these folders holds the suite of its name.
set(folders adapters cells containers functions movement neighbours populations ragged records
            reductions rows selections sorting)
list(TRANSFORM folders APPEND /*.c*)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folders})
list(APPEND suites guarantees/scratch.cpp)

if(LANEWISE_BACKEND STREQUAL "cuda")
  list(APPEND suites guarantees/runtime.cu)
  set_source_files_properties(adapters/drop_in_policies.cu functions/lambdas.cu
                              PROPERTIES COMPILE_OPTIONS --extended-lambda)
else()
  list(APPEND suites guarantees/host_pool.cpp)
  if(LANEWISE_USES_OPENMP)
    list(APPEND suites guarantees/host_threads.cpp)
  else()
    add_skipped_test(host_threads "no OpenMP")
  endif()
  list(REMOVE_ITEM suites adapters/drop_in_policies.cu populations/populations_in_graphs.cu
       ragged/lists_in_graphs.cu)
  find_package(CUDAToolkit 12.9 QUIET)
  if(CUDAToolkit_FOUND)
    set_source_files_properties(
      containers/cuda_types.cpp
      PROPERTIES COMPILE_OPTIONS "-isystem$<JOIN:${CUDAToolkit_INCLUDE_DIRS},;-isystem>")
  else()
    list(REMOVE_ITEM suites containers/cuda_types.cpp)
    add_skipped_test(cuda_types "no CUDA headers")
  endif()
endif()

add_suite_program(lanewise_tests ${suites})

foreach(file IN LISTS suites)
  get_filename_component(suite ${file} NAME_WE)
  if(LANEWISE_SANITIZE AND suite STREQUAL "large")
    add_skipped_test(large "too slow under the sanitizers")
  else()
    add_skippable_test(${suite} lanewise_tests --run_test=${suite})
    label_as_suite(${suite})
  endif()

  # The sanitized build imitates a GPU. The operations' suites also run on the paths that a CPU takes.
  if(LANEWISE_SANITIZE AND (NOT file MATCHES "^(adapters|containers|guarantees)/"
                            OR suite STREQUAL "host_threads"))
    add_test(NAME ${suite}.cpu_paths COMMAND lanewise_tests --run_test=${suite})
    set_tests_properties(${suite}.cpu_paths PROPERTIES ENVIRONMENT LANEWISE_TEST_CPU_PATHS=1)
  endif()
  # Copies and slides take others again on one core.
  if(LANEWISE_SANITIZE AND suite MATCHES "^(movement|slides)$")
    add_test(NAME ${suite}.one_core COMMAND lanewise_tests --run_test=${suite})
    set_tests_properties(${suite}.one_core
                         PROPERTIES ENVIRONMENT "LANEWISE_TEST_CPU_PATHS=1;OMP_NUM_THREADS=1")
  endif()
endforeach()

if(LANEWISE_BACKEND STREQUAL "cuda")
  set_tests_properties(runtime PROPERTIES RUN_SERIAL ON) # It measures the card's free memory.
endif()

add_subdirectory(adapters/mpi)
add_subdirectory(guarantees)
add_subdirectory(manual)
add_subdirectory(packaging)
if(LANEWISE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
