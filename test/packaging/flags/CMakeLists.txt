# Users' files under users' flags. Building them is half of each test, and needs no GPU.
function(add_flags_test name)
  add_test_program(${name} ${ARGN})
  add_skippable_test(flags.${name} ${if_usable} $<TARGET_FILE:${name}>)
endfunction()

set(library ${PROJECT_SOURCE_DIR}/src)
add_flags_test(fast_math fast_math.cu ${library}/reductions/exact_accumulator.cpp
               ${library}/reductions/exact_columns.cu)
target_include_directories(fast_math PRIVATE ${library})
target_compile_options(
  fast_math PRIVATE "$<IF:$<COMPILE_LANGUAGE:CUDA>,--use_fast_math;-Xcompiler=-ffast-math,-ffast-math>")
target_link_options(fast_math PRIVATE $<HOST_LINK:-ffast-math>)

if(CUDAToolkit_FOUND)
  add_flags_test(macros macros.cu)
  set_target_properties(macros PROPERTIES CXX_EXTENSIONS ON)
  target_include_directories(macros SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(
    macros PRIVATE THRUST_CUB_WRAPPED_NAMESPACE=mine __CUDA_NO_HALF_CONVERSIONS__
                   __CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF2_OPERATORS__
                   __CUDA_NO_BFLOAT16_CONVERSIONS__ __CUDA_NO_BFLOAT16_OPERATORS__
                   __CUDA_NO_BFLOAT162_OPERATORS__)
else()
  add_skipped_test(flags.macros "no CUDA headers")
endif()

if(LANEWISE_BACKEND STREQUAL "cuda")
  add_flags_test(separate_compilation separate_compilation.cu hungry_function.cu)
  set_target_properties(separate_compilation PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

  add_flags_test(per_thread per_thread.cu)
  target_compile_options(per_thread PRIVATE --default-stream=per-thread)

  add_test_program(debug_build debug_build.cpp ${library}/movement/reverse.cu)
  target_include_directories(debug_build PRIVATE ${library})
  target_compile_options(debug_build PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-G>)
  add_skippable_test(flags.debug_build ${if_usable} compute-sanitizer --error-exitcode 1
                     $<TARGET_FILE:debug_build>)
endif()
