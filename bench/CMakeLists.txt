find_package(benchmark REQUIRED)

add_executable(lanewise_bench)
target_link_libraries(lanewise_bench PRIVATE lanewise::lanewise benchmark::benchmark)
target_include_directories(lanewise_bench PRIVATE .)

if(LANEWISE_BACKEND STREQUAL "cuda")
  set(folders adapters functions movement programs records reductions rows support)
  list(TRANSFORM folders APPEND /*.c*)
  file(GLOB sources CONFIGURE_DEPENDS ${folders})
  set(catalogue ${PROJECT_SOURCE_DIR}/test/guarantees)
  list(APPEND sources ${catalogue}/catalogue.cu ${catalogue}/operands.cu)
  if(LANEWISE_COMPILE_ONLY)
    # Most of the time would go to reading Thrust for each file, and to making the peers' kernels.
    list(JOIN sources "\"\n#include \"" includes)
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/all_files.cu)
    file(GENERATE OUTPUT ${sources} CONTENT "#include \"${includes}\"\n")
    target_compile_options(lanewise_bench PRIVATE --fdevice-syntax-only)
  endif()
  lanewise_own_target(lanewise_bench ${sources})
  target_include_directories(lanewise_bench PRIVATE ../examples ../src ../test)
else()
  lanewise_own_target(lanewise_bench host.cpp host_rows.cpp support/harness.cpp)
endif()

if(LANEWISE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Under AddressSanitizer, g++ gives this warning falsely inside <regex>.
  set_source_files_properties(support/harness.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
