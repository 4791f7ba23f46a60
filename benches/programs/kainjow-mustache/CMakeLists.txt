cmake_minimum_required(VERSION 3.25)
project(bench CXX)
set(CMAKE_CXX_STANDARD 11)

add_executable(program driver.cpp)
target_include_directories(program PRIVATE ..)

enable_testing()
add_executable(tests ../tests.cpp)
target_compile_options(tests PRIVATE -O0)
add_test(NAME tests COMMAND tests)
