file(GLOB model_tests CONFIGURE_DEPENDS models_*_test.cpp)
clprog_add_test(sas_models_test SOURCES ${model_tests} LIBRARIES clprog::sas LABELS sas)
