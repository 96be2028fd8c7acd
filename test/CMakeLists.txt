find_path(LANEWISE_BOOST_INCLUDE_DIR boost/test/included/unit_test.hpp REQUIRED)
find_package(Threads REQUIRED)

# Adds a test that exits with 77 where it cannot run.
function(add_skippable_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

function(add_test_program name)
  add_executable(${name})
  lanewise_own_target(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_link_libraries(${name} PRIVATE lanewise::lanewise)
endfunction()

# Each file holds the suite of its name.
set(suites containers.cpp large.cpp memory.cpp movement.cpp movement_property.cpp reduce.cpp
           reduce_custom.cu streams.cpp tables.cpp)

if(LANEWISE_BACKEND STREQUAL "cuda")
  list(APPEND suites cuda_types.cpp gpu/graphs.cpp gpu/runtime.cu)
  add_test_program(lanewise_tests support/main.cpp support/platform_cuda.cu ${suites})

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
    add_skippable_test(cuda_types sh -c "echo 'skipped: no CUDA headers' && exit 77")
  endif()
  add_test_program(lanewise_tests support/main.cpp support/platform_host.cpp ${suites})
endif()

target_include_directories(lanewise_tests SYSTEM PRIVATE ${LANEWISE_BOOST_INCLUDE_DIR})
target_link_libraries(lanewise_tests PRIVATE Threads::Threads)

foreach(file IN LISTS suites)
  get_filename_component(suite ${file} NAME_WE)
  if(LANEWISE_SANITIZE AND suite STREQUAL "large")
    add_skippable_test(large sh -c "echo 'skipped: too slow under the sanitizers' && exit 77")
  else()
    add_skippable_test(${suite} lanewise_tests --run_test=${suite})
  endif()

  # The sanitized build imitates a GPU. These suites also run on the paths that a CPU takes.
  if(LANEWISE_SANITIZE AND suite MATCHES "^(movement_property|reduce|reduce_custom)$")
    add_test(NAME ${suite}.cpu_paths COMMAND lanewise_tests --run_test=${suite})
    set_tests_properties(${suite}.cpu_paths PROPERTIES ENVIRONMENT LANEWISE_TEST_CPU_PATHS=1)
  endif()
endforeach()

if(TARGET lanewise_demo)
  add_test(NAME demo COMMAND lanewise_demo 100003)
  set_tests_properties(demo PROPERTIES SKIP_REGULAR_EXPRESSION "no usable GPU")
endif()

add_subdirectory(compile_errors)
