# A user's project that has RMM, and the CCCL that comes with it.
cmake_minimum_required(VERSION 3.22)
project(neighbours LANGUAGES CXX)

find_package(rmm REQUIRED)
find_package(lanewise REQUIRED)

add_executable(neighbours)
lanewise_target_sources(neighbours memory.cpp drop_ins.cu)
target_link_libraries(neighbours PRIVATE lanewise::lanewise rmm::rmm)
target_compile_options(neighbours PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>
                                          $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Werror>)
