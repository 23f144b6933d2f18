if(NOT TARGET clprog::sas OR NOT TARGET clprog::sas_data)
    return()
endif()

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(clsas
    arguments.cpp
    batch_command.cpp
    bench_command.cpp
    console.cpp
    data_command.cpp
    devices_command.cpp
    eval_command.cpp
    fit_unavailable.cpp
    gnuplot.cpp
    grids.cpp
    json_input.cpp
    json_output.cpp
    line_reader.cpp
    main.cpp
    measurement.cpp
    models_command.cpp
    plot.cpp
    raster.cpp
    session.cpp
    table.cpp
    values.cpp)
target_link_libraries(clsas PRIVATE clprog::sas clprog::sas_data CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# Parsing arguments takes a millisecond either way, and optimising CLI11 triples its build time.
set_source_files_properties(arguments.cpp PROPERTIES
    COMPILE_DEFINITIONS CLSAS_VERSION="${PROJECT_VERSION}"
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
clprog_warnings(clsas)
install(TARGETS clsas)
