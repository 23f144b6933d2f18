# A user's project that finds the installed package. CI copies consumer/ and examples/ beside this file.
cmake_minimum_required(VERSION 3.25)
project(uses_installed_clprog CXX)
enable_testing()

add_subdirectory(consumer)
add_test(NAME consumer COMMAND consumer)

find_package(clprog REQUIRED COMPONENTS sas sas_data)
file(GLOB examples examples/sas_*.cpp)
foreach(source IN LISTS examples)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE clprog::sas)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

add_executable(reads_data reads_data.cpp)
target_link_libraries(reads_data PRIVATE clprog::sas_data)
add_test(NAME reads_data COMMAND reads_data)
