cmake_minimum_required(VERSION 3.25)
project(bench CXX)
set(CMAKE_CXX_STANDARD 11)

set(sources alignmentStruct hashMap hashMapInfos infosHasher stringHasher terAlignment terShift tercalc tools)
list(TRANSFORM sources REPLACE ".+" "../src/\\0.cpp")
add_executable(program driver.cpp ${sources})
target_include_directories(program PRIVATE ../src)
