add_executable(lanewise_demo)
lanewise_own_target(lanewise_demo demo.cu)
target_link_libraries(lanewise_demo PRIVATE lanewise::lanewise)
