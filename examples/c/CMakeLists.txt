cmake_minimum_required(VERSION 3.21)
project(spvx_examples LANGUAGES C CXX)

find_package(spvx 0.1 REQUIRED)

add_executable(translate translate.c)
target_compile_features(translate PRIVATE c_std_99)
target_link_libraries(translate PRIVATE spvx::shared)

add_executable(port port.cpp)
target_compile_features(port PRIVATE cxx_std_17)
target_link_libraries(port PRIVATE spvx::static)
