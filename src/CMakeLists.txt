add_library(lanewise)
add_library(lanewise::lanewise ALIAS lanewise)

# Every file of a family's folder is part of the library, so a new operation needs no line here.
set(folders backend backend/${LANEWISE_BACKEND} core tools movement records row_sets selections
            sorting rows reductions cells ragged neighbours populations functions memory mpi)
list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE plain)
list(TRANSFORM folders APPEND /*.cu OUTPUT_VARIABLE with_kernels)
file(GLOB sources CONFIGURE_DEPENDS ${with_kernels} ${plain})
# A unity build leaves these apart, since tests link their own copies of them.
set_source_files_properties(
  movement/reverse.cu reductions/exact_accumulator.cpp reductions/exact_columns.cu
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_UNITY_BUILD AND LANEWISE_COMPILE_ONLY)
  lanewise_batch_kernels(sources)
endif()
lanewise_own_target(lanewise ${sources})

target_include_directories(lanewise PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                    PRIVATE .)
target_compile_features(lanewise PUBLIC cxx_std_17)
set_target_properties(
  lanewise
  PROPERTIES POSITION_INDEPENDENT_CODE ON
             VERSION ${PROJECT_VERSION}
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# A project that adds lanewise must not change its results with -ffast-math or --use_fast_math, or
# leave its kernels to be linked later.
target_compile_options(lanewise PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>
                                        $<$<COMPILE_LANGUAGE:CUDA>:--ftz=false>)
set_target_properties(lanewise PROPERTIES CUDA_SEPARABLE_COMPILATION OFF)

# Such a project often names no build type, and CMake then optimises nothing.
target_compile_options(lanewise PRIVATE $<$<CONFIG:>:-O3>)

if(NOT BUILD_SHARED_LIBS)
  # Two shared libraries that each hold a copy must not call into each other's kernels.
  set_target_properties(lanewise PROPERTIES CXX_VISIBILITY_PRESET hidden
                                            CUDA_VISIBILITY_PRESET hidden)
endif()

# Some of these are aliases, which cannot be exported, so the package adds them itself.
target_link_libraries(lanewise PUBLIC "$<BUILD_INTERFACE:${lanewise_cccl}>")

target_link_libraries(lanewise PRIVATE ${CMAKE_DL_LIBS})

if(LANEWISE_BACKEND STREQUAL "cuda")
  # nvcc registers kernels in static constructors, which would run after those of the user's files.
  # This priority puts them before those and after the CUDA runtime's, so that a global container
  # can launch one. objcopy cannot read objects that are left to link-time optimisation.
  if(NOT BUILD_SHARED_LIBS)
    foreach(config "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
      string(JOIN _ property INTERPROCEDURAL_OPTIMIZATION ${config})
      string(TOUPPER ${property} property)
      set_property(TARGET lanewise PROPERTY ${property} OFF)
    endforeach()
    target_compile_options(lanewise PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>-fno-lto)
    add_custom_command(
      TARGET lanewise POST_BUILD
      COMMAND ${CMAKE_OBJCOPY} --rename-section .init_array=.init_array.65000 $<TARGET_FILE:lanewise>)
  endif()

  # The same CUDA runtime as the target that links us: static, unless it asks for the shared one.
  set(wants_shared "$<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>")
  target_link_libraries(
    lanewise PUBLIC "$<IF:${wants_shared},CUDA::cudart,CUDA::cudart_static>")
elseif(LANEWISE_USES_OPENMP)
  target_link_libraries(lanewise PUBLIC OpenMP::OpenMP_CXX)
  target_compile_definitions(lanewise PUBLIC LANEWISE_BACKEND_HOST
                                             THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
else()
  target_compile_definitions(lanewise PUBLIC LANEWISE_BACKEND_HOST
                                             THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
endif()
