# Builds a release's examples against the installed package. CI puts examples/ beside this file.
cmake_minimum_required(VERSION 3.25)
project(released_examples CXX)
enable_testing()

find_package(clprog REQUIRED COMPONENTS sas)
file(GLOB examples examples/*.cpp)
foreach(source IN LISTS examples)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE clprog::sas)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
