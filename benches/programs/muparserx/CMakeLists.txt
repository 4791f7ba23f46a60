cmake_minimum_required(VERSION 3.25)
project(bench CXX)
set(CMAKE_CXX_STANDARD 17)

file(GLOB sources ../parser/*.cpp)
list(FILTER sources EXCLUDE REGEX mpTest)
add_executable(program driver.cpp ${sources})
target_include_directories(program PRIVATE ../parser)
