cmake_minimum_required(VERSION 3.25)
project(bench CXX)
set(CMAKE_CXX_STANDARD 11)

file(GLOB_RECURSE sources ../src/*.cpp)
add_executable(program driver.cpp ${sources})
target_include_directories(program PRIVATE ../include ../src)
