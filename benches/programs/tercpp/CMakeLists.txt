cmake_minimum_required(VERSION 3.25)
project(bench CXX)
set(CMAKE_CXX_STANDARD 11)
include_directories(../src)

set(scorer alignmentStruct hashMap hashMapInfos infosHasher stringHasher terAlignment terShift tercalc tools)
list(TRANSFORM scorer REPLACE ".+" "${CMAKE_SOURCE_DIR}/../src/\\0.cpp")
add_executable(program driver.cpp ${scorer})

# The rest of the tool isn't built, but the tools must see how it calls the scorer.
file(GLOB rest ../src/*.cpp ../test/main.cpp)
# One file needs an older TinyXML.
list(REMOVE_ITEM rest ${scorer} ${CMAKE_SOURCE_DIR}/../src/xmlStructure.cpp)
add_library(rest OBJECT ${rest})
