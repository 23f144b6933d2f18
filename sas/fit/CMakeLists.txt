if(NOT TARGET clprog::sas OR NOT TARGET clprog::sas_data)
    return()
endif()

find_package(Ceres 2.1 QUIET)
if(NOT Ceres_FOUND)
    message(STATUS "Ceres was not found: building without clprog::sas_fit and `clsas fit`")
    return()
endif()
find_package(fmt REQUIRED)

add_library(clprog_sas_fit STATIC
    src/diagnostics/covariance.cpp
    src/fit.cpp
    src/problem/objective.cpp
    src/problem/variable.cpp
    src/solvers/minimise.cpp
    src/solvers/starts.cpp)
target_include_directories(clprog_sas_fit PRIVATE src)
target_link_libraries(clprog_sas_fit PUBLIC clprog::sas clprog::sas_data PRIVATE Ceres::ceres fmt::fmt)
clprog_warnings(clprog_sas_fit)
clprog_install(clprog_sas_fit NAME sas_fit HEADERS include DEPENDS Ceres fmt PARTS sas sas_data)

if(CLPROG_BUILD_TESTS)
    clprog_add_test(sas_fit_test SOURCES tests/fit_test.cpp LIBRARIES clprog::sas_fit LABELS sas)
endif()
