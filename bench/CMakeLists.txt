find_package(benchmark REQUIRED)

if(LANEWISE_BACKEND STREQUAL "cuda")
  set(folders adapters functions movement programs records reductions rows support)
  list(TRANSFORM folders APPEND /*.c*)
  file(GLOB sources CONFIGURE_DEPENDS ${folders})
  set(catalogue ${PROJECT_SOURCE_DIR}/test/guarantees)
  list(APPEND sources ${catalogue}/catalogue.cu ${catalogue}/operands.cu)
else()
  set(sources host.cpp host_rows.cpp support/harness.cpp)
endif()

if(LANEWISE_COMPILE_ONLY AND LANEWISE_BACKEND STREQUAL "cuda")
  # Only nvcc's front end reads the .cu files. Most of the time would go to the peers' kernels.
  add_library(lanewise_bench OBJECT)
  set_target_properties(lanewise_bench PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
  target_compile_options(lanewise_bench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--fdevice-syntax-only>)
else()
  add_executable(lanewise_bench)
endif()
lanewise_own_target(lanewise_bench ${sources})
target_link_libraries(lanewise_bench PRIVATE lanewise::lanewise benchmark::benchmark)
target_include_directories(lanewise_bench PRIVATE . ../examples ../src ../test)

if(LANEWISE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Under AddressSanitizer, g++ gives this warning falsely inside <regex>.
  set_source_files_properties(support/harness.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
