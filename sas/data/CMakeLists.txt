option(CLPROG_WITH_PUGIXML "Read canSAS XML, if pugixml is found" ON)
option(CLPROG_WITH_HDF5 "Read NXcanSAS, if HDF5 is found" ON)
option(CLPROG_BUILD_FUZZER "Build fuzz_data, and instrument the readers for it (needs Clang)" OFF)

add_library(clprog_sas_data STATIC
    src/data_set.cpp
    src/formats/columns.cpp
    src/formats/counted_formats.cpp
    src/formats/sesans.cpp
    src/measurement.cpp
    src/point_flags.cpp
    src/read.cpp
    src/text/dialect.cpp
    src/text/fields.cpp
    src/text/labels.cpp
    src/text/layout.cpp
    src/text/table.cpp
    src/text/text.cpp
    src/units.cpp)
target_include_directories(clprog_sas_data PRIVATE src)
target_link_libraries(clprog_sas_data PUBLIC clprog::sas)
clprog_warnings(clprog_sas_data)

set(packages "")
if(CLPROG_WITH_PUGIXML)
    find_package(pugixml QUIET)
endif()
if(CLPROG_WITH_PUGIXML AND pugixml_FOUND)
    target_sources(clprog_sas_data PRIVATE src/formats/cansas_xml.cpp)
    target_compile_definitions(clprog_sas_data PRIVATE CLPROG_HAS_PUGIXML)
    target_link_libraries(clprog_sas_data PRIVATE pugixml::pugixml)
    list(APPEND packages pugixml)
else()
    message(STATUS "Without pugixml: canSAS XML files will not be read")
endif()

# CMake's FindHDF5 needs the C language enabled, here and in every project that uses the installed package.
if(CLPROG_WITH_HDF5)
    find_path(CLPROG_HDF5_INCLUDE_DIR hdf5.h HINTS ${HDF5_ROOT} PATH_SUFFIXES hdf5/serial include)
    find_library(CLPROG_HDF5_LIBRARY NAMES hdf5_serial hdf5 NAMES_PER_DIR HINTS ${HDF5_ROOT} PATH_SUFFIXES lib)
endif()
if(CLPROG_WITH_HDF5 AND CLPROG_HDF5_INCLUDE_DIR AND CLPROG_HDF5_LIBRARY)
    set(has_hdf5 ON)
    target_sources(clprog_sas_data PRIVATE src/formats/hdf5_node.cpp src/formats/isolation.cpp src/formats/nxcansas.cpp)
    target_compile_definitions(clprog_sas_data PRIVATE CLPROG_HAS_HDF5)
    target_include_directories(clprog_sas_data SYSTEM PRIVATE ${CLPROG_HDF5_INCLUDE_DIR})
    target_link_libraries(clprog_sas_data PRIVATE ${CLPROG_HDF5_LIBRARY})
else()
    message(STATUS "Without HDF5: NXcanSAS files will not be read")
endif()

clprog_install(clprog_sas_data NAME sas_data HEADERS include DEPENDS ${packages} PARTS sas)

if(CLPROG_BUILD_TESTS)
    clprog_add_test(sas_data_test SOURCES tests/columns_test.cpp tests/instruments_test.cpp LIBRARIES clprog::sas_data)
    target_compile_definitions(sas_data_test PRIVATE $<TARGET_PROPERTY:clprog_sas_data,COMPILE_DEFINITIONS>
                                                     CLPROG_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/tests/samples")
    if(has_hdf5)
        target_sources(sas_data_test PRIVATE tests/nxcansas_test.cpp)
        target_include_directories(sas_data_test SYSTEM PRIVATE ${CLPROG_HDF5_INCLUDE_DIR})
    endif()
endif()

if(CLPROG_BUILD_FUZZER)
    target_compile_options(clprog_sas_data PUBLIC -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
    target_link_options(clprog_sas_data PUBLIC -fsanitize=address,undefined)
    add_executable(fuzz_data fuzz/fuzz_data.cpp)
    target_link_options(fuzz_data PRIVATE -fsanitize=fuzzer)
elseif(CLPROG_BUILD_TESTS)
    # Compiled without being linked, so that it stays in working order.
    add_library(fuzz_data OBJECT fuzz/fuzz_data.cpp)
endif()
if(TARGET fuzz_data)
    target_link_libraries(fuzz_data PRIVATE clprog::sas_data)
    clprog_warnings(fuzz_data)
endif()
