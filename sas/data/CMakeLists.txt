option(CLPROG_WITH_PUGIXML "Read canSAS XML, if pugixml is found" ON)
option(CLPROG_WITH_HDF5 "Read NXcanSAS, if HDF5 is found" ON)
option(CLPROG_BUILD_FUZZER "Build fuzz_data, and instrument the readers for it (needs Clang)" OFF)

find_package(ICU REQUIRED COMPONENTS uc i18n)

add_library(clprog_sas_data STATIC
    src/data_set.cpp
    src/formats/columns.cpp
    src/formats/counted_rows.cpp
    src/formats/isis.cpp
    src/formats/pdh.cpp
    src/formats/sesans.cpp
    src/measurement.cpp
    src/point_flags.cpp
    src/read.cpp
    src/text/chosen_columns.cpp
    src/text/decode.cpp
    src/text/dialect.cpp
    src/text/fields.cpp
    src/text/labels.cpp
    src/text/layout.cpp
    src/text/names.cpp
    src/text/plausibility.cpp
    src/text/remarks.cpp
    src/text/settings.cpp
    src/text/table.cpp
    src/text/text.cpp
    src/units.cpp
    src/weight_table.cpp)
target_include_directories(clprog_sas_data PRIVATE src)
target_link_libraries(clprog_sas_data PUBLIC clprog::sas PRIVATE clprog::common ICU::i18n ICU::uc)
clprog_warnings(clprog_sas_data)

set(packages "ICU COMPONENTS uc i18n")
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

if(CLPROG_WITH_HDF5)
    enable_language(C)  # FindHDF5 compiles a program in it
    find_package(HDF5 QUIET COMPONENTS C)
endif()
if(CLPROG_WITH_HDF5 AND HDF5_FOUND)
    # Only this program links HDF5, and the library embeds the program. src/formats/nxcansas.cpp says why.
    add_executable(clprog_nxcansas_reader
        src/nxcansas/array.cpp
        src/nxcansas/block.cpp
        src/nxcansas/channel.cpp
        src/nxcansas/hdf5_node.cpp
        src/nxcansas/main.cpp
        src/nxcansas/walk.cpp
        src/text/decode.cpp
        src/text/text.cpp)
    target_include_directories(clprog_nxcansas_reader PRIVATE
        src include $<TARGET_PROPERTY:clprog_sas,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(clprog_nxcansas_reader PRIVATE HDF5::HDF5 ICU::i18n ICU::uc)
    clprog_warnings(clprog_nxcansas_reader)

    set(reader ${CMAKE_CURRENT_BINARY_DIR}/nxcansas_reader.bin)
    add_custom_command(OUTPUT ${reader} DEPENDS clprog_nxcansas_reader VERBATIM
                       COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:clprog_nxcansas_reader> ${reader})
    target_sources(clprog_sas_data PRIVATE src/formats/nxcansas.cpp src/nxcansas/channel.cpp)
    set_source_files_properties(src/formats/nxcansas.cpp PROPERTIES
        OBJECT_DEPENDS ${reader} COMPILE_DEFINITIONS CLPROG_NXCANSAS_READER="${reader}")
    target_compile_definitions(clprog_sas_data PRIVATE CLPROG_HAS_HDF5)
else()
    message(STATUS "Without HDF5: NXcanSAS files will not be read")
endif()

clprog_install(clprog_sas_data NAME sas_data HEADERS include DEPENDS ${packages} PARTS sas)

if(CLPROG_BUILD_TESTS)
    clprog_add_test(sas_data_test SOURCES tests/columns_test.cpp tests/instruments_test.cpp
                    tests/other_programs_test.cpp LIBRARIES clprog::sas_data)
    target_compile_definitions(sas_data_test PRIVATE $<TARGET_PROPERTY:clprog_sas_data,COMPILE_DEFINITIONS>
                                                     CLPROG_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/tests/samples")
    if(TARGET clprog_nxcansas_reader)
        target_sources(sas_data_test PRIVATE tests/nxcansas_test.cpp)
        target_link_libraries(sas_data_test PRIVATE HDF5::HDF5)
    endif()
endif()

if(CLPROG_BUILD_FUZZER)
    target_compile_options(clprog_sas_data PUBLIC -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
    target_link_options(clprog_sas_data PUBLIC -fsanitize=address,undefined)
    if(TARGET clprog_nxcansas_reader)
        target_compile_options(clprog_nxcansas_reader PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
        target_link_options(clprog_nxcansas_reader PRIVATE -fsanitize=address,undefined)
    endif()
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
