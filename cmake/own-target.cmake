# Halves the time to compile a target whose speed does not matter.
function(lanewise_skip_optimization target)
  target_compile_options(
    ${target} PRIVATE "$<IF:$<COMPILE_LANGUAGE:CUDA>,-Xcompiler=-O0;--Ofast-compile=mid,-O0>")
endfunction()

# With no product fused into a sum, every copy of a function gives the same bits.
function(lanewise_fuse_nothing target)
  target_compile_options(${target} PRIVATE $<IF:$<COMPILE_LANGUAGE:CUDA>,--fmad=false,-ffp-contract=off>)
endfunction()

# Has nvcc only check the types of an object library's .cu files, in a fifth of the time.
function(lanewise_check_only target)
  set_target_properties(${target} PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--fdevice-syntax-only>)
endfunction()

# Spares files that test nothing the sanitizers, which triple their time to compile.
function(lanewise_leave_unsanitized)
  if(LANEWISE_SANITIZE OR LANEWISE_SANITIZE_THREADS)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
  endif()
endfunction()

# Replaces the .cu files of a list by one batch for each folder, which spares nvcc reading the same
# headers again. It is for builds that no GPU will run, since CMake's unity builds reach CUDA only
# from 3.31 on.
function(lanewise_batch_kernels list_name)
  set(batched)
  set(batches)
  foreach(file IN LISTS ${list_name})
    get_source_file_property(stays_apart ${file} SKIP_UNITY_BUILD_INCLUSION)
    if(file MATCHES "([^/]+)/[^/]+[.]cu$" AND NOT stays_apart)
      list(APPEND batches ${CMAKE_MATCH_1})
      string(APPEND includes_of_${CMAKE_MATCH_1} "#include \"${file}\"\n")
    else()
      list(APPEND batched ${file})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES batches)
  foreach(name IN LISTS batches)
    file(CONFIGURE OUTPUT batches/${name}.cu CONTENT "${includes_of_${name}}")
    list(APPEND batched ${CMAKE_CURRENT_BINARY_DIR}/batches/${name}.cu)
  endforeach()
  set(${list_name} ${batched} PARENT_SCOPE)
endfunction()

# Gives one of the project's own targets its sources and compiler settings. None reaches a user.
function(lanewise_own_target target)
  lanewise_target_sources(${target} ${ARGN})
  set_target_properties(
    ${target} PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF CUDA_STANDARD 17 CUDA_EXTENSIONS OFF)

  set(cxx_flags -Wall -Wextra -Wpedantic -Wshadow)
  set(cuda_flags -Xcompiler=-Wall,-Wextra)
  if(LANEWISE_WARNINGS_AS_ERRORS)
    list(APPEND cxx_flags -Werror)
    list(APPEND cuda_flags -Xcompiler=-Werror --Werror=all-warnings)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

  if(LANEWISE_COMPILE_ONLY AND NOT target STREQUAL "lanewise")
    lanewise_skip_optimization(${target})
  endif()

  if(LANEWISE_SANITIZE)
    # Thrust's CPU systems bind references to null.
    set(sanitizers -fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers})
    target_link_options(${target} PRIVATE ${sanitizers})
    target_compile_definitions(${target} PRIVATE LANEWISE_CAN_IMITATE_GPU)
  elseif(LANEWISE_SANITIZE_THREADS)
    # It cannot see the one fence, which orders a GPU's writes and not another thread's.
    target_compile_options(${target} PRIVATE -fsanitize=thread $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
    target_link_options(${target} PRIVATE -fsanitize=thread)
  endif()
endfunction()
