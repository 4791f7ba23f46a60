cmake_minimum_required(VERSION 3.25)
project(bench CXX)
set(CMAKE_CXX_STANDARD 17)

add_executable(program driver.cpp)
target_include_directories(program PRIVATE ../src/inja)
