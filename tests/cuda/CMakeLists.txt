get_target_property(has_cuda clprog CLPROG_HAS_CUDA)
if(NOT has_cuda)
    return()
endif()

# These need NVRTC but no GPU.
clprog_add_test(cuda_compiler_tests
    SOURCES compiler_test.cpp disk_cache_test.cpp preprocessor_test.cpp
    LIBRARIES clprog::clprog clprog_test_kernels
    LABELS cuda)
target_include_directories(cuda_compiler_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)

clprog_add_test(cuda_device_tests SOURCES device_test.cpp LIBRARIES clprog::clprog LABELS cuda gpu)
target_include_directories(cuda_device_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(cuda_device_tests SYSTEM PRIVATE ${CLPROG_CUDA_INCLUDE_DIR})

if(TARGET clprog::sas)
    clprog_add_test(cuda_sas_models_test SOURCES sas_models_test.cpp LIBRARIES clprog::sas LABELS cuda)
    target_include_directories(cuda_sas_models_test PRIVATE ${PROJECT_SOURCE_DIR}/sas/src ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(cuda_sas_models_test PRIVATE SASMODELS_FILES="${PROJECT_SOURCE_DIR}/sas/tests/sasmodels")
endif()
