find_package(OpenCL REQUIRED)

add_executable(call_overhead call_overhead.cpp)
target_link_libraries(call_overhead PRIVATE clprog::clprog OpenCL::OpenCL)
clprog_warnings(call_overhead)

if(TARGET clprog::sas)
    find_package(nlohmann_json REQUIRED)
    add_executable(sas_floor sas_floor.cpp)
    target_include_directories(sas_floor PRIVATE ../sas/src)
    target_link_libraries(sas_floor PRIVATE clprog::sas nlohmann_json::nlohmann_json)
    clprog_warnings(sas_floor)
endif()
