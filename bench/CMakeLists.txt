find_package(OpenCL REQUIRED)

add_executable(call_overhead call_overhead.cpp)
target_link_libraries(call_overhead PRIVATE clprog::clprog OpenCL::OpenCL)
clprog_warnings(call_overhead)
