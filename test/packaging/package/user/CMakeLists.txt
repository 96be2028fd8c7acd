# A user's project. USE says how it gets lanewise, and WITH_CUDA whether it has a .cu file.
# With ENABLES_CUDA it compiles that by itself.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)
if(ENABLES_CUDA)
  enable_language(CUDA)
endif()

if(USE STREQUAL "find_package")
  find_package(lanewise ${VERSION} REQUIRED)
elseif(USE STREQUAL "add_subdirectory")
  add_subdirectory(${SOURCE} lanewise)
else()
  include(FetchContent)
  FetchContent_Declare(lanewise GIT_REPOSITORY file://${SOURCE} GIT_TAG snapshot)
  FetchContent_MakeAvailable(lanewise)
endif()

set(CMAKE_UNITY_BUILD OFF) # The test reads main.cpp's own command.

if(TARGET lanewise_tests OR TARGET lanewise_demo OR DEFINED LANEWISE_BOOST_INCLUDE_DIR)
  message(FATAL_ERROR "lanewise brought its tests or examples along")
endif()

add_executable(user main.cpp)
target_link_libraries(user PRIVATE lanewise::lanewise)
target_compile_definitions(user PRIVATE VERSION="${VERSION}")
if(ENABLES_CUDA)
  target_sources(user PRIVATE sort.cu)
elseif(WITH_CUDA)
  lanewise_target_sources(user sort.cu)
endif()
target_compile_definitions(user PRIVATE $<$<BOOL:${WITH_CUDA}>:WITH_CUDA>)

# A shared library that links lanewise, and a program that loads several such.
if(WITH_PLUGINS)
  add_library(plugin SHARED plugin.cpp)
  target_link_libraries(plugin PRIVATE lanewise::lanewise)
  add_executable(load_plugins load_plugins.cpp)
  target_link_libraries(load_plugins PRIVATE ${CMAKE_DL_LIBS})
endif()

if(WITH_MPI)
  add_executable(ranks ranks.cpp)
  target_link_libraries(ranks PRIVATE lanewise::mpi)
  add_custom_command(TARGET ranks POST_BUILD COMMAND ranks)
endif()
