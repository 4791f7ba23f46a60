cmake_minimum_required(VERSION 3.25)
project(bench CXX)
set(CMAKE_CXX_STANDARD 11)

add_executable(program ../FastaHack.cpp ../Fasta.cpp ../split.cpp)
target_link_libraries(program disorder)
