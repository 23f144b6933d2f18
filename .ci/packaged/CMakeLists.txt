# A user's project that needs only the framework. CI copies production/ and examples/ beside this file.
cmake_minimum_required(VERSION 3.25)
project(uses_installed_framework CXX)
enable_testing()

add_subdirectory(production)

find_package(clprog REQUIRED)
add_executable(tuning examples/tuning.cpp)
target_link_libraries(tuning PRIVATE clprog::clprog)
clprog_embed_kernels(tuning NAME kernels BASE_DIR examples FILES matrix_product.cl)
add_test(NAME tuning COMMAND tuning)

find_package(PkgConfig REQUIRED)
pkg_check_modules(by_pkg_config REQUIRED IMPORTED_TARGET clprog=${clprog_VERSION})
add_executable(scaling examples/scaling.cpp)
target_compile_features(scaling PRIVATE cxx_std_20)
target_link_libraries(scaling PRIVATE PkgConfig::by_pkg_config)
add_test(NAME scaling COMMAND scaling)
