find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp memory/*.cpp platform/*.cpp random/*.cpp source/*.cpp opencl/*.cpp)
add_library(clprog STATIC ${sources})
target_compile_features(clprog PUBLIC cxx_std_20)
target_include_directories(clprog PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clprog PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
clprog_warnings(clprog)
clprog_install(clprog HEADERS ../include DEPENDS OpenCL Threads)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.h)
clprog_embed(clprog FUNCTION clprog::detail::kernel_headers BASE_DIR ../kernels FILES ${headers})

include(cuda/CMakeLists.txt)
