find_package(benchmark REQUIRED)

add_executable(lanewise_bench)
target_link_libraries(lanewise_bench PRIVATE lanewise::lanewise benchmark::benchmark)
target_include_directories(lanewise_bench PRIVATE .)

if(LANEWISE_BACKEND STREQUAL "cuda")
  set(folders adapters functions movement programs records reductions rows support)
  list(TRANSFORM folders APPEND /*.c*)
  file(GLOB sources CONFIGURE_DEPENDS ${folders})
  lanewise_own_target(lanewise_bench ${sources} ../test/guarantees/catalogue.cu
                      ../test/guarantees/operands.cu)
  target_include_directories(lanewise_bench PRIVATE ../examples ../src ../test)
else()
  lanewise_own_target(lanewise_bench host.cpp support/harness.cpp)
endif()

if(LANEWISE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Under AddressSanitizer, g++ gives this warning falsely inside <regex>.
  set_source_files_properties(support/harness.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
