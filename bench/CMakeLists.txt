find_package(benchmark REQUIRED)

add_executable(lanewise_bench)
target_link_libraries(lanewise_bench PRIVATE lanewise::lanewise benchmark::benchmark)

if(LANEWISE_BACKEND STREQUAL "cuda")
  lanewise_own_target(
    lanewise_bench copy.cu drop_ins.cu gather.cu gpu.cu harness.cpp interleave.cu records.cu
    reductions.cu reverse.cu scaling.cu segments.cu simulation.cu small.cu sum.cu sweep.cpp
    textbook.cu transform.cu ../test/embedding/catalogue.cu ../test/embedding/operands.cu)
  target_include_directories(lanewise_bench PRIVATE ../examples ../test)
else()
  lanewise_own_target(lanewise_bench harness.cpp host.cpp)
endif()

if(LANEWISE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Under AddressSanitizer, g++ gives this warning falsely inside <regex>.
  set_source_files_properties(harness.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
