# The guarantees, each checked for every operation of catalogue.cu.
set(sources catalogue.cu operands.cu NEED_THE_KERNELS addresses.cpp failures.cpp threads.cpp)
set(own_suites addresses failures threads)
set(gpu_suites contexts graphs held_memory neighbours profiler stream_order huge huge_bulky
               full_card long_run)

if(NOT LANEWISE_BACKEND STREQUAL "cuda")
  add_suite_program(guarantee_tests ${sources})
elseif(BUILD_SHARED_LIBS)
  add_suite_program(guarantee_tests ${sources})
  add_skipped_test(guarantees.gpu "the linker cannot watch a shared library")
else()
  add_suite_program(guarantee_tests ${sources} contexts.cpp cuda_spy.cpp graphs.cpp
                    held_memory.cpp neighbours.cpp profiler.cpp stream_order.cpp whole_card.cpp)
  foreach(call Malloc Free HostAlloc FreeHost LaunchKernelExC StreamWaitEvent StreamSynchronize
               EventQuery DeviceGetAttribute)
    target_link_options(guarantee_tests PRIVATE LINKER:--wrap=cuda${call})
  endforeach()
  foreach(suite IN LISTS gpu_suites)
    add_skippable_test(guarantees.${suite} guarantee_tests --run_test=${suite})
    set_tests_properties(guarantees.${suite} PROPERTIES RUN_SERIAL ON)
  endforeach()
  set_tests_properties(guarantees.huge guarantees.huge_bulky
                       PROPERTIES SKIP_REGULAR_EXPRESSION "too small a card")

  add_skippable_test(guarantees.without_pools guarantee_tests
                     --run_test=failures:stream_order/holds_for_every_operation)
  set_tests_properties(guarantees.without_pools PROPERTIES ENVIRONMENT LANEWISE_TEST_NO_POOLS=1)
endif()

foreach(suite IN LISTS own_suites)
  add_skippable_test(guarantees.${suite} guarantee_tests --run_test=${suite})
  label_as_suite(guarantees.${suite})
endforeach()

if(LANEWISE_SANITIZE)
  add_test(NAME guarantees.addresses.cpu_paths COMMAND guarantee_tests --run_test=addresses)
  set_tests_properties(guarantees.addresses.cpu_paths PROPERTIES ENVIRONMENT LANEWISE_TEST_CPU_PATHS=1)
endif()

function(add_exit_test name)
  add_test_program(${name} at_exit.cpp)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  add_skippable_test(guarantees.${name} ${if_usable} $<TARGET_FILE:${name}>)
  set_tests_properties(guarantees.${name} PROPERTIES FAIL_REGULAR_EXPRESSION ".")
endfunction()

add_exit_test(at_exit)
if(LANEWISE_BACKEND STREQUAL "cuda")
  add_exit_test(at_exit_after_reset WITH_DEVICE_RESET)

  if(NOT BUILD_SHARED_LIBS)
    add_test_program(scratch_store scratch_store.cpp)
    target_include_directories(scratch_store PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_options(scratch_store PRIVATE LINKER:--wrap=cudaEventQuery)
    add_test(NAME guarantees.scratch_store COMMAND scratch_store)
  endif()

  add_test_program(two_devices two_devices.cpp)
  add_skippable_test(guarantees.two_devices two_devices)
  add_test_program(no_device no_device.cpp)
  add_test(NAME guarantees.no_device COMMAND no_device)
  set_tests_properties(guarantees.no_device PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
endif()
