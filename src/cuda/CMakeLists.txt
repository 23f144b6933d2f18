# Only the toolkit's headers are needed: the driver and NVRTC are loaded at run time.
option(CLPROG_WITH_CUDA "Build the CUDA back end if the toolkit's headers are found" ON)
if(CLPROG_WITH_CUDA)
    find_path(CLPROG_CUDA_INCLUDE_DIR nvrtc.h
        HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_HOME ENV CUDA_PATH
        PATHS /usr/local/cuda /opt/cuda
        PATH_SUFFIXES include)
endif()
if(NOT CLPROG_WITH_CUDA OR NOT EXISTS ${CLPROG_CUDA_INCLUDE_DIR}/cuda.h)
    message(STATUS "clprog: building without the CUDA back end")
    return()
endif()

file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
target_sources(clprog PRIVATE ${cuda_sources})
target_include_directories(clprog SYSTEM PRIVATE ${CLPROG_CUDA_INCLUDE_DIR})
target_compile_definitions(clprog PRIVATE CLPROG_WITH_CUDA)
set_target_properties(clprog PROPERTIES CLPROG_HAS_CUDA ON)

file(GLOB cuda_prelude CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/cuda/*)
clprog_embed(clprog FUNCTION clprog::cuda::prelude_files BASE_DIR ../kernels/cuda FILES ${cuda_prelude})
